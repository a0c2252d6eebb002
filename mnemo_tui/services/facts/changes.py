"""Adding and changing facts. Nothing is overwritten, and removing only archives."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from mnemo_tui.core.errors import InvalidError, NotFoundError
from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import admission, editing, queries
from mnemo_tui.services.memories.admission import Stored
from mnemo_tui.services.memories.gate import ChangeWriter

_OBSERVED_TRUST = 0.3


def add(mnemo: Mnemo, draft: Draft) -> Stored:
    category = draft.category or Category.GENERAL
    return admission.store(mnemo, replace(draft, category=category), lenient=True)


def observe(mnemo: Mnemo, draft: Draft) -> Stored:
    """Store a habit that the agent noticed and the user never stated, so with little trust."""
    category = Category.WORKFLOW if draft.category in (None, Category.GENERAL) else draft.category
    return add(mnemo, replace(draft, category=category, trust=_OBSERVED_TRUST))


def update(mnemo: Mnemo, ids: list[int], trust_delta: float, **edits: Unpack[Edits]) -> bool:
    """Edit facts and shift their trust. Return False if none of the ids is a fact."""
    if len(ids) > 1 and (edits.get("text") or edits.get("summary")):
        raise InvalidError("content or a summary can be given to only one fact at a time")
    with ChangeWriter(mnemo, "edit") as change:
        found = _facts(mnemo, ids)
        for fact in found:
            edits["trust"] = min(1.0, max(0.0, fact.trust + trust_delta))
            change.update(fact, **edits)
    return bool(found)


def remove(mnemo: Mnemo, ids: list[int]) -> set[int]:
    """Remove facts, and return the ids that were facts."""
    with mnemo.db.write():
        found = [each.id for each in _facts(mnemo, ids)]
        return {each.id for each in editing.archive(mnemo, found)}


def rate(mnemo: Mnemo, fact_id: int, *, helpful: bool) -> tuple[Memory, Memory]:
    """Rate a fact, and return it before and after."""
    with mnemo.db.write():
        found = _facts(mnemo, [fact_id])
        if not found:
            raise NotFoundError(f"fact_id {fact_id} not found")
        return found[0], editing.rate(mnemo, [fact_id], helpful=helpful)[0]


def _facts(mnemo: Mnemo, ids: Iterable[int]) -> list[Memory]:
    """Load the facts with these ids.

    A memory that is out of use counts as removed. Another project's is refused.
    """
    found = []
    for each in ids:
        try:
            found.append(queries.get(mnemo, each))
        except NotFoundError:
            continue
    return [memory for memory in found if memory.status is Status.ACTIVE]
