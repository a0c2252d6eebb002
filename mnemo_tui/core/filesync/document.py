"""A linked file, cut into the user's parts and ours. Put together again it is the same text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.filesync import bullets, guards
from mnemo_tui.core.filesync.bullets import Item, Section, Version
from mnemo_tui.core.filesync.left_out import Note
from mnemo_tui.core.filesync.lines import ending, fenced, split_lines, tidy_prose
from mnemo_tui.core.filesync.link import OriginalContent
from mnemo_tui.core.filesync.wording import fingerprint, is_repair
from mnemo_tui.core.text import at_signs

BEGIN = "<!-- mnemo:begin -->"
DIVIDER = "<!-- mnemo:memories (each bullet below is a memory: edit, add or remove them) -->"
END = "<!-- mnemo:end -->"

_MARKER = re.compile(r" {0,3}<!-- ?mnemo:(?:(begin|end) ?-->\s*$|(memories)\b)", re.IGNORECASE)
_GIT_MARKER = re.compile(r"(?:<{7}|>{7})(?:\s|$)")


@dataclass(frozen=True, kw_only=True)
class Document:
    """A linked file, cut into its parts. A skill is a document with nothing but `prose`."""

    before: str = ""
    begin: str = ""
    opening: str = ""
    prose: str = ""
    divider: str = ""
    sections: tuple[Section, ...] = ()
    closing: str = ""
    """With `opening`, mnemo's own comments at the two ends of the block."""
    end: str = ""
    after: str = ""
    newline: str = "\n"

    def render(self) -> str:
        return self.before + self.begin + self.inside + self.end + self.after

    @property
    def inside(self) -> str:
        return (
            self.opening + self.prose + self.divider + bullets.render(self.sections) + self.closing
        )

    @cached_property
    def text(self) -> str:
        """The protocol or skill text."""
        lines = split_lines(self.prose)
        return tidy_prose(
            "".join(each for each in lines if not (self.begin and guards.is_ours(each)))
        )

    @cached_property
    def note(self) -> Note:
        return Note.read(self.inside.replace("\r", "\n") if self.begin else "")

    @property
    def is_guarded(self) -> bool:
        """Whether the comments that keep formatters off still enclose all of the block."""
        return "prettier-ignore-start" in self.opening and "prettier-ignore-end" in self.closing

    @cached_property
    def bullets(self) -> tuple[Version, ...]:
        return tuple(
            Version(item.text, section.category)
            for section in self.sections
            for item in section.items
            if item.text is not None
        )

    @cached_property
    def bullet_lines(self) -> tuple[int, ...]:
        """The line of the file on which each bullet starts."""
        above = self.before + self.begin + self.opening + self.prose + self.divider
        line = 1 + len(split_lines(above))
        starts = []
        for section in self.sections:
            line += len(split_lines(section.heading))
            for item in section.items:
                starts += [line] if item.text is not None else []
                line += len(split_lines(item.raw))
        return tuple(starts)

    @property
    def remarks(self) -> list[str]:
        """Lines among the memories that are neither bullets nor category headings."""
        lines = (
            line
            for section in self.sections
            for line in (
                "" if section.category else section.heading,
                *(item.raw for item in section.items if item.text is None),
            )
        )
        return [line for line in lines if line.strip() and not guards.is_ours(line)]

    @property
    def handwritten(self) -> str:
        """The text outside the block, with blank lines in the block's place."""
        block = split_lines(self.begin + self.inside + self.end)
        return self.before + self.newline * len(block) + self.after

    def read_as(self, known: Iterable[str]) -> Self:
        """The same file, in which a bullet that only a formatter changed has its known text."""
        known, found = dict.fromkeys(known), {each.text for each in self.bullets}
        if not found - known.keys():
            return self
        missing = {fingerprint(text): text for text in reversed(known) if text not in found}
        if not missing:
            return self

        def read(bullet: Item) -> Item:
            text = bullet.text or ""
            meant = text if text in known else missing.get(fingerprint(text), text)
            return bullet if is_repair(text, meant) else Item(bullet.raw, meant)

        return replace(self, sections=bullets.with_each(self.sections, read))

    def mended(self) -> Self:
        """The block without live `@` imports, and without what a formatter did before its guards.

        Behind the guards a formatter's spelling stays, or the two would rewrite it in turns.
        """

        def mend(bullet: Item) -> Item:
            if not self.is_guarded and bullets.parse(split_lines(bullet.raw))[0].items != (bullet,):
                return bullets.respell(bullet, self.newline)
            return replace(bullet, raw=at_signs.quoted(bullet.raw))

        if self.is_guarded and "@" not in self.inside:
            return self
        return replace(self, sections=bullets.with_each(self.sections, mend))

    def guarded(self, note: Note) -> Self:
        """The block with mnemo's comments at its two ends, and nowhere else."""
        if not self.begin or (self.is_guarded and note == self.note):
            return self
        sections = tuple(
            replace(each, items=guards.removed_from(each.items)) for each in self.sections
        )
        return replace(
            self,
            opening=guards.OPENING.replace("\n", self.newline),
            prose="".join(each for each in split_lines(self.prose) if not guards.is_ours(each)),
            sections=sections,
            closing=guards.closing(note).replace("\n", self.newline),
        )

    def with_text(self, text: str) -> Self:
        if text == self.text:
            return self
        gap = "\n" if self.begin and text else ""
        return self._divided(replace(self, prose=(text + gap).replace("\n", self.newline)))

    def with_bullets(
        self, changes: Mapping[int, Version | None], additions: Sequence[Version] = ()
    ) -> Self:
        if not changes and not additions:
            return self
        sections = bullets.edit(self.sections, changes, additions, self.newline)
        return self._divided(replace(self, sections=sections))

    def _divided(self, edited: Self) -> Self:
        needs_one = self.begin and not self.divider
        return replace(edited, divider=DIVIDER + self.newline) if needs_one else edited


def parse_block(text: str, newline: str = "\n") -> Document | None:
    """Cut a text into a document's parts, or give None if it has no block.

    Markers in the user's code fences are only examples.
    """
    lines = split_lines(text)
    span = _block_span(lines)
    if span is None:
        return None
    begin, end = span
    first = begin + 1 + guards.leading(lines[begin + 1 : end])
    last = end - guards.leading(lines[first:end][::-1])
    inside = lines[first:last]
    prose_end, memories_start = _division(inside)
    return Document(
        before="".join(lines[:begin]),
        begin=lines[begin],
        opening="".join(lines[begin + 1 : first]),
        prose="".join(inside[:prose_end]),
        divider="".join(inside[prose_end:memories_start]),
        sections=bullets.parse(inside[memories_start:]),
        closing="".join(lines[last:end]),
        end=lines[end],
        after="".join(lines[end + 1 :]),
        newline=newline,
    )


def handwritten(text: str) -> str:
    """A file's text with blank lines in place of our block, if it has one."""
    linked = parse_block(text)
    return linked.handwritten if linked else text


def check_no_git_markers(text: str) -> None:
    lines = split_lines(text)
    examples = fenced(lines, max_indent=0)
    for place, line in enumerate(lines):
        if _GIT_MARKER.match(line) and place not in examples:
            raise InvalidError(f"line {place + 1} is a git conflict marker; settle that conflict")


def check_no_markers(text: str) -> None:
    if any(map(_marker, split_lines(text))):
        raise InvalidError("the protocol text cannot hold one of mnemo's markers; remove that line")


def found_in(text: str | None) -> OriginalContent:
    """How a file without a block ends."""
    if text is None:
        return OriginalContent.NOTHING
    return OriginalContent.UNENDED_TEXT if text and not ending(text) else OriginalContent.TEXT


def add_block(text: str, newline: str) -> Document:
    """An empty block after the text, and a blank line between them."""
    last_ending = ending(split_lines(text)[-1]) if text else ""
    gap = last_ending or (newline * 2 if text else "")
    return Document(
        before=text + gap,
        begin=BEGIN + newline,
        divider=DIVIDER + newline,
        end=END + newline,
        newline=newline,
    ).guarded(Note())


def remove_block(document: Document, found: OriginalContent, kept: str = "") -> str:
    """The reverse of `add_block`. `kept` stays in the block's place."""
    if kept:
        return document.before + kept + document.after
    lines = split_lines(document.before)
    if lines and lines[-1] == ending(lines[-1]) and found is not OriginalContent.NOTHING:
        lines.pop()
        if lines and found is OriginalContent.UNENDED_TEXT and not document.after:
            lines[-1] = lines[-1].rstrip("\r\n")
    return "".join(lines) + document.after


def _marker(line: str) -> str | None:
    found = _MARKER.match(line)
    return (found[1] or found[2]).lower() if found else None


def _outer_markers(lines: Sequence[str], start: int = 0) -> Iterable[int]:
    examples = fenced(lines[start:])
    return (
        place
        for place in range(start, len(lines))
        if _marker(lines[place]) and place - start not in examples
    )


def _block_span(lines: Sequence[str]) -> tuple[int, int] | None:
    begin = next(iter(_outer_markers(lines)), None)
    if begin is None:
        return None
    if _marker(lines[begin]) != "begin":
        raise InvalidError(f"line {begin + 1} has no {BEGIN} above it; put that marker back")
    # Fences count for nothing inside the block, where a memory may well leave one open.
    borders = (p for p in range(begin + 1, len(lines)) if _marker(lines[p]) in ("begin", "end"))
    end = next(borders, None)
    if end is None or _marker(lines[end]) != "end":
        raise InvalidError(f"the block on line {begin + 1} has no {END}; put that marker back")
    if extra := next(iter(_outer_markers(lines, end + 1)), None):
        raise InvalidError(f"line {extra + 1} is a mnemo marker after the block; keep one block")
    return begin, end


def _division(inside: Sequence[str]) -> tuple[int, int]:
    """Where the prose ends and where the memories start, even if the divider was removed."""
    for place, line in enumerate(inside):
        if _marker(line):
            return place, place + 1
    code = fenced(inside, max_indent=0)
    for place, line in enumerate(inside):
        if place not in code and (bullets.category_of(line) or bullets.is_bullet(line)):
            return place, place
    return len(inside), len(inside)
