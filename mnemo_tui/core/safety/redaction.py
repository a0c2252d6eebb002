"""Finding a forgotten text where another text quotes it."""

import re
from collections.abc import Iterable

_SHORTEST_BYTES = 10


def quotable(texts: Iterable[str]) -> list[str]:
    """Texts as a quote has them, longest first. A very short one would turn up by chance."""
    phrases = {" ".join(text.split()).rstrip(".!?。！？ ") for text in texts}
    long_enough = (each for each in phrases if len(each.encode()) >= _SHORTEST_BYTES)
    return sorted(long_enough, key=lambda each: (-len(each), each))


def replaced(originals: Iterable[str], texts: Iterable[str], by: str) -> dict[str, str]:
    """Those originals that quote any of the texts, each with its quotes replaced.

    Letter case and line wrapping do not matter, but `port 841` is no quote in `port 8410`.
    """
    phrases = {phrase.lower(): phrase for phrase in quotable(texts)}
    cleaned = {}
    for original in originals:
        flat, rest = " ".join(original.lower().split()), original
        for lowered in filter(flat.__contains__, phrases):
            rest = _pattern(phrases[lowered]).sub(by, rest)
        if rest != original:
            cleaned[original] = rest
    return cleaned


def _pattern(phrase: str) -> re.Pattern[str]:
    words = r"\s+".join(map(re.escape, phrase.split(" ")))
    word_edge = "(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return re.compile(word_edge + words + word_edge, re.IGNORECASE)
