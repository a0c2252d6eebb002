"""Words and index terms, for spaced and unspaced scripts alike.

SQLite's tokenizers find no word inside a Chinese sentence, so text is cut up here and FTS5 only
sees ready-made terms. What these functions return is stored: changing it takes a migration.
"""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

CJK = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"

# The patterns with CJK ranges are slow to compile, so that waits until a text needs them.
_CJK_CHARACTER = f"[{CJK}]"
_SUFFIX = r"(?:(?:\+\+|#)(?![a-z0-9]))?"
_WORD = rf"[{CJK}]+|[^\W_{CJK}]+{_SUFFIX}"
_ASCII_WORD = f"[a-z0-9]+{_SUFFIX}"
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKED_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})

# Porter's algorithm is frozen, so an upgrade of the library cannot strand stored terms.
_stemmer = Stemmer.Stemmer("porter")
_stemmer_lock = threading.Lock()


def fold(text: str) -> str:
    """Drop case, accents and full-width forms."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().translate(_STROKED_LETTERS)


def is_cjk(word: str) -> bool:
    return not word.isascii() and re.match(_CJK_CHARACTER, word) is not None


def count_cjk(text: str) -> int:
    return 0 if text.isascii() else len(re.findall(_CJK_CHARACTER, text))


def words(text: str) -> list[str]:
    """Folded words in order. A run of CJK characters comes as one item."""
    return re.findall(_ASCII_WORD if text.isascii() else _WORD, fold(text))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word)) if len(word) > 2 else word


def bigrams(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def surface_terms(text: str) -> list[str]:
    """Words as written, with each CJK run as its characters and their pairs."""
    found: list[str] = []
    for word in words(text):
        found += [*word, *bigrams(word)] if is_cjk(word) else [word]
    return found


def terms(text: str) -> list[str]:
    """What ranked search matches on: the surface terms, stemmed."""
    return [stem(term) for term in surface_terms(text)]


def cues(english: str, chinese: str) -> re.Pattern[str]:
    """Alternatives to look for: the English as whole words, even when glued to Chinese."""
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.IGNORECASE | re.ASCII)
