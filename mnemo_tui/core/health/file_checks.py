"""The rules in the hand-written part of an instruction file."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path

from mnemo_tui.core.display import one_line
from mnemo_tui.core.health.findings import Check, Finding, Passage, finding
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.core.text import sentences

# Codex stops reading a project's instructions here, and the other agents warn soon after.
_LOADED_BYTES = 32 * 1024
_BOLD_HEADING = re.compile(r"\*\*[^\n]*[^.!。！\n]\*\*")
_EMPHASIS = re.compile(r"\*\*|^\[[ xX]\] ")

Fault = tuple[int, str]
"""A line, and what is wrong there."""


def passages_of(path: Path, scope: str, markdown: str) -> Iterator[Passage]:
    """Each sentence of the paragraphs and bullets. Headings, lead-ins and code hold no rules."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(markdown)
    for opening, inline in pairwise(tokens):
        if opening.type != "paragraph_open" or inline.map is None:
            continue
        if opening.level == 0 and _BOLD_HEADING.fullmatch(inline.content):
            continue
        line = inline.map[0] + 1
        for sentence in sentences.split_wrapped(inline.content):
            text = one_line(_EMPHASIS.sub("", sentence))
            if text and not text.endswith((":", "：")) and not find_secret(text):
                yield Passage(path, line + sentence.startswith("\n"), scope, text)
            line += sentence.count("\n")


def check_secrets(path: Path, scope: str, markdown: str) -> Iterator[Finding]:
    """Find the lines that hold a secret, code included. The finding never repeats the line."""
    for number, line in enumerate(markdown.split("\n"), 1):
        if rule := find_secret(line):
            detail = f"{path}:{number} holds a secret ({rule}); remove it from the file"
            yield finding(Check.SECRET, [Passage(path, number, scope, f"line {number}")], detail)


def findings_at(
    check: Check, path: Path, scope: str, markdown: str, faults: Iterable[Fault]
) -> Iterator[Finding]:
    """One finding for each line with faults. A line with a secret is never quoted."""
    lines = markdown.split("\n")
    for number, group in groupby(sorted(faults, key=itemgetter(0)), itemgetter(0)):
        text = one_line(lines[number - 1])
        if not find_secret(text):
            detail = f"{path}:{number} " + ", and ".join(message for _, message in group)
            yield finding(check, [Passage(path, number, scope, text)], detail)


def check_size(path: Path, scope: str, size: int) -> Iterator[Finding]:
    if size > _LOADED_BYTES:
        detail = (
            f"{path} has {size / 1024:.1f} KiB, and an agent may load only the first "
            f"{_LOADED_BYTES // 1024}; shorten it"
        )
        yield finding(Check.OVERSIZED_FILE, [Passage(path, 1, scope, "")], detail)
