"""What each agent loads here: its files, its skills and our brief."""

from dataclasses import dataclass
from pathlib import Path

from mnemo_tui.agents import catalog, loadout
from mnemo_tui.agents.at_imports import text_of
from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.loadout import Instruction as Instruction
from mnemo_tui.agents.loadout import Kind as Kind
from mnemo_tui.agents.loadout import Loads as Loads
from mnemo_tui.core.text.tokens import fold
from mnemo_tui.files.paths import path_from
from mnemo_tui.services import install
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import brief, log


@dataclass(frozen=True)
class Loadout:
    agent: str
    title: str
    present: bool
    size_at_start: int
    instructions: list[Instruction]


@dataclass(frozen=True)
class Match:
    instruction: Instruction
    line: int
    text: str


def loadouts(mnemo: Mnemo, agent: str | None = None) -> list[Loadout]:
    """List what one agent loads here, or what each does."""
    return [_loadout(mnemo, each) for each in ([catalog.named(agent)] if agent else agents())]


def agents() -> list[Agent]:
    """List the agents, those on this machine first."""
    return sorted(catalog.AGENTS, key=lambda each: not each.is_present)


def text(mnemo: Mnemo, agent: str, instruction: Instruction) -> str:
    if instruction.path is None:
        return brief.compose(mnemo, agent=agent).text
    return text_of(instruction.path)


def search(mnemo: Mnemo, among: Loadout, words: str) -> list[Match]:
    """The lines that hold every word, in the order of loading."""
    wanted = fold(words).split()
    return [
        Match(instruction, number, line)
        for instruction in among.instructions
        for number, line in enumerate(text(mnemo, among.agent, instruction).split("\n"), 1)
        if all(word in fold(line) for word in wanted)
    ]


def name_of(instruction: Instruction, cwd: Path) -> str:
    return path_from(cwd, instruction.path) if instruction.path else "mnemo's brief"


def standing(instruction: Instruction, cwd: Path) -> str:
    """When it loads or why it does not, in a few words. A file that simply loads needs none."""
    if instruction.hidden_by:
        return f"hidden by {path_from(cwd, instruction.hidden_by)}"
    if instruction.loads is Loads.CUT:
        lost = instruction.size - instruction.size_at_start
        return f"the last {lost:,} bytes are cut: {instruction.condition}"
    return instruction.condition


def _loadout(mnemo: Mnemo, agent: Agent) -> Loadout:
    found = loadout.files_of(agent, mnemo.cwd)
    if mnemo.paths.database.exists():
        found.append(_brief(mnemo, agent))
    size = sum(each.size_at_start for each in found)
    return Loadout(agent.name, agent.title, agent.is_present, size, found)


def _brief(mnemo: Mnemo, agent: Agent) -> Instruction:
    size = len(brief.compose(mnemo, agent=agent.name).text.encode())
    told = Instruction(
        kind=Kind.BRIEF, path=None, size=size, size_at_start=size, limit=agent.context_bytes
    )
    # An agent that a project's plugin connects is known by its sessions alone.
    connected = [each.name for each in install.states(mnemo) if each.is_connected]
    if agent.name not in connected and not log.recent(mnemo, agent=agent.name, limit=1):
        return told.skipped("once `mnemo install` has connected it")
    return told
