"""What an agent is told when a session starts, within a budget."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from mnemo_tui.agents import catalog
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.sessions.context_block import Budget
from mnemo_tui.core.sessions.delivery import IN_BRIEF, Occasion, Offer
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import arrivals
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.labels import Labels
from mnemo_tui.services.sessions import deliveries, handover
from mnemo_tui.services.sessions.brief_layout import (
    FOR_TASK,
    OUTDATED,
    PINNED,
    STANDING,
    Page,
    Section,
)
from mnemo_tui.services.sessions.loaded import Loaded

_HITS_FOR_TASK = 5
_LATEST = 5
_FIRST_PAGE = 100
_LOADED_AT_ONCE = 10


@dataclass(frozen=True)
class Brief:
    """The text that a session starts with, and what went into it."""

    text: str
    size: int
    budget: int
    memory_ids: tuple[int, ...]
    sections: dict[int, str]
    """The title under which each memory stands, by its id."""
    earlier_work: tuple[str, ...]
    """The names of the notes and checkpoints that it starts with."""
    continues: str | None
    """The session that left the first of them."""
    cut: int
    """How many memories did not fit."""
    cut_by_section: dict[str, int]
    in_files: int
    """How many were passed over because the agent loads them from a file."""
    empty: bool


def compose(mnemo: Mnemo, *, task: str | None = None, agent: str | None = None) -> Brief:
    """Compose the brief.

    With `agent`, leave out what that agent loads from its instruction files.
    """
    reader = catalog.named(agent) if agent else None
    config = mnemo.config
    budget = Budget(config.hooks.brief_chars, reader.context_bytes if reader else None)
    recallable = access.recallable(mnemo, include_private=False)
    arrivals.anchor_if_any(mnemo)
    totals = _totals(mnemo, recallable)
    cues = deliveries.irrelevant_cues(mnemo)
    unwelcome = {memory_id for memory_id in cues if IN_BRIEF in cues[memory_id]}
    loaded, labels = Loaded(mnemo, reader), Labels(mnemo)
    page = Page(budget, mnemo.now(), totals, loaded, labels, config.recall.narrative, unwelcome)

    opening = handover.opening(mnemo)
    earlier_work = page.add_opening(opening)
    if notice := projects.notice(mnemo):
        page.add_notice(notice)
    if task and task.strip() and totals:
        page.fill({FOR_TASK: _closest(mnemo, task)}, share=0.6)
    # Pins come first, but leave the other sections a little before they take what remains.
    page.fill({PINNED: _pinned(mnemo, recallable)}, share=0.8)
    page.fill(_section_candidates(mnemo, recallable))
    page.fill({PINNED: _pinned(mnemo, recallable)})

    page.fill({OUTDATED: iter(list(page.outdated.values()))})
    text, cut = page.render(), page.cut()
    return Brief(
        text=text,
        size=len(text),
        budget=budget.share(1),
        memory_ids=tuple(each.id for each in page.shown),
        sections=page.sections,
        earlier_work=tuple(earlier_work),
        continues=next((each.session for each in opening.here), None),
        cut=sum(cut.values()),
        cut_by_section={section.title: count for section, count in cut.items()},
        in_files=len(page.in_files),
        empty=not totals and not opening.here,
    )


def record(mnemo: Mnemo, brief: Brief, moment: Occasion, subagent: str = "") -> None:
    """Log that `mnemo.session` was given this brief."""
    offers = [Offer(memory_id, title.lower()) for memory_id, title in brief.sections.items()]
    cuts = [f"cut: {count:,} of {title.lower()}" for title, count in brief.cut_by_section.items()]
    extras = [*brief.earlier_work, *cuts]
    deliveries.record(
        mnemo, moment, brief.text, offers, extras=extras, cut=brief.cut, subagent=subagent
    )


def _closest(mnemo: Mnemo, task: str) -> Iterator[Memory]:
    from mnemo_tui.services.search import explicit

    hits = explicit.search(
        mnemo, task, limit=_HITS_FOR_TASK, include_private=False, count_use=False
    )
    return (hit.memory for hit in hits)


def _totals(mnemo: Mnemo, selection: Selection) -> dict[Section, int]:
    """Count the memories of each section that has any."""
    return {
        section: count
        for section in STANDING
        if (count := queries.count(mnemo, replace(selection, categories=section.categories)))
    }


def _pinned(mnemo: Mnemo, selection: Selection) -> Iterator[Memory]:
    # Naming the categories lets SQLite go straight to the pins in its index.
    pins = replace(selection, categories=tuple(Category), pinned=True)
    return _best_first(mnemo, pins, Order.IMPORTANCE)


def _section_candidates(mnemo: Mnemo, selection: Selection) -> dict[Section, Iterator[Memory]]:
    """Give each section's memories, the best first.

    The latest corrections and changes take turns with them, so that they are not crowded out.
    """
    corrections = queries.ids(mnemo, replace(selection, corrects=True), Order.UPDATED, _LATEST)
    news = queries.load(mnemo, corrections + queries.ids(mnemo, selection, Order.UPDATED, _LATEST))

    def offers(section: Section) -> Iterator[Memory]:
        own = replace(selection, categories=section.categories, pinned=False)
        best = _best_first(mnemo, own, Order.UPDATED if section.newest_first else Order.IMPORTANCE)
        for memory in news:
            if memory.category in section.categories and not memory.pinned:
                yield memory
                yield from islice(best, 1)
        yield from best

    return {section: offers(section) for section in STANDING}


def _best_first(mnemo: Mnemo, selection: Selection, order: Order) -> Iterator[Memory]:
    """Yield the selected memories in order, a page at a time.

    The brief rarely gets beyond the first page.
    """
    done, limit = 0, _FIRST_PAGE
    while ids := queries.ids(mnemo, selection, order, limit)[done:]:
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            yield from queries.load(mnemo, ids[start : start + _LOADED_AT_ONCE])
        done, limit = limit, limit * 4
