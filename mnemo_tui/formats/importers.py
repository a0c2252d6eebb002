"""The formats that can be imported, and telling them apart."""

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.formats import (
    claude_memory,
    json_array,
    markdown,
    native,
    npm_mnemo,
    recallnest,
    server_memory,
    table,
    transcripts,
)
from mnemo_tui.formats.records import Importer
from mnemo_tui.formats.source import Source

# The first that recognises a file reads it, so the more particular come first.
IMPORTERS: dict[str, Importer] = {
    "npm-mnemo": npm_mnemo,
    "claude-memory": claude_memory,
    "md": markdown,
    "csv": table,
    "gemini": transcripts.Gemini(),
    "codex": transcripts.Codex(),
    "claude": transcripts.Claude(),
    "server-memory": server_memory,
    "recallnest": recallnest,
    "json": json_array,
    "jsonl": native,
}
_ALIASES = {"native": "jsonl", "markdown": "md", "tsv": "csv", "facts": "npm-mnemo"}


def detect(source: Source) -> str | None:
    return next((name for name, each in IMPORTERS.items() if each.recognises(source)), None)


def named(name: str) -> str:
    """The format that someone means by `name`."""
    spelling = name.strip().lower().replace("_", "-")
    spelling = _ALIASES.get(spelling, spelling)
    if spelling not in IMPORTERS:
        raise InvalidError(f"unknown format {name[:40]!r}; use one of: {', '.join(IMPORTERS)}")
    return spelling
