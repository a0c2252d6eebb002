"""Stored text, made safe to show."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(text.split())
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def counted(count: int, singular: str = "memory", plural: str | None = None) -> str:
    """Spell a count with its noun: `1 memory`, `2 memories`, `3 files`."""
    plural = plural or (singular[:-1] + "ies" if singular.endswith("ry") else singular + "s")
    return f"{count:,} {singular if count == 1 else plural}"


def in_bytes(size: int) -> str:
    """Spell a size with its unit: `512 B`, `3.4 KiB`."""
    return f"{size} B" if size < 1024 else f"{size / 1024:,.1f} KiB"
