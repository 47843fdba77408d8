-- Members are no foreign keys: a team outlives an agent, and names the member that it has lost.
CREATE TABLE teams (
  id TEXT PRIMARY KEY,
  definition TEXT NOT NULL
) STRICT;

CREATE TABLE team_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  team_id TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
  -- The process that is driving it. Null while it rests.
  owner TEXT,
  -- Its hops and its lead's steps. What the members said is in their conversations.
  record TEXT NOT NULL
) STRICT;
CREATE INDEX team_runs_by_team ON team_runs (team_id);

-- Apart from the run, which is rewritten at every hop, since a request may hold large files.
CREATE TABLE team_requests (
  run_id INTEGER PRIMARY KEY REFERENCES team_runs (id) ON DELETE CASCADE,
  parts TEXT NOT NULL
) STRICT;
