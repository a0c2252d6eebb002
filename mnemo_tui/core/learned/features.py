"""What a head reads of a text: words, their ends, their pairs and their grammar, as hashes.

The weights are tied to these numbers, so a change here means training every head again.
"""

import re
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from mnemo_tui.core.text import stop_words, tokens

# A word, or any other single character: Chinese comes character by character.
_TOKEN = re.compile(r"[a-z0-9_\u0370-\u052f]+|\S")
_APOSTROPHES = re.compile(r"(?<=[a-z])['’](?=[a-z])")
_DIGITS = re.compile(r"\d+")
_MOST_CHARACTERS = 1000
_GRAMMAR_WORDS = stop_words.ENGLISH | {"always", "never", "every", "dont", "cant", "im", "use"}


def of_text(text: str, field: str = "") -> set[int]:
    """The features of a text. A `field` keeps those of two texts in one example apart."""
    plain = _DIGITS.sub("0", _APOSTROPHES.sub("", tokens.fold(text[:_MOST_CHARACTERS])))
    words = _TOKEN.findall(plain)
    shapes = ["^", *map(_shape, words), "$"]
    phrases = [
        *(f"{first} {second}" for first, second in pairwise(["^", *words, "$"])),
        *(f"#{first} {second}" for first, second in pairwise(shapes)),
        *(f"#{a} {b} {c}" for a, b, c in zip(shapes, shapes[1:], shapes[2:], strict=False)),
        *(f"^^{word}" for word in words[:3]),
    ]
    found = {hashed(field + phrase) for phrase in phrases}
    return found.union(*(_of_word(word, field) for word in words))


def of_term(term: str) -> int:
    """The one feature that stands for a whole word, or for a pair of Chinese characters."""
    return hashed(" ".join(term) if tokens.is_cjk(term) else term)


def hashed(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


@lru_cache(maxsize=20_000)
def _of_word(word: str, field: str) -> tuple[int, ...]:
    ends = (f"<{word[:4]}", f"{word[-3:]}>", f"{word[-2:]}>") if len(word) > 3 else ()
    return tuple(hashed(field + piece) for piece in (word, *ends))


@lru_cache(maxsize=20_000)
def _shape(word: str) -> str:
    """Reduce a word to its ending, so that "we never squash" teaches "we never deploy"."""
    if word in _GRAMMAR_WORDS or len(word) == 1:
        return word
    return next((f"-{end}" for end in ("ing", "ed", "ss", "s") if word.endswith(end)), "-")
