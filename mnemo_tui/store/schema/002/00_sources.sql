-- Every column that this format adds to an older table is optional, because a server of format 1
-- may still be running, and does not check the version again.

-- Where a memory was written. core/model/source.py explains the fields.
ALTER TABLE memories ADD COLUMN source_project TEXT
    REFERENCES scopes ON UPDATE CASCADE ON DELETE SET NULL;
ALTER TABLE memories ADD COLUMN source TEXT; -- a JSON object of the other fields
