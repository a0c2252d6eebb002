"""The memories that a linked file may show, read through indexes whatever the store's size."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from mnemo_tui.core.filesync.block_budget import Candidate
from mnemo_tui.core.filesync.bullets import spellings
from mnemo_tui.core.filesync.wording import fingerprint, letters
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.memory import statement
from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import IN_LIST, Database, as_list
from mnemo_tui.store.memories import ENTITY, REVISIONS_WITH_ENTITY
from mnemo_tui.store.selections import KEPT_TO_A_FOLDER

_SHOWABLE = (
    "status = 'active' AND reviewed AND scope = ? AND privacy = ?"
    " AND trust >= ? AND (expires_at IS NULL OR expires_at > ?)"
    f" AND id NOT IN ({KEPT_TO_A_FOLDER})"
)
# A typed bullet has its file for a source too, but no line.
_COLUMNS = (
    f"id, text, {ENTITY}, category, pinned, importance, updated_at,"
    " CASE WHEN source_line IS NOT NULL THEN source_file END"
)
_ORDERS = {
    "showable_by_weight": "pinned DESC, importance DESC, updated_at DESC, id DESC",
    "showable_by_age": "updated_at DESC, id DESC",
}


@dataclass(frozen=True)
class Audience:
    """What one file may show."""

    scope: str
    privacies: tuple[Privacy, ...]
    min_trust: float
    now: datetime

    def parameters(self) -> list[list[object]]:
        """Give one list of parameters a privacy, since an index gives its order only within one."""
        return [[self.scope, each, self.min_trust, stamp(self.now)] for each in self.privacies]


def candidates(db: Database, audience: Audience, limit: int) -> list[Candidate]:
    """The weightiest and the newest, up to `limit` of each, in order of id."""
    rows = {
        row["id"]: row
        for parameters in audience.parameters()
        for index, order in _ORDERS.items()
        for row in db.rows(
            f"SELECT {_COLUMNS} FROM memories INDEXED BY {index}"
            f" WHERE {_SHOWABLE} ORDER BY {order} LIMIT ?",
            [*parameters, limit],
        )
    }
    return [
        Candidate(each, statement(text, entity), *rest)
        for each, (_, text, entity, *rest) in sorted(rows.items())
    ]


def count(db: Database, audience: Audience, limit: int) -> int:
    """Count the memories that the file may show, stopping at `limit`."""
    rows = f"SELECT 1 FROM memories INDEXED BY showable_by_weight WHERE {_SHOWABLE} LIMIT ?"
    counts = (
        db.value(f"SELECT count(*) FROM ({rows})", [*parameters, limit])
        for parameters in audience.parameters()
    )
    return min(limit, sum(counts))


def once_worded(
    db: Database, audience: Audience, texts: Iterable[str]
) -> dict[str, tuple[int, str]]:
    """For each bullet, a memory of this scope that could once be shown so, and its text then.

    This reads the scope's history, so it is for rare events: a new link, a pull, a branch switch.
    """
    texts = set(texts)
    likely = set(map(letters, texts))
    rows = db.rows(
        f"SELECT revisions.text, name, memory_id FROM {REVISIONS_WITH_ENTITY}"
        " JOIN memories ON memories.id = memory_id"
        f" WHERE memories.scope = ? AND revisions.reviewed AND revisions.privacy {IN_LIST}"
        " ORDER BY memories.status = 'active', revisions.id",
        [audience.scope, as_list(audience.privacies)],
    )
    exact = {
        spelling: (each, spelling)
        for text, entity, each in rows
        if letters(text) in likely or entity
        for spelling in spellings(text, entity)
    }
    alike = {fingerprint(text): owner for text, owner in exact.items()}
    owners = {text: exact.get(text) or alike.get(fingerprint(text)) for text in texts}
    return {text: owner for text, owner in owners.items() if owner}


def wordings(db: Database, ids: Iterable[int]) -> set[str]:
    """Every text that these memories ever had, as a bullet would spell it."""
    return _wordings(db, ids, "TRUE")


def shown_wordings(db: Database, ids: Iterable[int]) -> set[str]:
    """Those of the wordings that a file may have shown."""
    return _wordings(db, ids, "reviewed AND privacy IN ('durable', 'shared')")


def _wordings(db: Database, ids: Iterable[int], condition: str) -> set[str]:
    sql = (
        f"SELECT text, name FROM {REVISIONS_WITH_ENTITY} WHERE memory_id {IN_LIST} AND {condition}"
    )
    return {each for row in db.rows(sql, [as_list(ids)]) for each in spellings(*row)}
