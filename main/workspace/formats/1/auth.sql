-- How an agent's credentials are used. They themselves, and where they may go, are in the keychain.
CREATE TABLE auth_choices (
  agent_id TEXT PRIMARY KEY REFERENCES agents (id) ON DELETE CASCADE,
  -- The names of the schemes in the requirement that the user picked.
  requirement TEXT,
  for_card INTEGER NOT NULL
) STRICT;
