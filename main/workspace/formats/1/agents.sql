CREATE TABLE agents (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Random, because it also names the agent's secrets in the keychain.
  id TEXT NOT NULL UNIQUE,
  -- Where it came from, normalised. With declared_id, this is what makes it the same agent.
  location TEXT NOT NULL,
  declared_id TEXT,
  source TEXT NOT NULL,
  card_name TEXT NOT NULL,
  custom_name TEXT,
  name TEXT GENERATED ALWAYS AS (coalesce(custom_name, card_name)) STORED COLLATE NOCASE,
  -- The name as sort-name.ts writes it, so that an index gives the order.
  sort_name TEXT NOT NULL,
  version TEXT,
  -- The current version of its card. Null for an endpoint with no card.
  card_id INTEGER,
  -- The version that someone approved, and the gravest change from it to the current one.
  approved_card_id INTEGER,
  drift TEXT,
  -- Of the current card, without what is waived. The fleet sorts by these and reads no card.
  protocol TEXT,
  errors INTEGER NOT NULL DEFAULT 0,
  warnings INTEGER NOT NULL DEFAULT 0,
  settings TEXT NOT NULL DEFAULT '{}',
  -- Which secrets the keychain should hold for it: names, never values.
  secret_slots TEXT NOT NULL DEFAULT '[]',
  -- In lower case, for the filter.
  keywords TEXT NOT NULL,
  reachability TEXT NOT NULL,
  -- When that was found, to within a minute.
  contacted_at INTEGER NOT NULL,
  refreshed_at INTEGER NOT NULL,
  refresh_problem TEXT
) STRICT;
CREATE INDEX agents_by_location ON agents (location);
CREATE INDEX agents_by_name ON agents (name);
CREATE INDEX agents_in_order ON agents (sort_name, key);

CREATE TABLE cards (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  first_seen_at INTEGER NOT NULL,
  -- How it was last fetched: address, validators, exchange and findings.
  fetch TEXT,
  bytes BLOB NOT NULL
) STRICT;
CREATE INDEX cards_by_agent ON cards (agent_id);

CREATE VIRTUAL TABLE card_search USING fts5 (text, tokenize = 'trigram');
CREATE TRIGGER unindex_card AFTER DELETE ON agents BEGIN
  DELETE FROM card_search WHERE rowid = old.key;
END;
