"""Other tools' memory on this machine."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mnemo_tui.agents import catalog
from mnemo_tui.agents.base import Agent, folder_from
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.formats import markdown
from mnemo_tui.formats.records import Note
from mnemo_tui.formats.source import ImportSource
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.transfer.importers import AUTO_MEMORY

_SERVER_MEMORY = "node_modules/@modelcontextprotocol/server-memory/dist/memory.json*"
_NPM_FOLDERS = (".npm/_npx/*", "AppData/Local/npm-cache/_npx/*", ".nvm/versions/node/*/lib")
_DATABASES = {
    "engram": ("ENGRAM_DATA_DIR", "engram.db"),
    "claude-mem": ("CLAUDE_MEM_DATA_DIR", "claude-mem.db"),
    "mem0": ("MEM0_DIR", "history.db"),
}
"""By format: the variable that moves the tool's folder, and the file in it."""
_IN_A_PROJECT = (
    ("memory-bank", "md", "Cline's memory bank"),
    (".clinerules", "md", "Cline's rules"),
    (".serena/memories", "md", "Serena's memories"),
    (".github/copilot-instructions.md", "md", "Copilot's instructions"),
    (".github/instructions", "md", "Copilot's instructions for some paths"),
    (".engram/chunks", "engram", "what engram shares through this repository"),
)


@dataclass(frozen=True)
class Discovered:
    path: Path
    format: str
    description: str


def discover(mnemo: Mnemo) -> list[Discovered]:
    """Find what can be imported, looking only where each tool keeps its files by default."""
    return [*_stores(Path.home()), *_instructions(mnemo), *_in_project(mnemo), *_transcripts()]


def _stores(home: Path) -> Iterator[Discovered]:
    if (facts := home / ".mnemo" / "facts.db").is_file():
        yield Discovered(facts, "npm-mnemo", "facts of the npm package mnemo")
    for format, (variable, name) in _DATABASES.items():
        if (path := (folder_from(variable) or home / f".{format}") / name).is_file():
            yield Discovered(path, format, f"the database of {format}")
    graphs = [path for each in _NPM_FOLDERS for path in home.glob(f"{each}/{_SERVER_MEMORY}")]
    for path in (*graphs, Path(os.environ.get("MEMORY_FILE_PATH", ""))):
        if path.is_file():
            yield Discovered(path, "server-memory", "the knowledge graph of server-memory")
    for agent in catalog.AGENTS:
        notes = agent.folder.glob(agent.auto_memory) if agent.auto_memory else ()
        for folder in sorted({path.parent for path in notes}):
            yield Discovered(folder, AUTO_MEMORY, f"{agent.title}'s auto memory")


def _instructions(mnemo: Mnemo) -> Iterator[Discovered]:
    paths = catalog.user_instruction_files()
    if mnemo.checkout:
        names = (name for agent in catalog.AGENTS for name in _committed_instructions(agent))
        paths += (path for each in names for path in mnemo.checkout.root.glob(each))
    for path in {os.path.realpath(each): each for each in paths}.values():
        if _is_handwritten(path):
            yield Discovered(path, "md", "hand-written instructions")


def _in_project(mnemo: Mnemo) -> Iterator[Discovered]:
    root = mnemo.checkout.root if mnemo.checkout else mnemo.cwd
    rules = (
        (each.rules.partition("/*")[0], "md", f"{each.title}'s rules")
        for each in catalog.AGENTS
        if each.rules
    )
    for name, format, description in (*rules, *_IN_A_PROJECT):
        path = root / name
        if any(path.glob("*")) or _is_handwritten(path):
            yield Discovered(path, format, description)


def _committed_instructions(agent: Agent) -> list[str]:
    usual = (name for tier in agent.project_instructions for name in tier)
    shared = (name for name in usual if name not in agent.unshared_instructions)
    return [*shared, *agent.other_instructions]


def _is_handwritten(path: Path) -> bool:
    """Tell whether a file has something to import, which mnemo's block alone is not."""
    try:
        entries = markdown.read(ImportSource(path)) if path.is_file() else ()
        return any(isinstance(record, Note) for _, record in entries)
    except (MnemoError, OSError):
        return False


def _transcripts() -> Iterator[Discovered]:
    for agent in catalog.AGENTS:
        if agent.transcripts:
            folder, pattern = agent.transcripts
            if any((agent.folder / folder).glob(pattern)):
                yield Discovered(
                    agent.folder / folder, agent.name, f"past sessions of {agent.title}"
                )
