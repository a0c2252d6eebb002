"""The three-way merge by line, for protocol and skill text."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from mnemo_tui.core.filesync.lines import split_lines

_Settle = Callable[[list[str], list[str]], list[str]]


class _Hunk(NamedTuple):
    """One side's replacement for `base[start:end]`."""

    start: int
    end: int
    is_ours: bool
    lines: list[str]


def merge_cleanly(base: str, ours: str, theirs: str) -> str | None:
    """Merge two edits of a text, or give None if they changed the same lines in different ways."""
    merged = merge_preferring(base, ours, theirs)
    return merged if merged == _merge(base, ours, theirs, lambda _, other: other) else None


def merge_preferring(base: str, ours: str, theirs: str) -> str:
    """Merge two edits of a text. Where both sides changed the same lines, ours stand."""
    return _merge(base, ours, theirs, lambda own, _: own)


def merge_keeping_both(base: str, ours: str, theirs: str) -> str:
    return _merge(base, ours, theirs, _both)


def likeness(one: str, other: str) -> float:
    """The share of lines that two texts have in common."""
    return SequenceMatcher(str.isspace, split_lines(one), split_lines(other)).ratio()


def _merge(base: str, ours: str, theirs: str, settle: _Settle) -> str:
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    lines = split_lines(base)
    merged: list[str] = []
    done = 0
    for group in _overlapping(sorted([*_hunks(lines, ours, True), *_hunks(lines, theirs, False)])):
        start, end = group[0].start, max(hunk.end for hunk in group)
        old = lines[start:end]
        own = _applied(lines, start, end, [hunk for hunk in group if hunk.is_ours])
        other = _applied(lines, start, end, [hunk for hunk in group if not hunk.is_ours])
        merged += lines[done:start]
        if old in (own, other) or own == other:
            merged += other if own == old else own
        else:
            # Two insertions at one place overwrite nothing, so both stay.
            merged += settle(own, other) if old else _both(own, other)
        done = end
    return "".join(merged + lines[done:])


def _both(own: list[str], other: list[str]) -> list[str]:
    said = {line for line in own if line.strip()}
    return own + [line for line in other if line not in said]


def _hunks(base: Sequence[str], text: str, is_ours: bool) -> Iterator[_Hunk]:
    lines = split_lines(text)
    for kind, start, end, first, last in SequenceMatcher(None, base, lines).get_opcodes():
        if kind != "equal":
            yield _Hunk(start, end, is_ours, lines[first:last])


def _overlapping(hunks: Sequence[_Hunk]) -> list[list[_Hunk]]:
    groups: list[list[_Hunk]] = []
    reach = 0
    for hunk in hunks:
        if groups and (hunk.start < reach or hunk[:2] == groups[-1][-1][:2]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
        reach = max(reach, hunk.end)
    return groups


def _applied(base: Sequence[str], start: int, end: int, hunks: Sequence[_Hunk]) -> list[str]:
    lines: list[str] = []
    for hunk in hunks:
        lines += [*base[start : hunk.start], *hunk.lines]
        start = hunk.end
    return [*lines, *base[start:end]]
