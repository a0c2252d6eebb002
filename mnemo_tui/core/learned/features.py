"""What a head reads of a text: its words, their pairs and their pieces, each hashed to a number.

The weights are tied to these numbers, so a change here means training every head again.
"""

import re
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from mnemo_tui.core.text import tokens

# A word, or any other single character: Chinese comes character by character.
_TOKEN = re.compile(r"[a-z0-9_\u0370-\u052f]+|\S")
_APOSTROPHES = re.compile(r"(?<=[a-z])['’](?=[a-z])")
_DIGITS = re.compile(r"\d+")
_PIECE_SIZES = (3, 4, 5)
_LONGEST_WORD = 20


def of_text(text: str, field: str = "") -> set[int]:
    """The features of a text. A `field` keeps those of two texts in one example apart."""
    words = _TOKEN.findall(_DIGITS.sub("0", _APOSTROPHES.sub("", tokens.fold(text))))
    found = {hashed(f"{field} {first} {second}") for first, second in pairwise(["^", *words, "$"])}
    return found.union(*(_of_word(word[:_LONGEST_WORD], field) for word in words))


def hashed(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


@lru_cache(maxsize=20_000)
def _of_word(word: str, field: str) -> tuple[int, ...]:
    marked = f"<{word}>"
    pieces = (marked[at : at + size] for size in _PIECE_SIZES for at in range(len(word) + 3 - size))
    return tuple(hashed(field + piece) for piece in (marked, *pieces))
