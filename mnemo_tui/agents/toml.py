"""Editing TOML in place, with the same three functions as `jsonc`."""

import tomllib
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from mnemo_tui.core.filesync.lines import split_lines


def parse(text: str) -> Any:
    """Parse TOML, or raise `tomllib.TOMLDecodeError`."""
    return tomllib.loads(text)


def put(text: str, keys: Sequence[str | int], value: Any) -> str:
    if isinstance(value, dict) and (appended := _appended(text, keys, value)):
        return appended
    table: Any = tomlkit.parse(text.replace("\r\n", "\n"))
    document = table
    for key in keys[:-1]:
        table = table.setdefault(key, tomlkit.table(is_super_table=True))
    if isinstance(value, dict) and isinstance(table, InlineTable):
        value = _inline(value)
    table[keys[-1]] = value
    return _laid_over(text, tomlkit.dumps(document))


def remove(text: str, keys: Sequence[str | int]) -> str:
    table: Any = tomlkit.parse(text.replace("\r\n", "\n"))
    document = table
    for key in keys[:-1]:
        table = table[key]
    del table[keys[-1]]
    edited = tomlkit.dumps(document)
    if edited.endswith("\n\n") and not text.endswith(2 * _newline(text)):
        edited = edited[:-1]  # the blank line that stood above a last table
    return _laid_over(text, edited)


def _appended(text: str, keys: Sequence[str | int], table: dict[str, Any]) -> str | None:
    """Give the text with a new table at its end, or None if TOML does not allow it there.

    Left to place the table, tomlkit may part a comment from its table.
    """
    for key in reversed(keys):
        table = {str(key): table}
    gap = "\n" * (1 if text.endswith("\n") else 2) if text else ""
    longer = text + (gap + tomlkit.dumps(table)).replace("\n", _newline(text))
    try:
        parse(longer)
    except tomllib.TOMLDecodeError:
        return None
    return longer


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _inline(values: dict[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update({k: _inline(v) if isinstance(v, dict) else v for k, v in values.items()})
    return table


def _laid_over(original: str, edited: str) -> str:
    """Keep each line's own ending, and the comments that tomlkit drops along with a table."""
    old, new = split_lines(original), split_lines(edited)
    matcher = SequenceMatcher(None, [line.replace("\r\n", "\n") for line in old], new, False)
    lines = []
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            lines += old[start:end]
            continue
        added = new[new_start:new_end]
        lines += [line.replace("\n", _newline(original)) for line in added]
        kept = set(map(str.strip, added))
        comments = (line for line in old[start:end] if line.lstrip().startswith("#"))
        lines += [line for line in comments if line.strip() not in kept]
    return "".join(lines)
