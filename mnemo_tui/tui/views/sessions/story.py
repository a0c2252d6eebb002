"""One session as rows: its note, what it stored, and each delivery with its reasons."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from textual.content import Content

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.choices import UNRETIRED
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.sessions.delivery import Occasion
from mnemo_tui.core.times import local
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.sessions import log
from mnemo_tui.services.sessions.log import DeliveredMemory, Delivery, SessionReport
from mnemo_tui.tui.text import dotted, formatted_line, line, lookalikes, muted, spread
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.rows import GAP, Heading, heading

_BRIEFS = (Occasion.START, Occasion.COMPACTION, Occasion.SUBAGENT)


@dataclass(frozen=True)
class Remark:
    """A text that is cut to one row, and can be opened."""

    title: str
    text: str
    delivery: Delivery | None = None
    """If the text is what triggered one."""


@dataclass(frozen=True)
class Entry:
    memory: Memory
    lookalike: str = ""
    delivery: Delivery | None = None
    told: DeliveredMemory | None = None
    """Both are None for a memory that the session stored."""


Item = Remark | Entry


def items(mnemo: Mnemo, session: str) -> list[Item | Heading]:
    """Give the rows of a session's story.

    The deliveries come newest first, since the question is mostly about the last one.
    """
    report = log.report(mnemo, session)
    ids = {told.id for each in report.deliveries for told in each.memories}
    memories = {each.id: each for each in queries.load(mnemo, ids)}
    alike = lookalikes(each.text for each in memories.values())
    rows: list[Item | Heading] = list(_left_behind(report))
    if report.stored:
        rows += [GAP, heading("Stored"), *map(Entry, report.stored)]
    for delivery in reversed(report.deliveries):
        rows += [GAP, *_delivered(delivery, memories, alike)]
    return rows[1:] if rows[:1] == [GAP] else rows


def key(item: Item) -> Hashable:
    place = item.delivery.id if item.delivery else None
    return place, item.memory.id if isinstance(item, Entry) else item.title


def row(item: Item, width: int) -> Content:
    if isinstance(item, Entry):
        return _memory_row(item, width)
    text = formatted_line(item.text)
    if (delivery := item.delivery) is None:
        return muted(f"{item.title:<11}") + text
    lead = muted(f"{local(delivery.at):%H:%M} ") + line(f"{item.title} ", "bold $primary")
    cut = line(f"{delivery.cut:,} cut" if delivery.cut else "", "$warning")
    return spread(lead + text, dotted(cut, muted(counted(delivery.chars, "char"))), width)


def _left_behind(report: SessionReport) -> Iterator[Remark]:
    if note := report.note:
        parts = {
            "Task": note.task,
            "Then": note.latest,
            "Summary": note.summary,
            "Answer": note.answer,
            "Edited": ", ".join(note.files),
        }
        yield from (Remark(title, text) for title, text in parts.items() if text)
    for checkpoint in report.checkpoints[-1:]:
        yield Remark("Checkpoint", "\n".join(checkpoint.texts))


def _delivered(
    delivery: Delivery, memories: dict[int, Memory], alike: dict[str, str]
) -> Iterator[Item | Heading]:
    yield Remark(delivery.moment.capitalize(), delivery.trigger, delivery)
    yield from (Heading(line(f"   + {each}", "$muted")) for each in delivery.extras)
    for told in delivery.memories:
        if memory := memories.get(told.id):
            yield Entry(memory, alike.get(memory.text, ""), delivery, told)
            if delivery.moment not in _BRIEFS:
                yield Heading(formatted_line(told.reason, "$muted").pad_left(5))


def _memory_row(entry: Entry, width: int) -> Content:
    memory, told = entry.memory, entry.told
    is_spent = memory.status not in UNRETIRED or bool(told and (told.is_cut or told.is_irrelevant))
    notes = [labels.flags(memory)]
    if told is None:
        notes.append(line(memory.scope, "$muted"))
    elif told.is_irrelevant or told.is_cut:
        notes.append(line("not relevant here" if told.is_irrelevant else "cut", "$warning"))
    elif entry.delivery and entry.delivery.moment in _BRIEFS:
        notes.append(line(told.reason, "$muted").truncate(width // 4, ellipsis=True))
    right = Content(" ").join(filter(None, notes))
    room = width - right.cell_length - 5
    text = labels.summary(memory.text, room, entry.lookalike, "$muted" if is_spent else "")
    return spread("  " + labels.dot(memory) + text, right, width)
