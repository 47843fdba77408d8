CREATE TABLE conformance_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  started_at INTEGER NOT NULL,
  -- Null while it runs, and for good if its process ended first.
  ended_at INTEGER,
  stopped INTEGER NOT NULL DEFAULT 0,
  -- Its columns, and what it was asked to do.
  plan TEXT NOT NULL
) STRICT;
CREATE INDEX conformance_runs_by_agent ON conformance_runs (agent_id);

CREATE TABLE conformance_cells (
  run_id INTEGER NOT NULL REFERENCES conformance_runs (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  outcome TEXT NOT NULL,
  cell TEXT NOT NULL,
  PRIMARY KEY (run_id, key)
) STRICT;
