"""What the user typed in a session of Claude Code, Codex or Gemini CLI.

Answers and tool output are left out: they are not the user's word, and a web page may be in them.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.records import Entry, Prompt, numbered, read_each, read_lines
from mnemo_tui.formats.source import Source

_WRAPPER = re.compile(r"\s*<([a-z]{1,20}[-_][\w-]{1,40})(?: [^<>]{0,200})?>")
_PUT_THERE_BY_THE_CLIENT = (
    "# AGENTS.md instructions",
    "[Request interrupted",
    "--- Content from referenced files",
)


class Claude:
    def recognises(self, source: Source) -> bool:
        return any(
            each.inner("message").get("role")
            or (each.get("sessionId") and each.get("type") and not each.get("text", "content"))
            for each in source.sample
        )

    def read(self, source: Source) -> Iterator[Entry]:
        def prompts(value: object) -> Iterator[Prompt]:
            line = Fields(value)
            generated = any(map(line.get, ("isSidechain", "isMeta", "isCompactSummary")))
            if line.get("type") == "user" and not generated:
                session = line.text("sessionId") or source.path.stem
                yield from _prompts(line.inner("message").get("content"), line, session, _cwd(line))

        return read_lines(source, prompts)


class Codex:
    def recognises(self, source: Source) -> bool:
        kinds = ("session_meta", "response_item", "event_msg")
        return any(each.get("type") in kinds for each in source.sample)

    def read(self, source: Source) -> Iterator[Entry]:
        about = Fields({})

        def prompts(value: object) -> Iterator[Prompt]:
            nonlocal about
            line = Fields(value)
            payload = line.inner("payload")
            if line.get("type") == "session_meta":
                about = payload
            elif payload.get("role") == "user" or payload.get("type") == "user_message":
                session = about.text("id") or source.path.stem
                yield from _prompts(payload.get("content", "message"), line, session, _cwd(about))

        return read_lines(source, prompts)


class Gemini:
    def recognises(self, source: Source) -> bool:
        header = self._header(source)
        is_session = header.get("sessionId") and header.get("projectHash", "startTime", "messages")
        return bool(is_session) or any(each.get("type") == "gemini" for each in source.sample)

    def read(self, source: Source) -> Iterator[Entry]:
        header, folder = self._header(source), self._project_root(source.path)
        session = header.text("sessionId") or source.path.stem

        def prompts(value: object) -> Iterator[Prompt]:
            line = Fields(value)
            for message in (line, *map(Fields, line.inner("$set").items("messages"))):
                if message.get("type") == "user":
                    typed = message.get("displayContent", "content")
                    yield from _prompts(typed, message, session, folder)

        # Older versions wrote one JSON document instead of lines.
        if isinstance(source.document, dict):
            return read_each(numbered(header.items("messages"), "message"), prompts)
        return read_lines(source, prompts)

    def _header(self, source: Source) -> Fields:
        if isinstance(source.document, dict):
            return Fields(source.document)
        return next(iter(source.sample), Fields({}))

    def _project_root(self, transcript: Path) -> Path | None:
        marker = transcript.parent.parent / ".project_root"
        return Path(marker.read_text("utf-8", "replace").strip()) if marker.is_file() else None


def _cwd(fields: Fields) -> Path | None:
    folder = fields.text("cwd")
    return Path(folder) if folder else None


def _prompts(content: object, line: Fields, session: str, folder: Path | None) -> Iterator[Prompt]:
    """`content` is a string, or a list of parts of which only some are text."""
    for part in content if isinstance(content, list) else [content]:
        text = part.get("text") if isinstance(part, dict) else part
        if isinstance(text, str) and (typed := _typed(text)):
            yield Prompt(typed, session, line.time("timestamp"), folder)


def _typed(text: str) -> str:
    """Without what a client puts before a prompt, such as `<system-reminder>` and its content."""
    start = 0
    while opening := _WRAPPER.match(text, start):
        closing = f"</{opening[1]}>"
        end = text.find(closing, opening.end())
        if end < 0:
            break
        start = end + len(closing)
    rest = text[start:].strip()
    return "" if rest.startswith(_PUT_THERE_BY_THE_CLIENT) else rest
