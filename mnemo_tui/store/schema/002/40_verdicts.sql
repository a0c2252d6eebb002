-- What a head or a language model made of two texts, so that lint judges each pair once.
CREATE TABLE verdicts (
    pair TEXT NOT NULL, -- a hash of the two texts
    judge TEXT NOT NULL, -- a head and its edition, or the language model
    leaning TEXT NOT NULL,
    margin REAL NOT NULL,
    -- The memories that have those texts. A passage of a file has no id.
    one INTEGER REFERENCES memories ON DELETE CASCADE,
    other INTEGER REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (pair, judge)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_one ON verdicts (one, other);
CREATE INDEX verdicts_by_other ON verdicts (other);

CREATE TRIGGER drop_stale_verdicts AFTER UPDATE OF text ON memories WHEN new.text != old.text BEGIN
    DELETE FROM verdicts WHERE one = old.id OR other = old.id;
END;

-- A passage may have had the forgotten text.
CREATE TRIGGER drop_verdicts_on_passages AFTER DELETE ON memories BEGIN
    DELETE FROM verdicts WHERE one IS NULL;
END;
