CREATE TABLE conversations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  -- Its turns are one message, sent over each interface.
  is_comparison INTEGER NOT NULL DEFAULT 0,
  updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX conversations_by_agent ON conversations (agent_id, updated_at);

CREATE TABLE turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation_id INTEGER NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  -- The process that is running it. Null once it has ended.
  owner TEXT,
  indexed INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER NOT NULL,
  task_id TEXT,
  context_id TEXT,
  state TEXT,
  phase TEXT NOT NULL DEFAULT 'running',
  -- `reply` accounts for the exchanges up to this one. Those after it belong to the present run.
  folded_through INTEGER NOT NULL DEFAULT 0,
  progress TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  options TEXT NOT NULL,
  message TEXT NOT NULL,
  -- Folded from the turn's exchanges when it ends, so that opening it replays nothing.
  reply TEXT
) STRICT;
CREATE INDEX turns_by_conversation ON turns (conversation_id);
CREATE INDEX turns_by_task ON turns (task_id);
CREATE INDEX turns_running ON turns (conversation_id) WHERE owner IS NOT NULL;
CREATE INDEX turns_unindexed ON turns (id) WHERE indexed = 0;

CREATE VIRTUAL TABLE turn_search USING fts5 (text, tokenize = 'trigram');
CREATE TRIGGER unindex_turn AFTER DELETE ON turns BEGIN
  DELETE FROM turn_search WHERE rowid = old.id;
END;
