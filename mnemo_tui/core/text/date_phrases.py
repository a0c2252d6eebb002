"""The stretch of time that a query speaks of, in English or Chinese."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from mnemo_tui.core.text.tokens import cues

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS)
_DAY = r"(?P<{}>\d{{1,2}})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_CALENDAR = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"\b{_YEAR}[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?\b",
        rf"(?:{_YEAR} ?年 ?)?(?<!\d)(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号])?",
        rf"\b{_DAY.format('day')} (?:of )?(?P<month>{_MONTH})\b(?:,? ?{_YEAR}\b)?",
        rf"\b(?P<month>{_MONTH})\.? {_DAY.format('day')}(?:,? ?{_YEAR}\b)?",
        rf"\b(?P<month>{_MONTH}),? (?:of )?{_YEAR}\b",
        rf"\b(?:in|of|during|last|early|late|mid)[ -](?P<month>{_MONTH})\b",
        rf"\b(?:in|of|during) {_YEAR}\b",
        rf"{_YEAR} ?年",
    )
]
_AGO = re.compile(r"(?<!\d)(\d{1,3}) ?(day|week|month|天|周|个月)(?:s? ago|前)")
_UNIT_DAYS = {"day": 1, "天": 1, "week": 7, "周": 7, "month": 30, "个月": 30}
# Each phrase, with the earliest and the latest day it covers, counted back from today.
_RECENT = {
    re.compile(r"day before yesterday|前天"): (2, 2),
    re.compile(r"\byesterday\b|\blast night\b|昨天|昨晚"): (1, 1),
    re.compile(r"\btoday\b|\bthis morning\b|今天"): (0, 0),
    re.compile(r"\bthis week\b|本周|这周"): (6, 0),
    re.compile(r"\b(?:last|past) week\b|上周|上个?星期"): (13, 1),
    re.compile(r"\b(?:recently|lately|this month)\b|最近|本月|这个月"): (30, 0),
    re.compile(r"\b(?:last|past) month\b|上个?月"): (61, 7),
}
_YEARS_BACK = {re.compile(r"\bthis year\b|今年"): 0, re.compile(r"\blast year\b|去年"): 1}
_TIME_WORDS = cues(
    r"yesterday|today|tonight|tomorrow|ago|last|next|(?:week|weekend|month|year)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|(?:19|20)\d\d|\d\d?:\d\d",
    r"\d ?[年月日点]|[昨今明每]天|[上下本每]周|周[一二三四五六日末]",
)


class Span(NamedTuple):
    start: datetime
    end: datetime


def spans(query: str, now: datetime) -> list[Span]:
    """Find the spans of time that a query names, usually none or one.

    A date without a year stands for that date in each recent year.
    """
    text = query.lower()
    today = now.replace(hour=0, minute=0, second=0)
    for pattern in _CALENDAR:
        if found := pattern.search(text):
            return _calendar_spans(found.groupdict(), today)
    if found := _AGO.search(text):
        unit = _UNIT_DAYS[found[2]]
        return [
            _days_back(today, int(found[1]) * unit + unit // 2, int(found[1]) * unit - unit // 2)
        ]
    for pattern, (earliest, latest) in _RECENT.items():
        if pattern.search(text):
            return [_days_back(today, earliest, latest)]
    years = (today.year - back for pattern, back in _YEARS_BACK.items() if pattern.search(text))
    return [_span(today, year, None, None) for year in years]


def speaks_of_time(text: str) -> bool:
    return _TIME_WORDS.search(text) is not None


def _calendar_spans(parts: dict[str, str | None], today: datetime) -> list[Span]:
    year, month, day = (_number(parts.get(name)) for name in ("year", "month", "day"))
    found = []
    for each in [year] if year else range(today.year - 5, today.year + 1):
        with suppress(ValueError):
            found.append(_span(today, each, month, day))
    return found


def _number(spelling: str | None) -> int | None:
    if spelling is None:
        return None
    if spelling.isdigit():
        return int(spelling)
    return next(place for place, name in enumerate(_MONTHS, 1) if name.startswith(spelling))


def _span(today: datetime, year: int, month: int | None, day: int | None) -> Span:
    start = today.replace(year=year, month=month or 1, day=day or 1)
    if day:
        return Span(start, start + timedelta(days=1))
    return Span(start, (start + timedelta(days=31 if month else 366)).replace(day=1))


def _days_back(today: datetime, earliest: int, latest: int) -> Span:
    return Span(today - timedelta(days=earliest), today - timedelta(days=latest - 1))
