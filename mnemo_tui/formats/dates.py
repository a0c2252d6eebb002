"""Dates as people, spreadsheets and other programs write them. None is ever guessed."""

import re
from datetime import UTC, datetime

from mnemo_tui.core.model.choices import Choice


class DateOrder(Choice):
    """How to read 01/02/2026."""

    DMY = "dmy"
    MDY = "mdy"


class AmbiguousDateError(ValueError):
    """The spelling names two different days."""


_LONGEST = 80
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_EPOCH = re.compile(r"(\d{9,10})(\d{3})?(?:\.\d+)?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* ")
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?P<offset>[+-]\d\d(?::?\d\d)?)?$"
)
_PARTS = re.compile(r"(\d+|[a-z]+)[-/., 年月]+(\d+|[a-z]+)[-/., 月]+(\d+)日?")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")


def parse(spelling: str, order: DateOrder | None = None) -> datetime:
    """The moment, with a zone only if the spelling has one. Raises ValueError."""
    if len(spelling) > _LONGEST:
        raise ValueError(spelling)
    spelling = " ".join(spelling.split())
    if epoch := _EPOCH.fullmatch(spelling):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    try:
        return datetime.fromisoformat(spelling)
    except ValueError:
        return datetime.fromisoformat(_as_iso(spelling.lower(), order))


def _as_iso(spelling: str, order: DateOrder | None) -> str:
    spelling = _ORDINAL.sub("", _WEEKDAY.sub("", spelling))
    time = _TIME.search(spelling)
    year, month, day = _day(spelling[: time.start()] if time else spelling, order)
    date = f"{year:04}-{month:02}-{day:02}"
    if not time:
        return date
    hour = int(time["hour"])
    if time["half"] and hour <= 12:
        hour = hour % 12 + (12 if time["half"] == "pm" else 0)
    return f"{date}T{hour:02}:{time['minute']}:{time['second'] or '00'}{time['offset'] or ''}"


def _day(spelling: str, order: DateOrder | None) -> tuple[int, int, int]:
    parts = _PARTS.fullmatch(spelling)
    if not parts:
        raise ValueError(spelling)
    first, second, last = parts.groups()
    if first.isdigit() and len(first) == 4:
        return int(first), _month(second), int(last)
    if (order or _evident_order(first, second, last)) is DateOrder.MDY or first.isalpha():
        first, second = (first, second) if second.isalpha() else (second, first)
    return _year(last), _month(second), int(first)


def _evident_order(first: str, second: str, year: str) -> DateOrder:
    if first.isalpha() or second.isalpha():
        return DateOrder.DMY
    if int(second) > 12:
        return DateOrder.MDY
    # With a short year even 25/03/24 is open: it is a day in 2025 to many.
    if len(year) != 4 or (int(first) <= 12 and int(first) != int(second)):
        raise AmbiguousDateError
    return DateOrder.DMY


def _month(spelling: str) -> int:
    named = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(spelling.ljust(3)))
    return next(named, None) or int(spelling)


def _year(spelling: str) -> int:
    if len(spelling) == 2:
        return int(spelling) + (2000 if int(spelling) < 70 else 1900)
    if len(spelling) != 4:
        raise ValueError(spelling)
    return int(spelling)
