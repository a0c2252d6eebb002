"""Numbers with their units, so that `an hour`, `60 minutes` and `六十分钟` compare equal."""

import re

from mnemo_tui.core.text.compare import lexicon

_UNITS = {unit: measure for units, measure in lexicon.UNITS.items() for unit in units.split()}
_WORDS = dict(entry.split("=") for entry in lexicon.NUMBER_WORDS.split())
_HAN_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"两": 2}
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "半": 0.5, "a": 1, "an": 1}

_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_DIGITS = r"v?\d{1,30}(?:[.:,-]\d{1,30}){0,5}"
_HAN = f"[{''.join([*_HAN_DIGITS, *_HAN_POWERS])}]{{1,8}}"
_SPELLED = "|".join(_WORDS)
_END = "(?![a-z0-9_])"

PATTERN = (
    rf"(?:{_DIGITS}|{_SPELLED}|{_HAN}|半)[ -]?(?:{_UNIT}){_END}(?:(?<=点)半)?"
    rf"|(?:half an?|quarter of an?|an?(?: full| whole)?) (?:minute|hour|day|week|month|year){_END}"
    rf"|{_DIGITS}(?:st|nd|rd|th)?{_END}|(?:{_SPELLED}){_END}|(?!一个){_HAN}(?=[个次位人条行份号月])"
)
_AMOUNT = re.compile(rf"{_DIGITS}|{_HAN}|半|(?:{_SPELLED}|half|quarter|an?)\b")
_ENDING_UNIT = re.compile(rf"(?<![a-z])(?:{_UNIT})$")


def key(quantity: str) -> str:
    """The amount in the smallest unit, then its dimension: `3600000 time`."""
    spelled = quantity.lower()
    if spelled.endswith("点半"):
        return key(spelled[:-1]).replace(":00", ":30")
    amount, unit = _AMOUNT.match(spelled), _ENDING_UNIT.search(spelled)
    written = amount[0].removeprefix("v") if amount else spelled
    dimension, size = _UNITS[unit[0]] if unit else ("count", 1)
    if ":" in written or dimension == "clock":
        return f"{_clock(written, is_afternoon=spelled.endswith('pm'))} clock"
    value = _value(written)
    if value is None or (not unit and "." in written):
        return f"{written} version"
    return f"{value * size:.30g} {dimension}"


def dimension(quantity_key: str) -> str:
    """Give what a quantity measures.

    Versions and plain counts go together, since `16` may be either.
    """
    return quantity_key.rpartition(" ")[2].replace("version", "count")


def _clock(written: str, is_afternoon: bool) -> str:
    hours, _, minutes = written.partition(":")
    hour = _value(hours)
    if hour is None:
        return written
    return f"{hour + 12 * (is_afternoon and hour < 12):g}:{minutes or '00'}"


def _value(written: str) -> float | None:
    if written in _FRACTIONS:
        return _FRACTIONS[written]
    if written[0] in _HAN_DIGITS or written[0] in _HAN_POWERS:
        return _han_value(written)
    try:
        return float(_WORDS.get(written, written).replace(",", ""))
    except ValueError:
        return None


def _han_value(written: str) -> int:
    total = digits = 0
    for character in written:
        if character in _HAN_DIGITS:
            digits = digits * 10 + _HAN_DIGITS[character]
        else:
            total, digits = total + (digits or 1) * _HAN_POWERS[character], 0
    return total + digits
