"""Typed values out of a JSON object or a table's row, however its writer spelled them."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn, TypeVar
from unicodedata import normalize
from uuid import NAMESPACE_OID, uuid5

from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import Choice
from mnemo_tui.core.model.limits import MAX_TEXT, check_text
from mnemo_tui.core.safety.secrets import find_secret, refuse_secrets
from mnemo_tui.core.times import to_utc
from mnemo_tui.formats import dates
from mnemo_tui.formats.dates import AmbiguousDateError, DateOrder

T = TypeVar("T")
C = TypeVar("C", bound=Choice)

MAX_COUNT = 1_000_000_000
UUID_PATTERN = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

_PUNCTUATION = re.compile(r"[\W_]+")
_NO_VALUE = frozenset({"", "-", "null", "none", "n/a", "#n/a", "na", "nan"})
_TRUTH = dict.fromkeys(("true", "yes", "y", "1", "x", "是"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "否"), False
)


@lru_cache(maxsize=512)
def plain_key(key: str) -> str:
    """One spelling for `created_at`, `createdAt` and `Created At`."""
    return _PUNCTUATION.sub("", key).lower()


def keeping_repeats(
    pairs: Sequence[tuple[str, T]], key: Callable[[str], str] = str
) -> dict[str, T]:
    """Make a dict in which a repeated name is numbered, where `dict` would lose a value."""
    values: dict[str, T] = {}
    times: dict[str, int] = {}
    for name, value in pairs:
        count = times[key(name)] = times.get(key(name), 0) + 1
        values[name if count == 1 else f"{name} ({count})"] = value
    return values


class Fields:
    """Reads the fields of one record.

    A getter takes a field's names, best first, and gives None for a missing or blank value.
    The object remembers what was asked for, so that the rest can be reported.
    """

    def __init__(self, values: object, date_order: DateOrder | None = None) -> None:
        if not isinstance(values, Mapping):
            raise InvalidError('expected an object such as {"text": "..."}')
        self._given = values
        self._values = {plain_key(key): value for key, value in values.items()}
        if len(self._values) < len(values):
            self._given = keeping_repeats(list(values.items()), plain_key)
            self._values = {plain_key(key): value for key, value in self._given.items()}
        self._asked: set[str] = set()
        self._date_order = date_order

    def get(self, *names: str) -> Any:
        for key in map(plain_key, names):
            self._asked.add(key)
            if (value := self._values.get(key)) not in (None, ""):
                return value
        return None

    def has(self, name: str, kind: type) -> bool:
        """Look at a field's type without reading it."""
        return isinstance(self._values.get(plain_key(name)), kind)

    def unread(self) -> dict[str, Any]:
        """The fields that have a value and were never asked for."""
        return {
            name: value
            for name, value in self._given.items()
            if plain_key(name) not in self._asked and value not in (None, "", [], {})
        }

    def pass_over(self, *names: str) -> None:
        """Leave these fields, or all of them, unread on purpose."""
        self._asked.update(map(plain_key, names or self._values))

    def changed(self, values: object) -> "Fields":
        """These fields, with others laid over them."""
        laid_over = Fields(values, self._date_order)
        laid_over._values = self._values | laid_over._values
        laid_over._asked = self._asked
        return laid_over

    def inner(self, name: str) -> "Fields":
        return Fields(self.get(name) if self.has(name, dict) else {}, self._date_order)

    def required(self, *names: str) -> str:
        """Text exactly as given, and unchecked."""
        value = self.get(*names)
        if value is None:
            raise InvalidError(f"the {names[0]} is missing or empty")
        if not isinstance(value, str):
            raise InvalidError(f"the {names[0]} must be a string")
        return value

    def text(self, *names: str) -> str | None:
        """Text that is fit to store."""
        value = self.get(*names)
        return None if value is None else storable(value, names[0])

    def exact(self, name: str) -> str:
        """Text that must be there, but may be empty."""
        self.pass_over(name)
        return storable(present(self._values.get(plain_key(name)), name), name)

    def texts(self, *names: str) -> tuple[str, ...]:
        return tuple(storable(each, names[0]) for each in self.items(*names))

    def items(self, *names: str) -> list[Any]:
        value = self.get(*names)
        return value if isinstance(value, list) else [] if value is None else [value]

    def choice(self, kind: type[C], *names: str) -> C | None:
        return self._parsed(names, kind.parse, f"use one of: {', '.join(kind)}")

    def flag(self, name: str) -> bool | None:
        return self._parsed((name,), lambda spelling: _TRUTH[spelling.lower()], "use true or false")

    def number(self, *names: str, default: float) -> float:
        value = self._parsed(names, _number, "use a number such as 0.5")
        return default if value is None else value

    def count(self, *names: str) -> int:
        return self._parsed(names, _count, f"use a whole number from 0 to {MAX_COUNT:,}") or 0

    def time(self, *names: str) -> datetime | None:
        def parse(spelling: str) -> datetime:
            return to_utc(dates.parse(spelling, self._date_order))

        return self._parsed(names, parse, "write it like 2026-03-31 or 2026-03-31T14:30:00Z")

    def uuid(self, *names: str) -> str | None:
        return self._parsed(names, as_uuid, "use a UUID")

    def _parsed(self, names: tuple[str, ...], parse: Callable[[str], T], advice: str) -> T | None:
        value = self.get(*names)
        if isinstance(value, list | dict):
            raise InvalidError(f"the {names[0]} must be a single value; {advice}")
        spelling = "" if value is None else normalize("NFKC", str(value)).strip()
        if spelling.lower() in _NO_VALUE:
            return None
        try:
            return parse(spelling)
        except AmbiguousDateError:
            _refuse(names[0], spelling, "is ambiguous; pass --dates dmy or --dates mdy")
        except (ValueError, KeyError, OverflowError, InvalidError):
            _refuse(names[0], spelling, f"is not understood; {advice}")


def storable(value: object, what: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InvalidError(f"the {what} must be a string")
    text = str(value)
    if text.strip():
        check_text(text, what, MAX_TEXT)
        refuse_secrets(text)
    return text


def present(value: T | None, what: str) -> T:
    if value is None:
        raise InvalidError(f"the {what} is missing")
    return value


def as_uuid(spelling: str) -> str:
    """Turn an identifier into a UUID. One of any other kind always maps to the same UUID."""
    lowered = spelling.lower()
    return lowered if re.fullmatch(UUID_PATTERN, lowered) else str(uuid5(NAMESPACE_OID, spelling))


def quoted(spelling: str) -> str:
    """A bad value, as a message may show it."""
    shown = not find_secret(spelling[:MAX_TEXT])
    return repr(one_line(spelling, 40)) if shown else "(a secret, not shown)"


@lru_cache(maxsize=512)
def shown_value(spelling: str) -> str:
    """A name from the file, as a report may list it."""
    return quoted(spelling).strip("'")


def _refuse(name: str, spelling: str, complaint: str) -> NoReturn:
    raise InvalidError(f"the {name} {quoted(spelling)} {complaint}") from None


def _number(spelling: str) -> float:
    # Every number that we read lies between -1 and 1, so a comma can only be the decimal mark.
    value = float(spelling.replace(",", ".").replace("−", "-").removesuffix("%"))
    if not math.isfinite(value):
        raise ValueError(spelling)
    return value / 100 if spelling.endswith("%") else value


def _count(spelling: str) -> int:
    value = int(spelling.removesuffix(".0"))
    if not 0 <= value <= MAX_COUNT:
        raise ValueError(spelling)
    return value
