"""Several memories as one TOML document, for editing by hand."""

import re
import tomllib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

import tomli_w

from mnemo_tui.core.display import one_line, printable
from mnemo_tui.core.errors import InvalidError, MnemoError
from mnemo_tui.core.model.choices import Category, Privacy, Status
from mnemo_tui.core.model.limits import tidy_paths, tidy_tags
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.formats.fields import Fields

_TABLE = "memory"
_GUIDE = f"""\
# Change any entry. Delete one to archive it. To add one, write [[{_TABLE}]]
# and a text, with no id. A key that you leave out keeps its value.
# Emptying the whole file cancels the edit.
# category: {", ".join(list(Category)[:5])},
#           {", ".join(list(Category)[5:])}
# privacy: {", ".join(Privacy)}
"""
_NOTE = re.compile(r"\A(?:#! .*\n)+")
_LINE_NUMBER = re.compile(r"(?<=\(at line )\d+")
_READERS: dict[str, Callable[[Fields], object]] = {
    "text": lambda fields: fields.required("text").strip(),
    "category": lambda fields: fields.choice(Category, "category"),
    "scope": lambda fields: fields.required("scope").strip(),
    "status": lambda fields: fields.choice(Status, "status"),
    "privacy": lambda fields: fields.choice(Privacy, "privacy"),
    "tags": lambda fields: tidy_tags(fields.texts("tags")),
    "paths": lambda fields: tidy_paths(fields.texts("paths")),
    "importance": lambda fields: fields.number("importance", default=Memory.importance),
    "pinned": lambda fields: fields.flag("pinned"),
}


class Entry(NamedTuple):
    name: str
    """What to call it in a message."""
    memory_id: int | None
    values: Edits


def write(memories: Iterable[Memory]) -> str:
    return "\n".join([_GUIDE, *map(_table, memories)])


def read(text: str) -> list[Entry]:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidError(f"this is not valid TOML: {error}") from None
    tables = document.pop(_TABLE, [])
    if document or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        raise InvalidError(f"each entry must begin with a line [[{_TABLE}]]")
    return [_entry(number, table) for number, table in enumerate(tables, 1)]


def with_note(text: str, cause: str) -> str:
    """The document under a comment that says why it was not saved, in place of any earlier one."""
    body, lines = _NOTE.sub("", text), f"Not saved: {cause}".split("\n")
    shift = len(lines) - (text.count("\n") - body.count("\n"))
    note = "".join(f"#! {printable(line)}\n" for line in lines)
    return _LINE_NUMBER.sub(lambda found: str(int(found[0]) + shift), note) + body


def has_note(text: str) -> bool:
    return _NOTE.match(text) is not None


def _table(memory: Memory) -> str:
    values: dict[str, Any] = {name: getattr(memory, name) for name in ("id", *_READERS)}
    if memory.status is Status.ACTIVE:
        del values["status"]
    # One at a time, since tomli-w would fold a list of short tables into one long array.
    return f"[[{_TABLE}]]\n" + tomli_w.dumps(values, multiline_strings=True)


def _entry(number: int, table: dict[str, Any]) -> Entry:
    memory_id = table.pop("id", None)
    if memory_id is not None and type(memory_id) is not int:
        raise InvalidError(f"entry {number}: the id must stay the number that it was")
    name = f"memory {memory_id}" if memory_id is not None else f"entry {number} (new)"
    try:
        if unknown := table.keys() - _READERS.keys():
            known = ", ".join(_READERS)
            raise InvalidError(f"{one_line(min(unknown), 40)!r} is no key; use: {known}")
        wanted = {*table, "text"} if memory_id is None else table
        values = {key: read(Fields(table)) for key, read in _READERS.items() if key in wanted}
    except MnemoError as error:
        raise InvalidError(f"{name}: {error}") from None
    given = {key: value for key, value in values.items() if value is not None}
    return Entry(name, memory_id, cast(Edits, given))
