ALTER TABLE checkpoints ADD COLUMN branch TEXT;

-- An agent's session, under the client's own id. It goes, with all below, after 30 idle days.
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    agent TEXT NOT NULL,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE ON DELETE CASCADE,
    folder TEXT NOT NULL,
    branch TEXT,
    started_at TEXT NOT NULL,
    active_at TEXT NOT NULL,
    ended_at TEXT,
    continues TEXT REFERENCES sessions ON DELETE SET NULL, -- whose note it started with
    summary TEXT NOT NULL DEFAULT '', -- of its last compaction
    distilled INTEGER NOT NULL DEFAULT 0 -- the last of its turns that a language model has read
);
CREATE INDEX sessions_by_scope ON sessions (scope, active_at);
CREATE INDEX sessions_by_predecessor ON sessions (continues) WHERE continues IS NOT NULL;

-- A prompt and its answer. Both are empty in a turn whose words may not be kept.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at TEXT NOT NULL,
    kind TEXT NOT NULL,
    prompt TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT ''
);
CREATE INDEX turns_by_session ON turns (session);

CREATE TABLE edited_files (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path TEXT NOT NULL,
    at TEXT NOT NULL,
    UNIQUE (session, path)
);

-- One text that a session was handed. A prompt's words stand only in its turn.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn INTEGER REFERENCES turns ON DELETE SET NULL,
    at TEXT NOT NULL,
    moment TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    chars INTEGER NOT NULL,
    cut INTEGER NOT NULL,
    extras TEXT NOT NULL -- a JSON list of what it held beside memories
);
CREATE INDEX deliveries_by_session ON deliveries (session);
CREATE INDEX deliveries_by_turn ON deliveries (turn) WHERE turn IS NOT NULL;

CREATE TABLE delivered_memories (
    delivery_id INTEGER NOT NULL REFERENCES deliveries ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    reason TEXT NOT NULL,
    cue TEXT NOT NULL, -- core/sessions/delivery.py explains it
    is_cut INTEGER NOT NULL,
    UNIQUE (delivery_id, memory_id)
);
CREATE INDEX delivered_by_memory ON delivered_memories (memory_id);

-- Where the user said that a memory is not relevant. This outlives the log.
CREATE TABLE irrelevant_cues (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE ON DELETE CASCADE,
    cue TEXT NOT NULL,
    PRIMARY KEY (memory_id, scope, cue)
) WITHOUT ROWID;

-- The session that stored a memory holds it in other words too, which no search for quotes finds.
CREATE TRIGGER forget_session_words AFTER DELETE ON memories WHEN old.session IS NOT NULL BEGIN
    UPDATE turns SET kind = 'withheld', prompt = '', answer = '' WHERE session = old.session;
    UPDATE sessions SET summary = '' WHERE id = old.session;
    UPDATE deliveries SET "trigger" = '' WHERE session = old.session AND moment != 'file';
END;

-- So does the turn that stored a private one, and a note reaches agents unasked.
CREATE TRIGGER withhold_private_turn AFTER INSERT ON memories WHEN new.privacy = 'private' BEGIN
    UPDATE turns SET kind = 'withheld', prompt = '', answer = ''
    WHERE id = (SELECT max(id) FROM turns WHERE session = new.session);
END;

CREATE INDEX memories_by_session ON memories (session) WHERE session IS NOT NULL;

-- An anchor gets one chance in a context, whether its memory was then given, cut or passed over.
CREATE TABLE tried_anchors (
    listener TEXT NOT NULL, -- a session or one of its subagents
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    anchor TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (listener, memory_id, anchor)
) WITHOUT ROWID;
CREATE INDEX tried_anchors_by_memory ON tried_anchors (memory_id);
