"""Rows of `entities`, `observations` and `relations`, always in the order they were made."""

import sqlite3
from dataclasses import asdict, astuple
from typing import NamedTuple

from mnemo_tui.core.model.graph import Edge, Entity, Relation
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.store import selections
from mnemo_tui.store.database import IN_LIST, Database, as_list

_IS_EDGE = "source = ? AND target = ? AND kind = ?"


class Observed(NamedTuple):
    entity: str
    memory_id: int
    text: str


def entities(db: Database) -> list[Entity]:
    return [_entity(row) for row in db.rows("SELECT * FROM entities ORDER BY id")]


def entity(db: Database, name: str) -> Entity | None:
    row = db.row("SELECT * FROM entities WHERE name = ?", [name])
    return _entity(row) if row else None


def add_entity(db: Database, new: Entity) -> None:
    db.insert("entities", asdict(new))


def put_entity(db: Database, new: Entity) -> None:
    """Add an entity in place of any archived one of that name."""
    db.run("DELETE FROM entities WHERE name = ? AND archived", [new.name])
    add_entity(db, new)


def archive_entity(db: Database, name: str, scopes: tuple[str, ...]) -> bool:
    """Archive an entity with its relations in those scopes, and say whether anything went.

    The relations go even if the name is only their end.
    """
    ends = f"NOT archived AND ? IN (source, target) AND scope {IN_LIST}"
    parameters = [name, as_list(scopes)]
    db.run(
        "INSERT OR IGNORE INTO relations_archived_with SELECT entity.id, relation.id"
        f" FROM (SELECT id FROM relations WHERE {ends}) AS relation, entities AS entity"
        " WHERE entity.name = ?",
        [*parameters, name],
    )
    gone = db.run(f"UPDATE relations SET archived = 1 WHERE {ends}", parameters)
    gone += db.run("UPDATE entities SET archived = 1 WHERE name = ? AND NOT archived", [name])
    return gone > 0


def relations(db: Database) -> list[Relation]:
    return [_relation(row) for row in db.rows("SELECT * FROM relations ORDER BY id")]


def relation(db: Database, edge: Edge) -> Relation | None:
    row = db.row(f"SELECT * FROM relations WHERE {_IS_EDGE}", astuple(edge))
    return _relation(row) if row else None


def put_relation(db: Database, edge: Edge, scope: str) -> None:
    """Add a relation in place of any archived one like it."""
    db.run(f"DELETE FROM relations WHERE {_IS_EDGE} AND archived", astuple(edge))
    add_relation(db, Relation(edge.source, edge.target, edge.kind, scope))


def archive_relation(db: Database, edge: Edge) -> None:
    db.run(f"UPDATE relations SET archived = 1 WHERE {_IS_EDGE}", astuple(edge))


def add_relation(db: Database, new: Relation) -> bool:
    """Add a relation, or return False if it is already there, archived or not."""
    sql = (
        "INSERT OR IGNORE INTO relations VALUES (NULL, :source, :target, :kind, :scope, :archived)"
    )
    return bool(db.run(sql, asdict(new)))


def observe(db: Database, entity_name: str, memory_id: int) -> bool:
    """Make a memory an observation of an entity. False if it already is one."""
    sql = "INSERT OR IGNORE INTO observations SELECT NULL, id, ? FROM entities WHERE name = ?"
    return bool(db.run(sql, [memory_id, entity_name]))


def unobserve(db: Database, entity_name: str, memory_id: int) -> None:
    db.run(
        "DELETE FROM observations"
        " WHERE memory_id = ? AND entity_id = (SELECT id FROM entities WHERE name = ?)",
        [memory_id, entity_name],
    )


def observed(db: Database, among: Selection, names: list[str] | None = None) -> list[Observed]:
    """The observations that are in a selection: of the named entities, or of all."""
    condition, parameters = selections.where(among)
    named = "1" if names is None else f"name {IN_LIST}"
    rows = db.rows(
        f"SELECT name, memory_id, (SELECT text FROM memories WHERE id = memory_id AND {condition})"
        f" FROM entities JOIN observations ON entity_id = entities.id WHERE {named}"
        " ORDER BY observations.id",
        parameters if names is None else [*parameters, as_list(names)],
    )
    return [Observed(*row) for row in rows if row[2] is not None]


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


def memories_of(db: Database, name: str) -> list[int]:
    """The observations of the entities, not archived, that have this name in any letter case."""
    return db.column(
        "SELECT memory_id FROM entities JOIN observations ON entity_id = entities.id"
        " WHERE name = ? COLLATE NOCASE AND NOT archived",
        [name],
    )


def _entity(row: sqlite3.Row) -> Entity:
    return Entity(row["name"], row["kind"], row["scope"], bool(row["archived"]))


def _relation(row: sqlite3.Row) -> Relation:
    return Relation(row["source"], row["target"], row["kind"], row["scope"], bool(row["archived"]))
