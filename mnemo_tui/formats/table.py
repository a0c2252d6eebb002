"""CSV and its relatives, as spreadsheets save them and as people type them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.formats import unread
from mnemo_tui.formats.fields import keeping_repeats, plain_key
from mnemo_tui.formats.memory_fields import TAG_NAMES, TEXT_NAMES, foreign_notes_from
from mnemo_tui.formats.records import Entry, Omission, Record, read_each
from mnemo_tui.formats.source import MAX_BYTES, ImportSource, check_decoded

MAX_ROW_LINES = 5000

# The first is in no file, so that a lone column may hold commas.
_DELIMITERS = "\x1f,;\t|"
_TAG_SEPARATORS = re.compile("[;|；、]")


class _Header(NamedTuple):
    place: int
    delimiter: str
    names: list[str]


def recognises(source: ImportSource) -> bool:
    if source.suffix in (".csv", ".tsv"):
        return True
    return source.is_untyped and not source.looks_like_json and bool(_header(source.first_lines))


def read(source: ImportSource) -> Iterator[Entry]:
    csv.field_size_limit(MAX_BYTES)
    lines = source.text.split("\n")
    header = _header(lines[:100])
    if header is None:
        raise InvalidError(
            "no column is headed `text`; add a header row such as: text,category,tags"
        )

    def note(cells: list[str] | None) -> Iterable[Record]:
        if cells is None:
            raise InvalidError('a quote is stray or never closed; write one inside a cell as ""')
        if not any(cells) or _names(cells) == header.names:
            return []
        return unread.read_object(source.fields(_named(cells, header)), foreign_notes_from)

    for number, line in enumerate(lines[: header.place], 1):
        if any(map(str.isalnum, line)):
            yield Entry(f"line {number}", Omission("it stands above the header"))
    yield from read_each(_rows(lines, header), note)


def _header(lines: Sequence[str]) -> _Header | None:
    """Find the first row that names a text column, preferring one with further columns."""
    candidates = (
        _Header(place, delimiter, _names(_row(lines, place, delimiter)[0] or []))
        for place in range(len(lines))
        for delimiter in _DELIMITERS
    )
    headers = (each for each in candidates if set(each.names) & set(TEXT_NAMES))
    return max(headers, key=lambda each: (len(each.names) > 1, -each.place), default=None)


def _names(cells: Sequence[str]) -> list[str]:
    return [plain_key(cell[:100]) for cell in cells]


def _rows(lines: Sequence[str], header: _Header) -> Iterator[tuple[str, list[str] | None]]:
    place = header.place
    while place < len(lines):
        cells, height = _row(lines, place, header.delimiter)
        yield f"line {place + 1}", cells
        place += height


def _row(lines: Sequence[str], start: int, delimiter: str) -> tuple[list[str] | None, int]:
    """A row's cells and its height. A bad quote costs one line, not the rest of the file."""
    ahead = (lines[each] + "\n" for each in range(start, min(start + MAX_ROW_LINES, len(lines))))
    reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [cell.strip().strip("\x1a\ufeff") for cell in next(reader)], reader.line_num
    except csv.Error:
        return None, 1


def _named(cells: list[str], header: _Header) -> dict[str, str]:
    check_decoded("".join(cells))
    width = max(place for place, name in enumerate(header.names, 1) if name)
    if any(cells[len(header.names) :]):
        raise InvalidError(
            f"it has {len(cells)} cells and the header has {width}; "
            f"put quotes around a text that holds {header.delimiter!r}"
        )
    return keeping_repeats(
        [
            (name or f"column {n}", _TAG_SEPARATORS.sub(",", cell) if name in TAG_NAMES else cell)
            for n, (name, cell) in enumerate(zip(header.names, cells, strict=False), 1)
        ]
    )
