-- Imported files whose changes reach their memories, and folders whose new files do.
-- store/followed.py explains the columns. None of these tables holds a file's text.
CREATE TABLE followed (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE ON DELETE CASCADE,
    name TEXT NOT NULL,
    is_folder INTEGER NOT NULL,
    scope TEXT REFERENCES scopes ON UPDATE CASCADE ON DELETE CASCADE,
    change_id INTEGER REFERENCES changes ON DELETE SET NULL,
    is_stopped INTEGER NOT NULL DEFAULT 0,
    UNIQUE (project, name)
);

-- Undoing an import ends the following too.
CREATE VIEW still_followed AS SELECT * FROM followed
WHERE NOT is_stopped AND NOT EXISTS (SELECT 1 FROM changes WHERE id = change_id AND undone);

CREATE TABLE followed_copies (
    followed_id INTEGER NOT NULL REFERENCES followed ON DELETE CASCADE,
    path BLOB NOT NULL,
    stamp TEXT NOT NULL,
    trouble TEXT NOT NULL,
    sightings TEXT NOT NULL, -- a JSON array
    PRIMARY KEY (followed_id, path)
);

CREATE TABLE followed_lines (
    followed_id INTEGER NOT NULL REFERENCES followed ON DELETE CASCADE,
    key TEXT NOT NULL,
    wording_key TEXT NOT NULL,
    context_length INTEGER NOT NULL,
    memory_id INTEGER REFERENCES memories ON DELETE SET NULL,
    is_removed INTEGER NOT NULL,
    PRIMARY KEY (followed_id, key)
) WITHOUT ROWID;

CREATE INDEX followed_lines_by_memory ON followed_lines (memory_id);
