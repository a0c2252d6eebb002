"""What the user typed in a past session. Each agent's module knows its own lines.

Answers and tool output are left out: they are not the user's word, and a web page may be in them.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from mnemo_tui.core.sessions.typed import typed_text
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.records import Entry, Prompt, read_lines
from mnemo_tui.formats.source import ImportSource


def read_messages(
    source: ImportSource, prompts: Callable[[Fields], Iterator[Prompt]]
) -> Iterator[Entry]:
    return read_lines(source, lambda value: prompts(Fields(value)))


def cwd_of(fields: Fields) -> Path | None:
    folder = fields.text("cwd")
    return Path(folder) if folder else None


def typed_prompts(
    content: object, line: Fields, session: str, folder: Path | None
) -> Iterator[Prompt]:
    """Give the prompts that the user typed in one message.

    `content` is a string, or a list of parts of which only some are text.
    """
    for part in content if isinstance(content, list) else [content]:
        text = part.get("text") if isinstance(part, dict) else part
        if isinstance(text, str) and (typed := typed_text(text)):
            yield Prompt(typed, session, line.time("timestamp"), folder)
