"""Other tools' memory on this machine."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mnemo_tui.agents import catalog
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.formats import markdown
from mnemo_tui.formats.source import Source
from mnemo_tui.services.context import Mnemo

_SERVER_MEMORY = "node_modules/@modelcontextprotocol/server-memory/dist/memory.json*"
_NPM_FOLDERS = (".npm/_npx/*", "AppData/Local/npm-cache/_npx/*", ".nvm/versions/node/*/lib")
_PROJECT_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".cursorrules", ".cursor/rules/*.mdc")
# For each agent, the folder of its transcripts and their names in it.
_TRANSCRIPTS = {
    "claude": ("projects", "*/*.jsonl"),
    "codex": ("sessions", "**/rollout-*.jsonl"),
    "gemini": ("tmp", "*/chats/session-*"),
}


@dataclass(frozen=True)
class Found:
    path: Path
    format: str
    description: str


def discover(mnemo: Mnemo) -> list[Found]:
    """Looks only where each tool keeps its files by default."""
    return [*_stores(Path.home()), *_instructions(mnemo), *_transcripts()]


def _stores(home: Path) -> Iterator[Found]:
    if (facts := home / ".mnemo" / "facts.db").is_file():
        yield Found(facts, "npm-mnemo", "facts of the npm package mnemo")
    graphs = [path for each in _NPM_FOLDERS for path in home.glob(f"{each}/{_SERVER_MEMORY}")]
    for path in (*graphs, Path(os.environ.get("MEMORY_FILE_PATH", ""))):
        if path.is_file():
            yield Found(path, "server-memory", "the knowledge graph of server-memory")
    notes = catalog.named("claude").folder.glob("projects/*/memory/*.md")
    for folder in sorted({path.parent for path in notes}):
        yield Found(folder, "claude-memory", "Claude Code's auto memory")


def _instructions(mnemo: Mnemo) -> Iterator[Found]:
    paths = catalog.user_instruction_files()
    if mnemo.checkout:
        paths += (path for each in _PROJECT_FILES for path in mnemo.checkout.root.glob(each))
    for path in {os.path.realpath(each): each for each in paths}.values():
        if _is_handwritten(path):
            yield Found(path, "md", "hand-written instructions")


def _is_handwritten(path: Path) -> bool:
    """A file that holds nothing but mnemo's block has nothing to import."""
    try:
        return path.is_file() and any(markdown.read(Source(path)))
    except (MnemoError, OSError):
        return False


def _transcripts() -> Iterator[Found]:
    for name, (folder, pattern) in _TRANSCRIPTS.items():
        agent = catalog.named(name)
        if any((agent.folder / folder).glob(pattern)):
            yield Found(agent.folder / folder, name, f"past sessions of {agent.title}")
