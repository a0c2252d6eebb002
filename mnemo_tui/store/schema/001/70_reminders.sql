-- Reminders that someone set, and those that were predicted. A prediction's row outlasts its
-- suggestion, so that the same one is not made again.
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    status TEXT NOT NULL,
    source TEXT NOT NULL,
    subject TEXT, -- what a prediction is about; null for a reminder that someone set
    memory_id INTEGER REFERENCES memories ON DELETE CASCADE,
    confidence REAL NOT NULL,
    occurrences INTEGER NOT NULL, -- how often the signal had been seen when it was predicted
    author TEXT NOT NULL,
    created_at TEXT NOT NULL,
    expires_at TEXT,
    suggested_at TEXT,
    accepted_at TEXT,
    fired_at TEXT,
    "trigger" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    evidence TEXT NOT NULL,
    UNIQUE (scope, source, subject)
);
CREATE INDEX reminders_by_status ON reminders (status, scope);
CREATE INDEX reminders_by_memory ON reminders (memory_id) WHERE memory_id IS NOT NULL;

-- A prediction may quote its memory, so it follows the memory and never outlives the quoted text.
CREATE TRIGGER reminders_follow_memory AFTER UPDATE OF text, scope, status, privacy ON memories
BEGIN
    DELETE FROM reminders WHERE memory_id = new.id AND (
        new.text != old.text
        OR new.privacy NOT IN ('durable', 'shared')
        OR new.status NOT IN ('active', old.status)
    );
    UPDATE OR REPLACE reminders SET scope = new.scope WHERE memory_id = new.id;
END;

-- Each time the user was heard making the correction that a memory holds.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    at TEXT NOT NULL
);
CREATE INDEX corrections_by_memory ON corrections (memory_id);

CREATE TABLE workflow_runs (
    id INTEGER PRIMARY KEY,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    workflow TEXT NOT NULL,
    outcome TEXT NOT NULL,
    at TEXT NOT NULL,
    summary TEXT NOT NULL
);
CREATE INDEX workflow_runs_by_scope ON workflow_runs (scope);

-- Predictions are looked for on every search, so they read these and never the whole table.
CREATE INDEX memories_much_used ON memories (scope, access_count)
    WHERE status = 'active' AND access_count >= 3;
CREATE INDEX memories_superseded ON memories (scope) WHERE status = 'superseded';
