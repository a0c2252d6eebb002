"""The formats that can be imported, and telling them apart."""

from collections.abc import Iterator

from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.catalog import AGENTS
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.formats import (
    claude_mem,
    claude_memory,
    engram,
    json_array,
    markdown,
    mem0,
    native,
    npm_mnemo,
    recallnest,
    server_memory,
    table,
)
from mnemo_tui.formats.records import Entry, Importer
from mnemo_tui.formats.source import ImportSource


class _Transcripts:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def recognises(self, source: ImportSource) -> bool:
        return self._agent.is_transcript(source)

    def read(self, source: ImportSource) -> Iterator[Entry]:
        return self._agent.read_transcript(source)


TRANSCRIPTS = {each.name: _Transcripts(each) for each in reversed(AGENTS) if each.transcripts}
AUTO_MEMORY = "claude-memory"
FOLLOWABLE = ("md", AUTO_MEMORY)

# The first that recognises a file reads it, so the more particular come first.
IMPORTERS: dict[str, Importer] = {
    "engram": engram,
    "claude-mem": claude_mem,
    "mem0": mem0,
    "npm-mnemo": npm_mnemo,
    AUTO_MEMORY: claude_memory,
    "md": markdown,
    "csv": table,
    **TRANSCRIPTS,
    "server-memory": server_memory,
    "recallnest": recallnest,
    "json": json_array,
    "jsonl": native,
}
_ALIASES = {"native": "jsonl", "markdown": "md", "tsv": "csv", "facts": "npm-mnemo"}


def detect(source: ImportSource) -> str | None:
    return next((name for name, each in IMPORTERS.items() if each.recognises(source)), None)


def named(name: str) -> str:
    """The format that someone means by `name`."""
    spelling = name.strip().lower().replace("_", "-")
    spelling = _ALIASES.get(spelling, spelling)
    if spelling not in IMPORTERS:
        raise InvalidError(f"unknown format {name[:40]!r}; use one of: {', '.join(IMPORTERS)}")
    return spelling
