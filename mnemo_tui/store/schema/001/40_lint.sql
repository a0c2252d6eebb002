-- Findings that the user never wants to see again. A key is a hash of the check and of the UUIDs
-- or file rules concerned, so it keeps nothing of a memory's text.
CREATE TABLE dismissals (key TEXT PRIMARY KEY, at TEXT NOT NULL) WITHOUT ROWID;
