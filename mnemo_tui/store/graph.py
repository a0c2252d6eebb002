"""Rows of `entities`, `observations` and `relations`, always in the order they were made."""

import sqlite3
from dataclasses import asdict

from mnemo_tui.core.graph import Entity, Relation
from mnemo_tui.store.database import Database


def entities(db: Database) -> list[Entity]:
    return [_entity(row) for row in db.rows("SELECT * FROM entities ORDER BY id")]


def entity(db: Database, name: str) -> Entity | None:
    row = db.row("SELECT * FROM entities WHERE name = ?", [name])
    return _entity(row) if row else None


def add_entity(db: Database, new: Entity) -> None:
    db.insert("entities", asdict(new))


def relations(db: Database) -> list[Relation]:
    rows = db.rows("SELECT * FROM relations ORDER BY id")
    return [
        Relation(row["source"], row["target"], row["kind"], row["scope"], bool(row["archived"]))
        for row in rows
    ]


def add_relation(db: Database, new: Relation) -> bool:
    """False if the relation is already there, archived or not."""
    sql = (
        "INSERT OR IGNORE INTO relations VALUES (NULL, :source, :target, :kind, :scope, :archived)"
    )
    return bool(db.run(sql, asdict(new)))


def observe(db: Database, entity_name: str, memory_id: int) -> bool:
    """Make a memory an observation of an entity. False if it already is one."""
    sql = "INSERT OR IGNORE INTO observations SELECT NULL, id, ? FROM entities WHERE name = ?"
    return bool(db.run(sql, [memory_id, entity_name]))


def observations(db: Database) -> dict[str, list[int]]:
    """The ids of each entity's memories, whatever their status."""
    found: dict[str, list[int]] = {}
    for name, memory_id in db.rows(
        "SELECT name, memory_id FROM observations JOIN entities ON entities.id = entity_id"
        " ORDER BY observations.id"
    ):
        found.setdefault(name, []).append(memory_id)
    return found


def entities_of(db: Database, memory_id: int) -> list[Entity]:
    rows = db.rows(
        "SELECT entities.* FROM observations JOIN entities ON entities.id = entity_id"
        " WHERE memory_id = ? ORDER BY entities.id",
        [memory_id],
    )
    return [_entity(row) for row in rows]


def _entity(row: sqlite3.Row) -> Entity:
    return Entity(row["name"], row["kind"], row["scope"], bool(row["archived"]))
