"""The rows of the Agents view, and the page that each one shows. These call services."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from textual.content import Content

from mnemo_tui.core.display import counted
from mnemo_tui.core.filesync.link import PROTOCOL
from mnemo_tui.files.paths import short_path
from mnemo_tui.services import install
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import skills
from mnemo_tui.services.install import AgentState
from mnemo_tui.services.sessions import auto_recall, brief
from mnemo_tui.tui.text import dotted, fit, gauge, line, literal, muted, spread
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import Block, Hanging, Section, fact, problem
from mnemo_tui.tui.widgets.rows import GAP, Heading, heading


class Preview(Enum):
    START = "At the start of a session"
    PROMPT = "For a prompt"


@dataclass(frozen=True)
class OwnText:
    """The protocol text or a skill."""

    name: str
    is_edited: bool


Item = AgentState | Preview | OwnText


def items(mnemo: Mnemo) -> list[Item | Heading]:
    names = (PROTOCOL, *skills.available(mnemo))
    return [
        heading("Agents"),
        *install.states(mnemo),
        GAP,
        heading("What an agent gets"),
        *Preview,
        GAP,
        heading("Protocol and skills"),
        *(OwnText(name, skills.is_edited(mnemo, name)) for name in names),
    ]


def row(item: Item, width: int) -> Content:
    if isinstance(item, Preview):
        return line(item.value)
    if isinstance(item, OwnText):
        return spread(line(item.name), muted("edited" if item.is_edited else ""), width)
    return spread(line(item.title, "" if item.present else "$muted"), _standing(item), width)


def page(mnemo: Mnemo, item: Item, prompt: str, agent: str | None) -> list[Block]:
    if isinstance(item, AgentState):
        return list(_of_agent(mnemo, item))
    if isinstance(item, OwnText):
        return [literal(skills.text(mnemo, item.name))]
    return list(
        _at_start(mnemo, agent) if item is Preview.START else _for_prompt(mnemo, prompt, agent)
    )


def _standing(state: AgentState) -> Content:
    if state.problems:
        return line("✗ needs attention", "$error")
    if state.upgrade:
        return line("✓ due an update", "$warning")
    if state.installed:
        return line("✓ connected", "$success")
    if state.has_plugin:
        return line("✓ by its plugin", "$success")
    return line("not connected", "$warning") if state.present else muted("not found")


def _of_agent(mnemo: Mnemo, state: AgentState) -> Iterator[Block]:
    yield dotted(line(state.title, "bold"), _standing(state))
    yield from map(problem, state.problems)
    if state.upgrade:
        yield line(state.upgrade, "$warning")
    yield Section("Its files" if state.installed else "Connecting it writes")
    for step in install.plan_install(mnemo, [state.name]).steps:
        yield Hanging(fit(muted(step.kind), 8), literal(short_path(step.path)))


def _at_start(mnemo: Mnemo, agent: str | None) -> Iterator[Block]:
    told = brief.compose(mnemo, agent=agent)
    yield _size(told.size, told.budget, len(told.memory_ids))
    cuts = ", ".join(
        f"{labels.words(name)} {count:,}" for name, count in told.cut_by_section.items()
    )
    yield fact(
        "Cut",
        line(f"{counted(told.cut)} did not fit: {cuts}", "$warning") if told.cut else "nothing",
    )
    yield from _verbatim(told.text, told.in_files)


def _for_prompt(mnemo: Mnemo, prompt: str, agent: str | None) -> Iterator[Block]:
    if not prompt.strip():
        yield muted("Type a prompt above to see what would be added to it.")
        return
    recall = auto_recall.preview(mnemo, prompt, agent)
    yield _size(len(recall.text), mnemo.config.hooks.recall_chars, len(recall.memories))
    yield fact(
        "Cut",
        line(f"{counted(len(recall.cut))} did not fit", "$warning") if recall.cut else "nothing",
    )
    yield from map(labels.quoted, recall.cut)
    yield from _verbatim(recall.text, recall.in_files)


def _size(size: int, budget: int, memories: int) -> Block:
    used = gauge(size / budget, 10, "$primary") + f" {size:,} of {budget:,} characters"
    return fact("Size", dotted(used, counted(memories)))


def _verbatim(text: str, in_files: int) -> Iterator[Block]:
    if in_files:
        yield fact("Left out", f"{counted(in_files)} that its instruction files hold")
    yield Section("Word for word")
    yield literal(text) if text else muted("Nothing.")
