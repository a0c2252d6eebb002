CREATE TABLE checkpoints (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE,
    author TEXT NOT NULL,
    session TEXT,
    created_at TEXT NOT NULL,
    summary TEXT NOT NULL
);
CREATE INDEX checkpoints_by_scope ON checkpoints (scope, created_at);

CREATE TABLE checkpoint_items (
    id INTEGER PRIMARY KEY,
    checkpoint_id INTEGER NOT NULL REFERENCES checkpoints ON DELETE CASCADE,
    list TEXT NOT NULL CHECK (list IN ('decisions', 'open_loops', 'next_actions')),
    text TEXT NOT NULL
);
CREATE INDEX checkpoint_items_by_checkpoint ON checkpoint_items (checkpoint_id);

-- What a hook has put before an agent, so that a session is told nothing twice.
CREATE TABLE injections (
    session TEXT NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    at TEXT NOT NULL,
    PRIMARY KEY (session, memory_id)
) WITHOUT ROWID;
CREATE INDEX injections_by_memory ON injections (memory_id);

-- Capture's first stage. A row lives until its session ends, or the buffer is full or old.
CREATE TABLE buffered_prompts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    folder TEXT NOT NULL,
    at TEXT NOT NULL,
    text TEXT NOT NULL
);

-- `muted`: the user asked that nothing be captured. `compacted`: the next prompt needs the brief.
CREATE TABLE session_flags (
    session TEXT NOT NULL,
    flag TEXT NOT NULL CHECK (flag IN ('muted', 'compacted')),
    at TEXT NOT NULL,
    PRIMARY KEY (session, flag)
) WITHOUT ROWID;
