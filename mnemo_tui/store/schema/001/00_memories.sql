-- 'global' and one row for each project. Everything refers to a scope by name, so a rename cascades.
CREATE TABLE scopes (name TEXT PRIMARY KEY);
INSERT INTO scopes VALUES ('global');

CREATE TABLE project_keys (
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('remotes', 'root_commits', 'paths')),
    value TEXT NOT NULL,
    PRIMARY KEY (kind, value, scope)
);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    revision TEXT NOT NULL,
    category TEXT NOT NULL,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    status TEXT NOT NULL,
    privacy TEXT NOT NULL,
    importance REAL NOT NULL,
    trust REAL NOT NULL,
    pinned INTEGER NOT NULL,
    tier TEXT NOT NULL,
    reviewed INTEGER NOT NULL,
    successor TEXT,
    derived_from TEXT,
    verified_at TEXT,
    expires_at TEXT,
    author TEXT NOT NULL,
    session TEXT,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    access_count INTEGER NOT NULL,
    helpful_count INTEGER NOT NULL,
    last_accessed_at TEXT,
    valence REAL NOT NULL,
    arousal REAL NOT NULL,
    emotion_source TEXT NOT NULL,
    period TEXT NOT NULL,
    event TEXT NOT NULL,
    summary TEXT,
    tags TEXT NOT NULL, -- joined by commas, which no tag contains
    text_hash INTEGER NOT NULL, -- finds an identical text without a second copy of it in an index
    text TEXT NOT NULL
);
-- Wide enough to count and order what an agent may recall without reading a row.
CREATE INDEX memories_by_place ON memories (
    status, scope, category, pinned, importance, trust, updated_at, privacy, expires_at
);
CREATE INDEX memories_by_age ON memories (created_at, id, status, scope, category);
CREATE INDEX memories_unreviewed ON memories (status, scope) WHERE reviewed = 0;
CREATE INDEX memories_by_text ON memories (text_hash);
CREATE INDEX memories_by_event ON memories (event);
CREATE INDEX memories_by_successor ON memories (successor) WHERE successor IS NOT NULL;
CREATE INDEX memories_by_source ON memories (derived_from) WHERE derived_from IS NOT NULL;

-- One step by one writer: the unit of undo, and the audit trail. It never holds a memory's text.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    action TEXT NOT NULL,
    note TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

-- A memory's highest revision id is its current state, and ids are never reused: a reader that
-- remembers the last id it saw can ask for what changed since.
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    change_id INTEGER NOT NULL REFERENCES changes,
    parent TEXT,
    merged TEXT,
    action TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    category TEXT NOT NULL,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    status TEXT NOT NULL,
    privacy TEXT NOT NULL,
    importance REAL NOT NULL,
    trust REAL NOT NULL,
    pinned INTEGER NOT NULL,
    tier TEXT NOT NULL,
    reviewed INTEGER NOT NULL,
    successor TEXT,
    derived_from TEXT,
    verified_at TEXT,
    expires_at TEXT,
    summary TEXT,
    tags TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX revisions_by_memory ON revisions (memory_id);
CREATE INDEX revisions_by_change ON revisions (change_id, memory_id);

-- All that is left of a forgotten memory, so that no import or remote brings it back.
CREATE TABLE tombstones (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    memory_id INTEGER, -- null when it was forgotten elsewhere before it ever arrived here
    at TEXT NOT NULL
);

-- Memories whose rows are gone, while free pages and backups may still hold their text.
CREATE TABLE unfinished_erasures (uuid TEXT PRIMARY KEY);

-- Both indexes hold terms made by core/tokens.py, under the memory's id.
CREATE VIRTUAL TABLE search_index USING fts5 (terms, tokenize = "ascii tokenchars '+#'");
CREATE VIRTUAL TABLE prefix_index USING fts5 (
    terms, tokenize = "ascii tokenchars '+#'", detail = none, columnsize = 0, prefix = '1 2'
);
CREATE TRIGGER unindex_memory AFTER DELETE ON memories BEGIN
    DELETE FROM search_index WHERE rowid = old.id;
    DELETE FROM prefix_index WHERE rowid = old.id;
END;

-- Small facts about the store itself, such as when a job last ran.
CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL);
