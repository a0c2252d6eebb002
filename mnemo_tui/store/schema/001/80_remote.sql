-- The git repository that this store syncs with: one row, or none.
CREATE TABLE remote (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    url TEXT NOT NULL,
    branch TEXT,
    seen TEXT, -- the commit that the store last agreed with; without it, everything is compared
    synced_at TEXT,
    tried_at TEXT,
    problem TEXT
);

-- The remote's files that could not be used. Every sync tries them again.
CREATE TABLE remote_skipped (path TEXT PRIMARY KEY, reason TEXT NOT NULL);

-- The ids by which machines refer to a project, whatever each of them calls it.
CREATE TABLE remote_projects (
    uuid TEXT PRIMARY KEY,
    scope TEXT NOT NULL REFERENCES scopes ON UPDATE CASCADE ON DELETE CASCADE
);

-- What changed here since the last sync, so that a sync need not look at anything else.
CREATE TABLE remote_outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('memories', 'checkpoints')),
    uuid TEXT NOT NULL
);

CREATE TRIGGER queue_revision AFTER INSERT ON revisions
WHEN EXISTS (SELECT 1 FROM remote) AND EXISTS (
    SELECT 1 FROM revisions
    WHERE uuid IN (new.uuid, new.parent) AND privacy IN ('durable', 'shared')
)
BEGIN
    INSERT INTO remote_outbox (kind, uuid)
    SELECT 'memories', uuid FROM memories WHERE id = new.memory_id;
END;

CREATE TRIGGER queue_tombstone AFTER INSERT ON tombstones WHEN EXISTS (SELECT 1 FROM remote)
BEGIN
    INSERT INTO remote_outbox (kind, uuid) VALUES ('memories', new.uuid);
END;

CREATE TRIGGER queue_new_checkpoint AFTER INSERT ON checkpoints WHEN EXISTS (SELECT 1 FROM remote)
BEGIN
    INSERT INTO remote_outbox (kind, uuid) VALUES ('checkpoints', new.uuid);
END;

CREATE TRIGGER queue_deleted_checkpoint AFTER DELETE ON checkpoints
WHEN EXISTS (SELECT 1 FROM remote)
BEGIN
    INSERT INTO remote_outbox (kind, uuid) VALUES ('checkpoints', old.uuid);
END;

-- A checkpoint's words change only when a forgotten text is taken out of them.
CREATE TRIGGER queue_erased_summary AFTER UPDATE OF summary ON checkpoints
WHEN EXISTS (SELECT 1 FROM remote)
BEGIN
    INSERT INTO remote_outbox (kind, uuid) VALUES ('checkpoints', new.uuid);
END;

CREATE TRIGGER queue_erased_item AFTER UPDATE OF text ON checkpoint_items
WHEN EXISTS (SELECT 1 FROM remote)
BEGIN
    INSERT INTO remote_outbox (kind, uuid)
    SELECT 'checkpoints', uuid FROM checkpoints WHERE id = new.checkpoint_id;
END;

CREATE INDEX revisions_in_conflict ON revisions (memory_id) WHERE action = 'conflict';
CREATE INDEX memories_kept_back ON memories (uuid) WHERE privacy IN ('private', 'ephemeral');
