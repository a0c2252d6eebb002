"""The tools that are rarely needed, and so not offered by default."""

from typing import Annotated, Any

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.progress import Progress
from mnemo_tui.core.reminders.prediction import RunOutcome
from mnemo_tui.mcp.replies import capped
from mnemo_tui.mcp.schemas import Ids
from mnemo_tui.mcp.tool import Effect, Toolset
from mnemo_tui.mcp.toolsets.core import ScopeToRead
from mnemo_tui.services.context import Mnemo

toolset = Toolset(
    "These mnemo tools look after the user's long-term memory. Use dream, pin_memory and "
    "calibrate_memory when the user asks, and show what would change first. data_checkup and "
    "explain_memory tell why memory is not behaving as expected."
)


@toolset.tool(Effect.READS)
def data_checkup(mnemo: Mnemo) -> dict[str, Any]:
    """Check the database, its indexes, the model, linked files and agents. Each fault comes with
    its remedy."""
    from mnemo_tui.services.maintenance import doctor

    checks = doctor.examine(mnemo)
    return {"ok": doctor.is_healthy(checks), "checks": checks}


@toolset.tool(Effect.WRITES)
def dream(
    mnemo: Mnemo,
    progress: Progress,
    scope: ScopeToRead = None,
    dry_run: Annotated[bool, "Only report what would change"] = False,
) -> object:
    """Tidy the memory: consolidate duplicates, move tiers, and archive what has decayed or
    expired. Nothing is erased, and `mnemo undo` takes it back."""
    from mnemo_tui.services.health import dream as dreaming

    return dreaming.run(mnemo, scope=scope, dry_run=dry_run, progress=progress)


@toolset.tool(Effect.WRITES)
def pin_memory(
    mnemo: Mnemo, memory_id: Ids, pinned: Annotated[bool, "False to unpin"] = True
) -> dict[str, Any]:
    """Pin a memory, so that it is in every brief and never decays."""
    from mnemo_tui.services.memories import editing

    return {"ids": [each.id for each in editing.pin(mnemo, memory_id, pinned)], "pinned": pinned}


@toolset.tool(Effect.READS)
def explain_memory(
    mnemo: Mnemo,
    query: Annotated[str, "Shows each signal's share in the score of each hit"] = "",
    memory_id: Annotated[int | None, "Shows its fields, history, decay and findings"] = None,
    limit: Annotated[int, "5 by default"] = 5,
    scope: ScopeToRead = None,
) -> dict[str, Any]:
    """Explain why a search ranks memories as it does, or where one memory came from and how it
    stands. This counts as no use and fires no reminder."""
    if not query and not memory_id:
        raise InvalidError("give a query, a memory_id or both")
    about_memory = _standing(mnemo, memory_id) if memory_id else {}
    return about_memory | (_ranking(mnemo, query, limit, scope) if query else {})


@toolset.tool(Effect.WRITES)
def calibrate_memory(
    mnemo: Mnemo, confirm: Annotated[bool, "True once the user has seen the differences"] = False
) -> dict[str, Any]:
    """Compare this project's memories with its manifests and its rules, skills and docs folders.
    Without confirm it only lists the differences."""
    from mnemo_tui.services.health import calibrate

    plan = calibrate.plan(mnemo)
    if confirm:
        calibrate.apply(mnemo, plan)
    return {"applied": confirm, **vars(plan)}


@toolset.tool(Effect.WRITES)
def auto_capture(
    mnemo: Mnemo, text: Annotated[str, "The user's own words, as they wrote them"]
) -> dict[str, Any]:
    """Pick out the preferences, corrections and decisions that a text states. They wait for the
    user's review before any agent sees them."""
    from mnemo_tui.services.capture import propose

    captured = propose.capture_text(mnemo, [text], session=mnemo.session)
    proposed = [
        {name: getattr(each, name) for name in ("id", "text", "category", "status")}
        for each in captured.proposed
    ]
    return {"captured": proposed, "already_known": captured.known}


@toolset.tool(Effect.WRITES)
def workflow_observe(
    mnemo: Mnemo,
    workflow_id: Annotated[str, "A short name, the same each time, such as release"],
    summary: Annotated[str, "What happened"],
    outcome: Annotated[RunOutcome, "success by default"] = RunOutcome.SUCCESS,
    scope: Annotated[str | None, "global, or project (the default)"] = None,
) -> object:
    """Record how one run of a workflow went. One that keeps going wrong becomes a suggested
    reminder."""
    from mnemo_tui.services import reminders

    return reminders.observe_workflow(mnemo, workflow_id, summary, outcome, scope=scope)


@toolset.tool(Effect.WRITES)
def export_graph(
    mnemo: Mnemo,
    scope: ScopeToRead = None,
    max_nodes: Annotated[int, "The most important are drawn; 200 by default"] = 200,
) -> dict[str, Any]:
    """Draw the memories and their links in one HTML file that works offline, for the user to open
    in a browser."""
    from mnemo_tui.services.graph import page

    return {"path": page.write(mnemo, scope=scope, limit=max_nodes)}


def _ranking(mnemo: Mnemo, query: str, limit: int, scope: str | None) -> dict[str, Any]:
    from mnemo_tui.services.search import explicit

    hits = explicit.search(mnemo, query, limit=capped(limit), scope=scope, count_use=False)
    results = [
        {
            "id": hit.memory.id,
            "text": hit.memory.statement,
            **hit.label.fields(),
            "score": round(hit.score, 4),
            "signals": {name: round(share, 4) for name, share in hit.signals.items()},
        }
        for hit in hits
    ]
    return {"results": results}


def _standing(mnemo: Mnemo, memory_id: int) -> dict[str, Any]:
    from mnemo_tui.core.model import decay
    from mnemo_tui.services.health import lint
    from mnemo_tui.services.memories import history, queries

    memory = queries.get(mnemo, memory_id)
    now, settings = mnemo.now(), mnemo.config.recall
    return {
        "memory": memory,
        # An earlier text may be one that the user rejected or made private.
        "history": [
            {"at": each.at, "author": each.author, "action": each.action}
            for each in history.of_memory(mnemo, memory_id)
        ],
        "freshness": round(decay.freshness(memory, now, settings), 3),
        "retention": round(decay.retention(memory, now, settings), 3),
        "findings": [
            {"check": each.check, "memory_ids": each.memory_ids}
            for each in lint.of_memory(mnemo, memory)
        ],
    }
