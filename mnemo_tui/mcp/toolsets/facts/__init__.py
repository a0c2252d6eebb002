"""In place of the npm package `@morningljn/mnemo`: its two tools, with its reply shapes."""

from collections.abc import Callable
from typing import Annotated, Literal

from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.progress import Progress
from mnemo_tui.mcp.replies import MAX_HITS
from mnemo_tui.mcp.tool import Effect, Toolset
from mnemo_tui.mcp.toolsets.facts.call import Call, MissingError, listed
from mnemo_tui.services.context import Mnemo

toolset = Toolset(
    "mnemo remembers facts about the user across sessions. Use fact_store with action search "
    "before relying on their preferences or past decisions, and with add when you learn a lasting "
    "fact. Rate facts with fact_feedback. Never store secrets.",
    is_drop_in=True,
)

Action = Literal[
    "add",
    "search",
    "probe",
    "related",
    "reason",
    "contradict",
    "update",
    "remove",
    "list",
    "learn",
    "audit",
    "dream",
    "cleanup",
    "auto_observe",
]


@toolset.tool(Effect.WRITES)
def fact_store(
    mnemo: Mnemo,
    progress: Progress,
    action: Action,
    content: Annotated[str | list[str] | None, "One fact; add also takes several"] = None,
    summary: Annotated[str | None, "A short form of a long content"] = None,
    query: str | None = None,
    entity: str | None = None,
    entities: list[str] | None = None,
    fact_id: int | list[int] | None = None,
    category: Category | None = None,
    tags: Annotated[str | list[str] | None, "Joined by commas"] = None,
    trust_delta: Annotated[float, "Added to the trust by update"] = 0.0,
    min_trust: Annotated[float | None, "0.3 for search and 0 for list by default"] = None,
    limit: Annotated[int, "10 by default"] = 10,
) -> object:
    """Keep and find lasting facts. add (content), or auto_observe for a habit you only noticed;
    search (query); list; probe (entity) for facts that name it, related (entity) for its
    neighbours', reason (entities) for those naming all; update and remove (fact_id). Upkeep:
    contradict, audit and cleanup report, learn moves tiers, dream merges duplicates."""
    from mnemo_tui.mcp.toolsets.facts.actions import ACTIONS

    call = Call(
        mnemo=mnemo,
        progress=progress,
        content=content,
        summary=summary and summary.strip(),
        query=query,
        entity=entity,
        entities=entities,
        fact_id=fact_id,
        category=category,
        tags=None if tags is None else tuple(listed(tags)),
        trust_delta=trust_delta,
        min_trust=min_trust,
        limit=min(max(limit, 0), MAX_HITS),
    )
    return _or_error(lambda: ACTIONS[action](call))


@toolset.tool(Effect.WRITES)
def fact_feedback(mnemo: Mnemo, action: Literal["helpful", "unhelpful"], fact_id: int) -> object:
    """Say whether a fact helped or misled you. This moves its trust, and so its rank."""
    from mnemo_tui.services.facts import changes

    def rate() -> object:
        old, new = changes.rate(mnemo, fact_id, helpful=action == "helpful")
        return {"oldTrust": old.trust, "newTrust": new.trust, "helpfulCount": new.helpful_count}

    return _or_error(rate)


def _or_error(attempt: Callable[[], object]) -> object:
    """Run an action, and put any refusal under `error` in an ordinary reply, where callers look."""
    try:
        return attempt()
    except MissingError as error:
        return {"error": str(error)}
    except (InvalidError, NotFoundError, RefusedError) as error:
        return {"error": f"Error: {error}"}
