"""Everything about one memory."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from textual.content import Content

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.health.findings import Finding, quoted
from mnemo_tui.core.model import decay
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.search.ranking import Hit
from mnemo_tui.core.times import age, ago
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries, related
from mnemo_tui.services.memories.labels import Labels
from mnemo_tui.services.memories.related import Related
from mnemo_tui.services.sessions import log
from mnemo_tui.services.sessions.log import Delivery
from mnemo_tui.tui.jobs import TYPING_PAUSE_SECONDS, coalesced
from mnemo_tui.tui.text import bar, dotted, fit, formatted, highlight, line, muted
from mnemo_tui.tui.widgets import labels, provenance
from mnemo_tui.tui.widgets.page import BLANK, Block, Hanging, Page, Section, bullet, fact

_GAUGE = 10
_SIGNAL_NAME = 14
_MOST_DELIVERIES = 5


@dataclass(frozen=True)
class _Surroundings:
    """What must be looked up about a memory."""

    outdated: str | None
    deliveries: Sequence[Delivery]
    related: Related
    successor: Memory | None
    recency: float
    findings: Sequence[Finding] = ()


def _surroundings(mnemo: Mnemo, memory: Memory) -> _Surroundings:
    return _Surroundings(
        outdated=Labels(mnemo).of(memory).outdated,
        deliveries=log.deliveries_of(mnemo, memory.id, _MOST_DELIVERIES + 1),
        related=related.of_memory(mnemo, memory),
        successor=queries.by_uuid(mnemo, memory.successor) if memory.successor else None,
        recency=decay.freshness(memory, mnemo.now(), mnemo.config.recall),
    )


def _findings(mnemo: Mnemo, memory: Memory) -> list[Finding]:
    from mnemo_tui.services.health import lint  # Slow to load, and the first rows do not need it.

    return lint.of_memory(mnemo, memory)


class Detail(Page):
    """The pane that shows one memory.

    The memory's own fields show at once. What must be looked up follows.
    """

    def __init__(self) -> None:
        super().__init__(id="detail")
        self._memory: Memory | None = None
        self._hit: Hit | None = None
        self._typed = self._typed_at_rest = ""
        self._around: _Surroundings | None = None

    def present(self, memory: Memory | None, typed: str = "", hit: Hit | None = None) -> None:
        is_same = bool(memory and self._memory and memory.id == self._memory.id)
        if not is_same:
            self._around = None
        if (memory, typed, hit) != (self._memory, self._typed, self._hit):
            self._memory, self._typed, self._hit = memory, typed, hit
            self.set_titles(f"#{memory.id}" if memory else "")
            self.show(self._blocks_of(memory) if memory else (), keep_place=is_same)
        self._look_up()

    def present_text(self, title: str, text: str) -> None:
        """Show something that is not a memory."""
        self._memory = None
        self.set_titles(title)
        self.show([formatted(text)])

    @coalesced
    async def _look_up(self) -> None:
        if self._typed != self._typed_at_rest:
            self._typed_at_rest = self._typed
            await asyncio.sleep(TYPING_PAUSE_SECONDS)
        if (memory := self._memory) is None or self._typed != self._typed_at_rest:
            return
        around = await self.services.call(_surroundings, memory)
        found = await self.services.call(_findings, memory) if memory is self._memory else []
        if memory is self._memory:
            self._around = replace(around, findings=found)
            self.show(self._blocks_of(memory), keep_place=True)

    def _blocks_of(self, memory: Memory) -> Iterator[Block]:
        around, now = self._around, self.app.mnemo.now()
        yield highlight(formatted(memory.text), self._typed)
        # Named up here too, since a short pane ends long before the Lint section.
        kinds = dict.fromkeys(
            labels.words(each.check) for each in (around.findings if around else ())
        )
        yield dotted(labels.headline(memory), *(line(f"! {kind}", "$warning") for kind in kinds))
        if self._hit:
            yield from _ranking(self._hit)
        if self.screen.has_class("-tall"):
            yield BLANK
        yield from provenance.source(memory, now)
        yield from provenance.anchors(memory)
        if around:
            yield from provenance.freshness(memory, around.outdated, now)
            yield fact("Use", _use(memory, around.deliveries, now))
            yield from _concerns(around, memory)
            yield from _deliveries(around.deliveries, now)
            yield from _facts(memory, now, around.recency)
            yield from _neighbourhood(around.related, memory)


def _ranking(hit: Hit) -> Iterator[Block]:
    yield Section(f"Why it ranks here · score {hit.score:.2f}")
    largest = max(map(abs, hit.signals.values()), default=0) or 1
    for name, share in sorted(hit.signals.items(), key=lambda each: -each[1]):
        drawn = bar(abs(share) / largest, _GAUGE, "$primary" if share > 0 else "$error")
        yield fit(muted(labels.words(name)), _SIGNAL_NAME) + drawn + f" {share:+.2f}"


def _use(memory: Memory, deliveries: Sequence[Delivery], now: datetime) -> Content:
    if memory.status is Status.PENDING_REVIEW:
        return line("held back from agents until you approve it")
    return dotted(
        f"last delivered {ago(deliveries[0].at, now)}"
        if deliveries
        else muted("not delivered lately"),
        f"recalled {counted(memory.access_count, 'time')}" if memory.access_count else None,
        f"{memory.helpful_count}× helpful" if memory.helpful_count else None,
    )


def _concerns(around: _Surroundings, memory: Memory) -> Iterator[Block]:
    if around.successor:
        yield from (Section("Replaced by"), labels.quoted(around.successor))
    if around.findings:
        yield Section("Lint")
    for each in around.findings:
        detail = line(f": {each.detail.replace(quoted(memory), 'this memory')}")
        yield bullet(line(labels.words(each.check), "$warning") + detail, "!", "$warning")


def _deliveries(deliveries: Sequence[Delivery], now: datetime) -> Iterator[Block]:
    if deliveries:
        yield Section("Delivered, most recently" if deliveries[_MOST_DELIVERIES:] else "Delivered")
    for each in deliveries[:_MOST_DELIVERIES]:
        occasion = line(each.moment) + line(f" {one_line(each.trigger, 60)}".rstrip(), "italic")
        reasons = (formatted(told.reason, "$muted") for told in each.memories)
        agent = line(each.agent, "$secondary") + line(f" {each.session[:8]}", "$muted")
        yield Hanging(muted(f"{age(each.at, now):>4} "), dotted(agent, occasion, *reasons))


def _facts(memory: Memory, now: datetime, recency: float) -> Iterator[Block]:
    yield Section("More")
    if memory.summary:
        yield fact("Summary", memory.summary)
    if memory.tags:
        yield fact("Tags", Content(" ").join(line(f"#{tag}", "$secondary") for tag in memory.tags))
    yield fact("Privacy", dotted(memory.privacy, muted(labels.PRIVACY_NOTES[memory.privacy])))
    if memory.expires_at:
        yield fact("Expires", labels.minute(memory.expires_at))
    weights = {"trust": memory.trust, "importance": memory.importance, "recency": recency}
    yield fact(
        "Weight",
        dotted(*(f"{name} {value:.2f}" for name, value in weights.items()), muted(memory.tier)),
    )
    yield fact("Created", labels.when(memory.created_at, now))
    if memory.updated_at != memory.created_at:
        yield fact("Reworded", labels.when(memory.updated_at, now))
    if memory.last_accessed_at:
        yield fact("Recalled", labels.when(memory.last_accessed_at, now))
    if memory.emotion.salience:
        yield fact(
            "Emotion",
            f"valence {memory.emotion.valence:+.1f}, arousal {memory.emotion.arousal:.1f}",
        )


def _neighbourhood(found: Related, memory: Memory) -> Iterator[Block]:
    if found.entities or found.relations or found.neighbours:
        yield Section("Relations")
    for entity in found.entities:
        yield bullet(line(entity.name, "bold") + " " + line(entity.kind, "$muted"))
    for each in found.relations:
        yield bullet(line(each.source) + line(f" {each.kind} → ", "$muted") + line(each.target))
    yield from map(labels.quoted, found.neighbours)
    if found.siblings:
        yield Section(f"Same event · {memory.period}")
        yield from map(labels.quoted, found.siblings)
