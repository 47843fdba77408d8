CREATE TABLE exchanges (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT REFERENCES agents (id) ON DELETE CASCADE,
  turn_id INTEGER REFERENCES turns (id) ON DELETE CASCADE,
  -- The process that is running it. Null once it has ended.
  owner TEXT,
  started_at INTEGER NOT NULL,
  purpose TEXT NOT NULL,
  request TEXT NOT NULL,
  response TEXT,
  ending TEXT NOT NULL,
  -- What the reply rules found, worked out from the record when someone first looks. Null for nothing.
  findings TEXT,
  -- Whether the body holds an error, which JSON-RPC sends with any status.
  refused INTEGER NOT NULL DEFAULT 0,
  judged INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX exchanges_by_agent ON exchanges (agent_id);
CREATE INDEX exchanges_by_turn ON exchanges (turn_id);
CREATE INDEX exchanges_unjudged ON exchanges (id) WHERE judged = 0;
CREATE INDEX exchanges_running ON exchanges (id) WHERE owner IS NOT NULL;

CREATE TABLE request_bodies (
  exchange_id INTEGER PRIMARY KEY REFERENCES exchanges (id) ON DELETE CASCADE,
  bytes BLOB NOT NULL
) STRICT;

-- The whole frames of one network read, as they were on the wire after decompression.
CREATE TABLE batches (
  id INTEGER PRIMARY KEY,
  exchange_id INTEGER NOT NULL REFERENCES exchanges (id) ON DELETE CASCADE,
  first_frame INTEGER NOT NULL,
  -- The frames and bytes of the response so far, this batch included.
  total_frames INTEGER NOT NULL,
  total_bytes INTEGER NOT NULL,
  -- Milliseconds since the exchange began.
  at REAL NOT NULL,
  bytes BLOB NOT NULL
) STRICT;
CREATE INDEX batches_by_frame ON batches (exchange_id, total_frames);
