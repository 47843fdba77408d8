CREATE TABLE waivers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  rule TEXT NOT NULL,
  -- Both are null when every finding of the rule is waived.
  pointer TEXT,
  message TEXT,
  reason TEXT NOT NULL,
  waived_at INTEGER NOT NULL
) STRICT;
CREATE INDEX waivers_by_agent ON waivers (agent_id);

-- The key that an agent's cards must be signed with: public keys, or the URL of a key set.
CREATE TABLE trusted_keys (
  agent_id TEXT PRIMARY KEY REFERENCES agents (id) ON DELETE CASCADE,
  key TEXT NOT NULL
) STRICT;

-- The last check of a card's signature, kept so that showing it takes no request.
CREATE TABLE verifications (
  card_id INTEGER PRIMARY KEY REFERENCES cards (id) ON DELETE CASCADE,
  result TEXT NOT NULL
) STRICT;
