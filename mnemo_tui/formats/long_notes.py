"""Splits a note that is too long for one memory, where it hurts least."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.inference import infer_category
from mnemo_tui.core.model.limits import MAX_NAME, MAX_TEXT
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.formats import headings
from mnemo_tui.formats.fields import as_uuid
from mnemo_tui.formats.records import Note, Problem, Record

_PIECE = MAX_TEXT - 2 * MAX_NAME
"""Leaves room for the note's name, and for the fences around code that is cut."""

_BREAKS = tuple(
    map(re.compile, (r"\n(?=#{1,6} )", r"\n\n", r"\n(?=\S)", r"\n", r"[.!?] |[。！？]", r"\s"))
)
_FENCE = re.compile(r"^[ \t]*(`{3,20}|~{3,20})([^`\n]{0,40})$", re.MULTILINE)


def titled(note: Note, title: str) -> list[Record]:
    """Put the title before the note's text, or before each piece of a long one."""
    draft = note.draft
    whole = headings.under(title, draft.text)
    if len(whole) <= MAX_TEXT:
        return [replace(note, draft=replace(draft, text=whole))]
    try:
        # A secret that is cut in two might be recognised in neither piece.
        refuse_secrets(whole)
    except RefusedError as error:
        return [Problem(str(error))]
    if draft.category is None:
        # Guessed once, so that the pieces agree.
        draft = replace(draft, category=infer_category(whole[:MAX_TEXT]))
        note = replace(note, has_guessed_category=True)
    name = one_line(title, MAX_NAME)
    pieces: list[Record] = []
    for number, text in enumerate(_pieces(draft.text if len(title) <= MAX_NAME else whole)):
        origin = _of_piece(draft.origin, number)
        piece = replace(draft, text=headings.under(name, text), origin=origin)
        pieces.append(replace(note, draft=piece, wording=text))
    return pieces or [note]


def split(note: Note, name: str = "") -> list[Record]:
    """Leave a note that fits as it is. The pieces of a long one start with its name."""
    return [note] if len(note.draft.text) <= MAX_TEXT else titled(note, name)


def _of_piece(origin: Origin, number: int) -> Origin:
    if number == 0:
        return origin
    return replace(origin, id=None, uuid=origin.uuid and as_uuid(f"{origin.uuid} piece {number}"))


def _pieces(text: str) -> Iterator[str]:
    """Cut a long text into pieces.

    Code that is cut is closed in one piece and opened again in the next.
    """
    start, reopening = 0, ""
    while start < len(text):
        end = start + _length(text[start : start + _PIECE + 1])
        piece = reopening + text[start:end].strip("\n")
        fence = _open_fence(piece)
        start, reopening = end, f"{fence[0]}\n" if fence else ""
        if piece.strip():
            yield piece.strip() + (f"\n{fence[1]}" if fence else "")


def _length(ahead: str) -> int:
    """How much of the text to take: up to the best break that leaves no tiny piece."""
    if len(ahead) <= _PIECE:
        return len(ahead)
    for pattern in _BREAKS:
        if ends := [each.end() for each in pattern.finditer(ahead, _PIECE // 3, _PIECE)]:
            return ends[-1]
    return _PIECE


def _open_fence(text: str) -> re.Match[str] | None:
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            opening = None
    return opening
