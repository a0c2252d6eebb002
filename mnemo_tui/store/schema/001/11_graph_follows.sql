-- The graph follows its memories, whichever writer changes them.

-- A memory that supersedes or absorbs an observation takes its place on the entity.
CREATE TRIGGER observe_successor AFTER UPDATE OF successor ON memories
WHEN new.successor IS NOT NULL BEGIN
    INSERT OR IGNORE INTO observations (entity_id, memory_id)
    SELECT entity_id, successors.id FROM observations, memories AS successors
    WHERE memory_id = new.id AND successors.uuid = new.successor;
END;

-- Restoring an observation, or undoing its deletion, brings back its entity...
CREATE TRIGGER restore_entity AFTER UPDATE OF status ON memories
WHEN old.status = 'archived' AND new.status = 'active' BEGIN
    UPDATE entities SET archived = 0
    WHERE archived AND id IN (SELECT entity_id FROM observations WHERE memory_id = new.id);
END;

-- ...and the relations that went with it.
CREATE TABLE relations_archived_with (
    entity_id INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE,
    relation_id INTEGER PRIMARY KEY REFERENCES relations ON DELETE CASCADE
);
CREATE INDEX relations_by_archived_entity ON relations_archived_with (entity_id);
CREATE TRIGGER restore_relations AFTER UPDATE OF archived ON entities WHEN NOT new.archived BEGIN
    UPDATE relations SET archived = 0
    WHERE id IN (SELECT relation_id FROM relations_archived_with WHERE entity_id = new.id);
    DELETE FROM relations_archived_with WHERE entity_id = new.id;
END;
