-- A memory's meaning, as one model sees it. Ids are never reused, so they are a change feed too.
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL UNIQUE REFERENCES memories ON DELETE CASCADE,
    model TEXT NOT NULL, -- a fingerprint of the model's files
    legibility REAL NOT NULL, -- the share of the text that the model could read
    vector BLOB NOT NULL, -- of the whole text, at a byte a dimension
    word_vectors BLOB NOT NULL -- one for each telling word, at three bits a dimension
);
CREATE INDEX vectors_by_model ON vectors (model, memory_id);

CREATE TRIGGER drop_stale_vector AFTER UPDATE OF text ON memories BEGIN
    DELETE FROM vectors WHERE memory_id = old.id;
END;

-- The terms of the keyword index, for mending typos.
CREATE VIRTUAL TABLE search_terms USING fts5vocab (search_index, row);
