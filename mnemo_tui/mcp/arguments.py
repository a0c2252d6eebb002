"""Reading a tool's arguments as models really write them."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NoReturn, get_args, get_origin

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.mcp.schemas import Field, Ids, Sentence, alternatives, choices_of, fields_of

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_LARGEST_EXACT = 2**53


class ArgumentError(InvalidError):
    """An argument is missing or of the wrong type."""


def read_fields(fields: list[Field], given: dict[str, Any], within: str = "") -> dict[str, Any]:
    """The values of the fields that were given, in snake_case or camelCase. Others are ignored."""
    respelled = {_bare(name): value for name, value in given.items() if value is not None}
    values = {}
    for name, annotation, is_required in fields:
        value = given[name] if given.get(name) is not None else respelled.get(_bare(name))
        # Some models fill in every argument, and send "" for those they have no use for.
        is_filler = value == "" and not is_required and str not in alternatives(annotation)
        if value is not None and not is_filler:
            values[name] = _read(annotation, value, within + name)
        elif is_required:
            raise ArgumentError(f"the argument {within}{name} is required")
    return values


def _read(annotation: Any, value: Any, name: str) -> Any:
    kind, *others = alternatives(annotation)
    if others and _means_list(kind, value):
        kind = others[0]
    if kind in _READERS:
        return _READERS[kind](value, name)
    if choices_of(kind):
        return _choice(kind, _text(value, name), name)
    if get_origin(kind) is list:
        return _list(get_args(kind)[0], value, name)
    record = _parsed(value)
    if not isinstance(record, dict):
        _refuse(name, "an object")
    return read_fields(fields_of(kind), record, f"{name}.")


def _means_list(kind: Any, value: Any) -> bool:
    """Tell whether a value is meant as a list, for an argument that takes one value or a list.

    Text that looks like JSON stays text.
    """
    is_spelled_out = isinstance(value, str) and kind is not str and ("," in value or "[" in value)
    return isinstance(value, list) or is_spelled_out


def _text(value: Any, name: str) -> str:
    if isinstance(value, bool | list | dict):
        _refuse(name, "a string")
    # A client that cuts a string by UTF-16 length can leave half of an emoji behind.
    return re.sub("[\ud800-\udfff]", "\ufffd", str(value))


def _number(value: Any, name: str) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (ValueError, TypeError, OverflowError):
        number = math.nan
    return number if math.isfinite(number) else _refuse(name, "a number")


def _integer(value: Any, name: str) -> int:
    number = _number(value.removeprefix("#") if isinstance(value, str) else value, name)
    if not number.is_integer() or abs(number) >= _LARGEST_EXACT:
        _refuse(name, "a whole number of at most 15 digits")
    return int(number)


def _ids(value: Any, name: str) -> list[int]:
    return list(dict.fromkeys(_list(int, value, name))) or _refuse(name, "an id")


def _flag(value: Any, name: str) -> bool:
    flag = _TRUTH.get(str(value).strip().lower())
    return _refuse(name, "true or false") if flag is None else flag


def _choice(kind: Any, spelling: str, name: str) -> Any:
    word = spelling.strip().lower()
    with suppress(InvalidError):
        if get_origin(kind) is not Literal:
            return kind.parse(word)
    choices = choices_of(kind)
    return word if word in choices else _refuse(name, f"one of: {', '.join(choices)}")


def _list(kind: Any, value: Any, name: str) -> list[Any]:
    items = _parsed(value)
    if not isinstance(items, list):
        is_joined = isinstance(value, str) and kind in (str, int)
        items = list(filter(None, map(str.strip, value.split(",")))) if is_joined else [value]
    return [_read(kind, item, f"{name}[{at}]") for at, item in enumerate(items) if item is not None]


def _parsed(value: Any) -> Any:
    """An array or object that arrived as a string."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _bare(name: str) -> str:
    return name.replace("_", "").lower()


def _refuse(name: str, expected: str) -> NoReturn:
    # The value is not repeated: it could be a secret, or very long.
    raise ArgumentError(f"the argument {name} must be {expected}")


_READERS: dict[Any, Callable[[Any, str], Any]] = {
    str: _text,
    Sentence: _text,
    int: _integer,
    Ids: _ids,
    float: _number,
    bool: _flag,
}
