CREATE TABLE scenarios (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  -- One of a name in the whole workspace, since `run NAME` names no agent.
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  -- Grows with each edit. A run of an earlier revision says nothing of this one.
  revision INTEGER NOT NULL DEFAULT 1,
  definition TEXT NOT NULL
) STRICT;
CREATE INDEX scenarios_by_agent ON scenarios (agent_id);

CREATE TABLE scenario_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  scenario_id INTEGER NOT NULL REFERENCES scenarios (id) ON DELETE CASCADE,
  revision INTEGER NOT NULL,
  result TEXT NOT NULL
) STRICT;
CREATE INDEX scenario_runs_by_scenario ON scenario_runs (scenario_id);

CREATE TABLE variable_sets (
  name TEXT PRIMARY KEY COLLATE NOCASE,
  variables TEXT NOT NULL
) STRICT;
