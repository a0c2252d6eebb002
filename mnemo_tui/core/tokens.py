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

_CJK_CHARACTER = re.compile(f"[{CJK}]")
_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+(?:(?:\+\+|#)(?![a-z0-9]))?")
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
    return _CJK_CHARACTER.match(word) is not None


def count_cjk(text: str) -> int:
    return len(_CJK_CHARACTER.findall(text))


def words(text: str) -> list[str]:
    """Folded words in order. A run of CJK characters comes as one item."""
    return _WORD.findall(fold(text))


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
