"""The actions of `fact_store`."""

from collections.abc import Callable

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.model.choices import Status
from mnemo_tui.mcp.toolsets.facts import maintenance, shapes
from mnemo_tui.mcp.toolsets.facts.call import Call, MissingError, listed, needed
from mnemo_tui.mcp.toolsets.facts.shapes import Shape
from mnemo_tui.services.facts import changes, lookup
from mnemo_tui.services.memories.admission import Stored
from mnemo_tui.services.memories.labels import Labels
from mnemo_tui.services.search import explicit


def _add(call: Call) -> object:
    content = needed("content", call.content)
    replies = [_add_one(call, text) for text in listed(content)]
    return replies if isinstance(content, list) else replies[0]


def _add_one(call: Call, text: str) -> Shape:
    try:
        stored = changes.add(call.mnemo, call.draft(text))
    except (InvalidError, RefusedError) as error:
        reason = str(error) if text.strip() else "empty content"
        return {"fact_id": -1, "status": "error", "reason": reason}
    if not stored.is_new:
        return {"fact_id": stored.memory.id, "status": "updated", "reason": "similar_fact_merged"}
    reply = {"fact_id": stored.memory.id, "status": "added", "category": stored.memory.category}
    return reply | _warnings(stored)


def _auto_observe(call: Call) -> Shape:
    draft = call.draft(call.one_text())
    try:
        stored = changes.observe(call.mnemo, draft)
    except (InvalidError, RefusedError) as error:
        return {"saved": False, "reason": str(error)}
    fact = stored.memory
    if not stored.is_new:
        return {"saved": False, "reason": "similar_exists", "fact_id": fact.id}
    reply = {"saved": True, "fact_id": fact.id, "category": fact.category, "trust": fact.trust}
    return reply | {"contradicted_demoted": 0} | _warnings(stored)


def _warnings(stored: Stored) -> Shape:
    warnings = [f"may conflict with fact {each.id}: {each.text}" for each in stored.conflicts]
    if stored.memory.status is Status.PENDING_REVIEW:
        warnings.append("no agent will see this until the user approves it with `mnemo review`")
    return {"warnings": warnings} if warnings else {}


def _search(call: Call) -> Shape:
    query = needed("query", call.query)
    found = explicit.search(
        call.mnemo, query, limit=call.limit, category=call.category, min_trust=call.min_trust
    )
    return shapes.hits(call.mnemo, ((hit.memory, hit.score) for hit in found))


def _probe(call: Call) -> Shape:
    return shapes.hits_by_trust(
        call.mnemo, lookup.about(call.mnemo, [needed("entity", call.entity)], call.limit)
    )


def _related(call: Call) -> Shape:
    return shapes.hits_by_trust(
        call.mnemo, lookup.around(call.mnemo, needed("entity", call.entity), call.limit)
    )


def _reason(call: Call) -> Shape:
    if not call.entities:
        raise MissingError("reason requires 'entities' list")
    return shapes.hits_by_trust(call.mnemo, lookup.about(call.mnemo, call.entities, call.limit))


def _list(call: Call) -> Shape:
    found = lookup.most_trusted(
        call.mnemo, call.limit, category=call.category, min_trust=call.min_trust or 0
    )
    labels = Labels(call.mnemo)
    return shapes.counted("facts", [shapes.fact(each) | labels.of(each).fields() for each in found])


def _update(call: Call) -> Shape:
    ids = listed(needed("fact_id", call.fact_id))
    return {"updated": changes.update(call.mnemo, ids, call.trust_delta, **call.edits())}


def _remove(call: Call) -> object:
    ids = listed(needed("fact_id", call.fact_id))
    removed = changes.remove(call.mnemo, ids)
    replies = [{"fact_id": each, "removed": each in removed} for each in ids]
    return replies if isinstance(call.fact_id, list) else replies[0]


ACTIONS: dict[str, Callable[[Call], object]] = {
    "add": _add,
    "auto_observe": _auto_observe,
    "search": _search,
    "probe": _probe,
    "related": _related,
    "reason": _reason,
    "list": _list,
    "update": _update,
    "remove": _remove,
    "contradict": maintenance.contradict,
    "learn": maintenance.learn,
    "audit": maintenance.audit,
    "dream": maintenance.dream,
    "cleanup": maintenance.cleanup,
}
