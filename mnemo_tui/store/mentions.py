"""The names found in each memory's text, and where a name leads."""

from collections.abc import Iterable

from mnemo_tui.core.model.graph import Relation
from mnemo_tui.store.database import IN_LIST, Database, as_list


def put(db: Database, memory_id: int, names: Iterable[str]) -> None:
    db.run("DELETE FROM mentions WHERE memory_id = ?", [memory_id])
    db.run_many(
        "INSERT OR IGNORE INTO mentions VALUES (?, ?)", [(memory_id, name) for name in names]
    )


def of_memory(db: Database, memory_id: int) -> list[str]:
    return db.column("SELECT name FROM mentions WHERE memory_id = ?", [memory_id])


def memories_naming(db: Database, name: str) -> list[int]:
    """The ids of the memories that mention the name, in any letter case."""
    return db.column("SELECT memory_id FROM mentions WHERE name = ?", [name])


def memories_about(db: Database, name: str, limit: int = 200) -> list[int]:
    """The newest memories that mention the name, or are observations of the entity it names."""
    return db.column(
        "SELECT memory_id FROM mentions WHERE name = :name"
        " UNION SELECT memory_id FROM observations JOIN entities ON entities.id = entity_id"
        " WHERE name = :name AND NOT archived ORDER BY 1 DESC LIMIT :limit",
        {"name": name, "limit": limit},
    )


def relations_of(db: Database, names: list[str], scopes: tuple[str, ...] | None) -> list[Relation]:
    """The live relations, within the scopes, that have one of the names at either end."""
    rows = db.rows(
        "SELECT source, target, kind, scope FROM relations"
        f" WHERE NOT archived AND (source {IN_LIST} OR target {IN_LIST}) ORDER BY id",
        [as_list(names)] * 2,
    )
    return [Relation(*row) for row in rows if scopes is None or row["scope"] in scopes]


def related_names(db: Database, names: list[str], scopes: tuple[str, ...] | None) -> list[str]:
    """The far ends of those relations."""
    ends = (end for each in relations_of(db, names, scopes) for end in (each.source, each.target))
    return [end for end in dict.fromkeys(ends) if end not in names]


def entities_within(db: Database, text: str, scopes: tuple[str, ...] | None) -> list[str]:
    """The live entities whose name occurs in the text, perhaps inside a word."""
    rows = db.rows(
        "SELECT name, scope FROM entities WHERE NOT archived"
        " AND instr(?, replace(lower(name), '_', ' '))",
        [text.lower().replace("_", " ")],
    )
    return [name for name, scope in rows if scopes is None or scope in scopes]
