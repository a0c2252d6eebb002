"""Everything about one memory."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import datetime

from textual.content import Content

from mnemo_tui.core.display import counted
from mnemo_tui.core.health import findings
from mnemo_tui.core.model import decay
from mnemo_tui.core.model.memory import Memory, Status
from mnemo_tui.core.search.ranking import Hit
from mnemo_tui.core.times import ago
from mnemo_tui.services.health import lint
from mnemo_tui.services.memories import queries, related
from mnemo_tui.services.memories.related import Related
from mnemo_tui.tui.jobs import TYPING_PAUSE_SECONDS, coalesced
from mnemo_tui.tui.text import bar, dotted, fit, gauge, highlight, line, literal, muted
from mnemo_tui.tui.theme import score_style
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import BLANK, Block, Page, Section, bullet, fact

_GAUGE = 10
_SIGNAL_NAME = 14


class Detail(Page):
    """The memory's own fields show at once. What must be looked up follows."""

    def __init__(self) -> None:
        super().__init__(id="detail")
        self._memory: Memory | None = None
        self._hit: Hit | None = None
        self._typed = self._typed_at_rest = ""
        self._freshness: float | None = None
        self._findings: Sequence[findings.Finding] = ()
        self._related: Related | None = None
        self._successor: Memory | None = None

    def present(self, memory: Memory | None, typed: str = "", hit: Hit | None = None) -> None:
        is_same = bool(memory and self._memory and memory.id == self._memory.id)
        if not is_same:
            self._freshness, self._findings, self._related, self._successor = None, (), None, None
        if (memory, typed, hit) != (self._memory, self._typed, self._hit):
            self._memory, self._typed, self._hit = memory, typed, hit
            self.set_titles(f"#{memory.id}" if memory else "")
            self.show(self._blocks_of(memory) if memory else (), keep_place=is_same)
        self._look_up()

    @coalesced
    async def _look_up(self) -> None:
        if self._typed != self._typed_at_rest:
            self._typed_at_rest = self._typed
            await asyncio.sleep(TYPING_PAUSE_SECONDS)
        if (memory := self._memory) is None or self._typed != self._typed_at_rest:
            return
        settings = (await self.services.call(lambda mnemo: mnemo.config)).recall
        neighbourhood = await self.services.call(related.of_memory, memory)
        uuid = memory.successor
        successor = await self.services.call(queries.by_uuid, uuid) if uuid else None
        findings = (
            await self.services.call(lint.of_memory, memory) if memory is self._memory else []
        )
        if memory is self._memory:
            self._freshness = decay.freshness(memory, self.app.mnemo.now(), settings)
            self._related, self._findings, self._successor = neighbourhood, findings, successor
            self.show(self._blocks_of(memory), keep_place=True)

    def _blocks_of(self, memory: Memory) -> Iterator[Block]:
        yield highlight(literal(memory.text, "bold"), self._typed)
        # Named up here too, since a short pane ends long before the Lint section.
        kinds = dict.fromkeys(labels.words(each.check) for each in self._findings)
        yield dotted(labels.headline(memory), *(line(f"! {kind}", "$warning") for kind in kinds))
        if self._hit:
            yield from _ranking(self._hit)
        yield BLANK
        yield from _facts(memory, self.app.mnemo.now(), self._freshness)
        if self._successor:
            yield from (Section("Replaced by"), labels.quoted(self._successor))
        if self._findings:
            yield Section("Lint")
        for each in self._findings:
            yield bullet(
                line(labels.words(each.check), "$warning") + line(f": {each.detail}"),
                "!",
                "$warning",
            )
        if self._related:
            yield from _neighbourhood(self._related, memory)


def _ranking(hit: Hit) -> Iterator[Block]:
    yield Section(f"Why it ranks here · score {hit.score:.2f}")
    largest = max(map(abs, hit.signals.values()), default=0) or 1
    for name, share in sorted(hit.signals.items(), key=lambda each: -each[1]):
        drawn = bar(abs(share) / largest, _GAUGE, "$primary" if share > 0 else "$error")
        yield fit(muted(labels.words(name)), _SIGNAL_NAME) + drawn + f" {share:+.2f}"


def _facts(memory: Memory, now: datetime, freshness: float | None) -> Iterator[Block]:
    review = muted("reviewed") if memory.reviewed else line("not reviewed", "$warning")
    if memory.summary:
        yield fact("Summary", memory.summary)
    yield fact("Author", dotted(labels.author(memory.author), review))
    if memory.status is Status.PENDING_REVIEW:
        yield fact("Status", "held back from agents until you approve it")
    trust = gauge(memory.trust, _GAUGE, score_style(memory.trust + 0.3)) + f" {memory.trust:.2f}"
    yield fact(
        "Trust",
        dotted(trust, (memory.helpful_count and muted(f"{memory.helpful_count}× helpful")) or None),
    )
    importance = gauge(memory.importance, _GAUGE, "$primary") + f" {memory.importance:.2f}"
    yield fact("Importance", dotted(importance, muted(memory.tier)))
    yield fact(
        "Freshness",
        "" if freshness is None else gauge(freshness, _GAUGE, "$primary") + f" {freshness:.2f}",
    )
    yield fact("Created", labels.when(memory.created_at, now))
    if memory.updated_at != memory.created_at:
        yield fact("Reworded", labels.when(memory.updated_at, now))
    if memory.verified_at:
        yield fact("Verified", labels.when(memory.verified_at, now))
    last_use = muted(f"last {ago(used, now)}") if (used := memory.last_accessed_at) else None
    yield fact(
        "Recalled",
        dotted(counted(memory.access_count, "time") if memory.access_count else "never", last_use),
    )
    yield fact("Privacy", dotted(memory.privacy, muted(labels.PRIVACY_NOTES[memory.privacy])))
    if memory.expires_at:
        yield fact("Expires", labels.minute(memory.expires_at))
    if memory.tags:
        yield fact("Tags", Content(" ").join(line(f"#{tag}", "$secondary") for tag in memory.tags))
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
