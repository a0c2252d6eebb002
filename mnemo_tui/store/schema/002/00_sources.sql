-- Every column that this format adds to an older table is optional, because a server of format 1
-- may still be running, and does not check the version again.

-- Where a memory was written. core/model/source.py explains the fields.
ALTER TABLE memories ADD COLUMN source_project TEXT
    REFERENCES scopes ON UPDATE CASCADE ON DELETE SET NULL;
ALTER TABLE memories ADD COLUMN source_folder TEXT;
ALTER TABLE memories ADD COLUMN source_branch TEXT;
ALTER TABLE memories ADD COLUMN source_commit TEXT;
ALTER TABLE memories ADD COLUMN source_package TEXT;
ALTER TABLE memories ADD COLUMN source_file TEXT;
ALTER TABLE memories ADD COLUMN source_line INTEGER;
ALTER TABLE memories ADD COLUMN source_session TEXT;
ALTER TABLE memories ADD COLUMN source_sentence TEXT;

CREATE INDEX memories_of_one_folder ON memories (source_folder)
    WHERE source_folder IS NOT NULL AND source_project IS NULL AND scope = 'global';

-- What git last said of each work tree, which spares a hook from starting it.
CREATE TABLE checkouts (
    root TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    remotes TEXT NOT NULL, -- a JSON object of addresses, without credentials
    root_commit TEXT
) WITHOUT ROWID;
