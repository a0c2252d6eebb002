-- The paths that the writer gave, joined by commas.
ALTER TABLE memories ADD COLUMN paths TEXT;
ALTER TABLE revisions ADD COLUMN paths TEXT;

-- A server of format 1 leaves them out of its revisions.
CREATE TRIGGER carry_paths AFTER INSERT ON revisions WHEN new.paths IS NULL BEGIN
    UPDATE revisions SET paths = (SELECT paths FROM memories WHERE id = new.memory_id)
    WHERE id = new.id;
END;

-- What each memory is about. core/freshness/anchor.py explains the columns.
CREATE TABLE anchors (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('path', 'symbol', 'command', 'error')),
    value TEXT NOT NULL,
    spelling TEXT NOT NULL,
    witnesses TEXT NOT NULL, -- a JSON array
    seen_at TEXT,
    evidence TEXT NOT NULL,
    waived_at TEXT,
    PRIMARY KEY (memory_id, kind, value)
) WITHOUT ROWID;

CREATE INDEX anchors_by_value ON anchors (kind, value);

-- Null until the anchors have been found for the present text, whichever version wrote it.
ALTER TABLE memories ADD COLUMN anchored INTEGER;

CREATE INDEX memories_unanchored ON memories (scope) WHERE anchored IS NULL AND status = 'active';

CREATE TRIGGER anchor_again AFTER UPDATE OF text, scope, paths ON memories BEGIN
    UPDATE memories SET anchored = NULL WHERE id = new.id;
END;

-- What git said of an anchor that one work tree lacks. It only saves asking again.
CREATE TABLE departures (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    work_tree TEXT NOT NULL,
    anchor TEXT NOT NULL,
    stamp TEXT NOT NULL, -- of the work tree at the time
    departure TEXT NOT NULL, -- a JSON array of the fields of a Departure
    PRIMARY KEY (memory_id, work_tree, anchor)
) WITHOUT ROWID;

-- Pairs of one scope that lint or a write found to contradict each other.
CREATE TABLE contradictions (
    older INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    newer INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (older, newer)
) WITHOUT ROWID;

CREATE INDEX contradictions_by_newer ON contradictions (newer);

CREATE TRIGGER drop_stale_contradictions AFTER UPDATE OF text, scope ON memories BEGIN
    DELETE FROM contradictions WHERE older = new.id OR newer = new.id;
END;
