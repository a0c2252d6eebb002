CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    archived INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE observations (
    id INTEGER PRIMARY KEY,
    entity_id INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    UNIQUE (entity_id, memory_id)
);
CREATE INDEX observations_by_memory ON observations (memory_id);

CREATE TABLE relations (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    kind TEXT NOT NULL,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    archived INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, target, kind)
);
CREATE INDEX relations_by_target ON relations (target);

-- Names found in a memory's text.
CREATE TABLE mentions (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    name TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (memory_id, name)
) WITHOUT ROWID;
CREATE INDEX mentions_by_name ON mentions (name);
