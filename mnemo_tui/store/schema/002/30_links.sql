ALTER TABLE links ADD COLUMN note_round TEXT;
ALTER TABLE links ADD COLUMN sightings TEXT; -- JSON; core/filesync/sightings.py explains it

-- Bullets that mnemo took out of a file although their memories stand.
CREATE TABLE absent_bullets (
    link_id INTEGER NOT NULL REFERENCES links ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    category TEXT NOT NULL,
    text TEXT NOT NULL,
    by_others INTEGER NOT NULL,
    PRIMARY KEY (link_id, memory_id)
);
CREATE INDEX absent_bullets_by_memory ON absent_bullets (memory_id);

-- Digests of what erased memories said in files, so that no old copy of a file brings it back.
CREATE TABLE erased_wordings (
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    uuid TEXT NOT NULL,
    copied_at TEXT, -- when the memory was made, if that was from a bullet
    PRIMARY KEY (scope, fingerprint, uuid)
) WITHOUT ROWID;
