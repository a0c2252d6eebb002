"""Cutting a text into words, names and numbers, and looking them up in the lexicon."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache

from mnemo_tui.core.text import glossary
from mnemo_tui.core.text.compare import lexicon, quantities
from mnemo_tui.core.text.tokens import CJK, count_cjk, is_cjk, stem


class TermKind(Enum):
    WORD = auto()
    NAME = auto()
    NUMBER = auto()
    LABEL = auto()
    """A number that names a thing, as in "step 2"."""


def _families(table: str) -> dict[str, str]:
    """The first word of each line, by the stem of every word on that line."""
    return {
        stem(word): stem(line.split()[0]) for line in table.splitlines() for word in line.split()
    }


ROLES = {word: role for role, words in lexicon.ROLES.items() for word in words.split()}
_RIVALS = _families(lexicon.RIVALS)
SETTINGS = _families(lexicon.SETTINGS)
_MEANINGS = _families(lexicon.SYNONYMS)

_CODE = re.compile(r"[\d_./+#-]|.[A-Z]")
_SWITCHED_ON = re.compile(r"(?<=[eos] )on(?=[.,;]|$| (?:in|for|by) )")
# In lower case these would be taken for words that say nothing.
_NAMES_BY_CASE = {"US": "US", "IT": "IT", "A": "A", "Go": "golang"}


def pieces(text: str) -> Iterator[tuple[str, TermKind]]:
    """Lower-case words and phrases, with a comma for each punctuation mark."""
    plain = _SWITCHED_ON.sub("enabled", unicodedata.normalize("NFKC", text).replace("’", "'"))
    in_chinese = not plain.isascii() and count_cjk(plain) > 1
    opens_sentence = True
    for found in _piece().finditer(plain):
        piece, group = found[0], found.lastgroup
        if group == "word":
            is_name = (
                (piece[0].isupper() and not opens_sentence)
                or (in_chinese and piece.isascii())
                or _CODE.search(piece)
            )
            word = _NAMES_BY_CASE.get(piece, piece.lower()) if is_name else piece.lower()
            yield word.removesuffix("'s"), TermKind.NAME if is_name else TermKind.WORD
        elif group == "quantity":
            yield quantities.key(piece), TermKind.NUMBER
        elif group == "phrase":
            yield re.sub("[ -]", "_", piece.lower()), TermKind.WORD
        else:
            yield ",", TermKind.WORD
            if piece == ":":
                yield "is", TermKind.WORD
        opens_sentence = piece in ".!?\n"


@lru_cache(maxsize=50_000)
def key_of(word: str) -> str:
    """Give a key that is the same for a word's inflections, synonyms and translations."""
    plain = word.replace(".js", "js") if word.count(".") == 1 and "/" not in word else word
    root = plain if _CODE.search(plain) or plain == "https" else stem(plain)
    return _MEANINGS.get(stem(plain), root)


def question_of(word: str, kind: TermKind) -> str | None:
    """What a word is one answer to: a duration, a weekday, a package manager."""
    if kind is TermKind.NUMBER:
        return quantities.dimension(word)
    return _RIVALS.get(key_of(word)) or glossary.purpose_of(word)


@cache
def _piece() -> re.Pattern[str]:
    known = {*ROLES, *f"{lexicon.SYNONYMS} {lexicon.RIVALS} {lexicon.WHOLE_WORDS}".split()}
    english = _any_of(each for each in known if "_" in each)
    chinese = _any_of(each for each in known if is_cjk(each) and len(each) > 1)
    letter = rf"[^\W{CJK}]"
    return re.compile(
        rf"(?=\S|\n)(?:(?P<phrase>(?=[a-z0-9]+[ _-])(?:{english})(?!{letter})|{chinese})"
        rf"|(?P<quantity>{quantities.PATTERN})"
        rf"|(?P<word>(?:(?<![\w-])(?:--?|[./]))?{letter}+(?:[./'@]{letter}+)*[+#]{{0,2}}|[{CJK}])"
        r"|[,;:.!?。、—()\n])",
        re.IGNORECASE,
    )


def _any_of(entries: Iterable[str]) -> str:
    """Build a pattern that matches any of the entries, the longest first.

    They are grouped by first character, which spares the matcher most of them.
    """
    endings: dict[str, list[str]] = {}
    for entry in sorted(entries, key=lambda entry: (-len(entry), entry)):
        endings.setdefault(entry[0], []).append(entry[1:].replace("_", "[ _-]"))
    return "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in endings.items())
