-- What a mock is. Whether it runs is never saved, so opening a workspace starts nothing.
CREATE TABLE mocks (
  id TEXT PRIMARY KEY,
  settings TEXT NOT NULL,
  -- The saved agent that stands for it, and the port that this agent knows it by.
  agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  last_port INTEGER,
  card TEXT NOT NULL,
  -- The first words of each recorded message, to show without reading the whole recording.
  recorded TEXT NOT NULL,
  -- A copy, which outlives the conversation and its traffic.
  recording TEXT NOT NULL
) STRICT;
