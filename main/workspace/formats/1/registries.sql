CREATE TABLE registries (
  -- Random, because it also names the login in the keychain.
  id TEXT PRIMARY KEY,
  settings TEXT NOT NULL,
  enabled INTEGER NOT NULL DEFAULT 1,
  last_scan_at INTEGER,
  scan_problems TEXT NOT NULL DEFAULT '[]'
) STRICT;

-- The last scan of everything in each namespace. Watching looks for new agents there, and nowhere else.
CREATE TABLE registry_scopes (
  registry_id TEXT NOT NULL REFERENCES registries (id) ON DELETE CASCADE,
  namespace TEXT NOT NULL,
  group_name TEXT NOT NULL,
  PRIMARY KEY (registry_id, namespace)
) STRICT;

CREATE TABLE registry_entries (
  -- The same text as agents.location, once the entry has been added.
  key TEXT PRIMARY KEY,
  registry_id TEXT NOT NULL REFERENCES registries (id) ON DELETE CASCADE,
  namespace TEXT NOT NULL,
  sort_name TEXT NOT NULL,
  -- These four are for the filter. The texts are in lower case.
  keywords TEXT NOT NULL,
  tags TEXT NOT NULL,
  version TEXT,
  health TEXT NOT NULL,
  -- The instance that the user chose.
  pinned TEXT,
  -- For an agent with no card: the endpoint that we saved in its settings, as opposed to one the user typed.
  given_url TEXT,
  entry TEXT NOT NULL,
  -- A digest of the card that Nacos keeps, to notice when that changes.
  registered TEXT,
  fetch TEXT,
  card BLOB
) STRICT;
CREATE INDEX registry_entries_in_order ON registry_entries (registry_id, sort_name);
