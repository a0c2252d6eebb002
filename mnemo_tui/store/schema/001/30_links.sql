-- Instruction files and skill copies that mnemo keeps in step. core/links.py explains the columns.
CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    target TEXT NOT NULL,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    stays_global INTEGER NOT NULL,
    skill TEXT,
    found TEXT NOT NULL,
    found_block TEXT,
    placed INTEGER NOT NULL,
    text_base TEXT,
    file_digest TEXT NOT NULL,
    store_digest TEXT NOT NULL,
    git_branch TEXT,
    git_commit TEXT,
    git_stashes TEXT, -- commits, with spaces between them
    resting INTEGER NOT NULL
);
-- A block that was found in a file may hold the text of the memory being forgotten.
CREATE TRIGGER forget_found_blocks AFTER DELETE ON memories BEGIN
    UPDATE links SET found_block = NULL WHERE found_block != '';
END;

-- Each file's base: the bullets on which it and the store last agreed.
CREATE TABLE agreed_bullets (
    link_id INTEGER NOT NULL REFERENCES links ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    category TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (link_id, memory_id)
);
CREATE INDEX agreed_bullets_by_memory ON agreed_bullets (memory_id);

-- Bullets that are in a file but were not typed there. Their text may be a secret or forgotten.
CREATE TABLE ignored_bullets (
    link_id INTEGER NOT NULL REFERENCES links ON DELETE CASCADE,
    digest TEXT NOT NULL,
    PRIMARY KEY (link_id, digest)
) WITHOUT ROWID;

-- The user's versions of the protocol text and of each skill; the highest id is the current one.
CREATE TABLE text_versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    packaged TEXT NOT NULL, -- the packaged text of the day, which is the base for an upgrade
    text TEXT NOT NULL
);
CREATE INDEX text_versions_by_name ON text_versions (name);

-- With these a block is filled without reading the memories that will not fit.
CREATE INDEX showable_by_weight
    ON memories (scope, privacy, pinned, importance, updated_at, id, trust, expires_at)
    WHERE status = 'active' AND reviewed;
CREATE INDEX showable_by_age ON memories (scope, privacy, updated_at)
    WHERE status = 'active' AND reviewed;
