"""Keeping what a prompt or a tool call adds within a budget, and free of what the agent has."""

from collections.abc import Mapping

from mnemo_tui.agents import catalog
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.sessions import context_block
from mnemo_tui.core.sessions.context_block import Budget
from mnemo_tui.core.sessions.delivery import Notices, Occasion, Offer, Recall
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories.labels import Labels
from mnemo_tui.services.sessions import deliveries
from mnemo_tui.services.sessions.loaded import Loaded

_LONGEST_SHARE = 0.8


def deliver(
    mnemo: Mnemo,
    moment: Occasion,
    offers: Mapping[Memory, Offer],
    agent: str | None,
    *,
    notices: Notices,
    most: int | None = None,
    trigger: str = "",
    subagent: str = "",
) -> Recall:
    """Write out the offers that are news and fit, in their order, and log that they were given."""
    reader = catalog.named(agent) if agent else None
    budget = Budget(mnemo.config.hooks.recall_chars, reader.context_bytes if reader else None)
    labels = Labels(mnemo)
    offers = _arranged(offers, labels)
    # What the agent has is dropped, not made up for: the next best are no more relevant for it.
    told = deliveries.told(mnemo, moment, subagent)
    welcome = deliveries.welcome(mnemo, offers.values())
    news = [each for each, offer in offers.items() if each.id not in told and offer in welcome]
    loaded = Loaded(mnemo, reader)
    unseen = [memory for memory in news if not loaded.holds(memory)]
    lines, chosen = [line for each in notices.values() for line in each], []
    for memory in unseen[:most]:
        line = context_block.entry(
            memory, labels.of(memory), mnemo.now(), budget.share(_LONGEST_SHARE)
        )
        if budget.admits(context_block.frame([*lines, line])):
            lines.append(line)
            chosen.append(memory)
    text = context_block.frame(lines) if lines else ""
    logged = [offers[each]._replace(is_cut=each not in chosen) for each in unseen]
    deliveries.record(
        mnemo, moment, text, logged, trigger=trigger, extras=list(notices), subagent=subagent
    )
    return Recall(
        text=text,
        memories=tuple(chosen),
        cut=tuple(memory for memory in unseen if memory not in chosen),
        in_files=len(news) - len(unseen),
    )


def _arranged(offers: Mapping[Memory, Offer], labels: Labels) -> dict[Memory, Offer]:
    """Put the fresh and the near first. A memory that a newer one contradicts brings that along."""
    together = dict(offers)
    for memory, offer in offers.items():
        if newer := labels.newer_rival(memory):
            together.setdefault(newer, Offer(newer.id, f"overrules #{memory.id}", offer.cue))
    order = sorted(
        together, key=lambda each: (bool(labels.of(each).outdated), labels.distance(each))
    )
    return {memory: together[memory] for memory in order}
