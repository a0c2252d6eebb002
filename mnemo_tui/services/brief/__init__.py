"""What an agent is told when a session starts, within a budget."""

from collections.abc import Iterator
from dataclasses import dataclass

from mnemo_tui.agents import catalog
from mnemo_tui.agents.instructions import Loaded
from mnemo_tui.core.budget import Budget
from mnemo_tui.core.memory import Memory
from mnemo_tui.services import access, checkpoints
from mnemo_tui.services.brief import candidates
from mnemo_tui.services.brief.page import Page
from mnemo_tui.services.brief.sections import FOR_TASK, PINNED
from mnemo_tui.services.context import Mnemo

_HITS_FOR_TASK = 5


@dataclass(frozen=True)
class Brief:
    text: str
    size: int
    budget: int
    memory_ids: tuple[int, ...]
    cut: int
    """How many memories did not fit."""
    cut_by_section: dict[str, int]
    in_files: int
    """How many were passed over because the agent loads them from a file."""
    empty: bool


def compose(mnemo: Mnemo, *, task: str | None = None, agent: str | None = None) -> Brief:
    """With `agent`, leave out what that agent loads from its instruction files."""
    reader = catalog.named(agent) if agent else None
    config = mnemo.config
    budget = Budget(config.hooks.brief_chars, reader.context_bytes if reader else None)
    recallable = access.recallable(mnemo, unasked=True)
    totals = candidates.totals(mnemo, recallable)
    page = Page(budget, mnemo.now(), totals, Loaded(reader, mnemo.cwd), config.recall.narrative)

    if checkpoint := checkpoints.latest(mnemo):
        from mnemo_tui.services import private_quotes

        page.add_checkpoint(*private_quotes.hidden_in(mnemo, [checkpoint]))
    if task and task.strip() and totals:
        page.fill({FOR_TASK: _closest(mnemo, task)}, share=0.6)
    # Pins come first, but leave the other sections a little before they take what remains.
    page.fill({PINNED: candidates.pinned(mnemo, recallable)}, share=0.8)
    page.fill(candidates.standing(mnemo, recallable))
    page.fill({PINNED: candidates.pinned(mnemo, recallable)})

    text, cut = page.render(), page.cut()
    return Brief(
        text=text,
        size=len(text),
        budget=budget.share(1),
        memory_ids=tuple(each.id for each in page.shown),
        cut=sum(cut.values()),
        cut_by_section={section.title: count for section, count in cut.items()},
        in_files=len(page.in_files),
        empty=not totals and checkpoint is None,
    )


def _closest(mnemo: Mnemo, task: str) -> Iterator[Memory]:
    from mnemo_tui.services import search

    hits = search.search(mnemo, task, limit=_HITS_FOR_TASK, unasked=True, count_use=False)
    return (hit.memory for hit in hits)
