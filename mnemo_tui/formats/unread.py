"""Reads JSON objects and rows so that whatever an importer did not ask for is reported.

Words that are left behind are a problem, and the import fails. Identifiers, scores and the like
are only listed.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from mnemo_tui.core.text.tokens import count_cjk
from mnemo_tui.formats.fields import Fields, plain_key, quoted
from mnemo_tui.formats.records import (
    Entry,
    Problem,
    Record,
    Unread,
    read_each,
    read_lines,
)
from mnemo_tui.formats.source import ImportSource

Read = Callable[[Fields], Iterable[Record]]

_FEWEST_WORDS = 3
_FEWEST_CJK = 5
_WORD = re.compile(r"(?<!\S)[^\w\s]{0,3}[^\W\d_]")


def read_objects(
    source: ImportSource,
    items: Iterable[tuple[str, Any]],
    read: Read,
    not_kept: Collection[str] = (),
) -> Iterator[Entry]:
    """Read each object into entries, and report its unread fields.

    `not_kept` names the fields that are known to hold no memory, whatever they look like.
    """
    return read_each(items, lambda value: read_object(source.fields(value), read, not_kept))


def read_object_lines(
    source: ImportSource, read: Read, not_kept: Collection[str] = ()
) -> Iterator[Entry]:
    return read_lines(source, lambda value: read_object(source.fields(value), read, not_kept))


def read_object(fields: Fields, read: Read, not_kept: Collection[str] = ()) -> Iterator[Record]:
    yield from read(fields)
    yield from _rest(fields, _holds_words, not_kept)


def rest_of_document(document: Fields, not_kept: Collection[str] = ()) -> Iterator[Entry]:
    """Report the keys beside a document's memories. Any list there may be more of them."""
    records = _rest(document, lambda each: isinstance(each, list) or _holds_words(each), not_kept)
    return (Entry("the top level", each) for each in records)


def names(fields: Fields, within: str) -> list[Record]:
    """List the unread fields of an inner object."""
    return [Unread(f"{within}.{name}") for name in fields.unread()]


def _rest(
    fields: Fields, matters: Callable[[Any], bool], not_kept: Collection[str]
) -> Iterator[Record]:
    for name, value in fields.unread().items():
        if matters(value) and plain_key(name) not in map(plain_key, not_kept):
            yield Problem(
                f"{quoted(name)} was not imported: mnemo reads no field of that name here"
            )
        else:
            yield Unread(name)


def _holds_words(value: object) -> bool:
    waiting = [value]
    while waiting:
        match each := waiting.pop():
            case str() if (
                len(_WORD.findall(each)) >= _FEWEST_WORDS or count_cjk(each) >= _FEWEST_CJK
            ):
                return True
            case list():
                waiting += each
            case dict():
                waiting += each.values()
    return False
