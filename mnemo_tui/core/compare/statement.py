"""A text taken apart into what it speaks of, what it denies and whether it reports a change."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mnemo_tui.core.compare import lexicon, quantities
from mnemo_tui.core.compare.lexicon import Role
from mnemo_tui.core.tokens import CJK, count_cjk, is_cjk, stem


class Kind(Enum):
    WORD = auto()
    NAME = auto()
    NUMBER = auto()


class Term(NamedTuple):
    key: str
    """The same for a word's inflections, synonyms and translations."""
    kind: Kind
    link: str
    """The word that leads to it, such as `is` or `with`, if there is one."""


@dataclass(frozen=True, slots=True)
class Statement:
    terms: tuple[Term, ...]
    keys: frozenset[str]
    denied: frozenset[str]
    """The keys that occur only in clauses that deny something."""
    reports_change: bool

    def of_kind(self, kind: Kind) -> set[str]:
        return {term.key for term in self.terms if term.kind is kind}


_ROLES = {word: role for role, words in lexicon.ROLES.items() for word in words.split()}
_MEANINGS = {
    stem(word): stem(line.split()[0])
    for line in lexicon.SYNONYMS.splitlines()
    for word in line.split()
}


def _families(table: str) -> dict[str, int]:
    lines = enumerate(table.splitlines())
    return {stem(word): number for number, line in lines for word in line.split()}


RIVALS = _families(lexicon.RIVALS)
SETTINGS = _families(lexicon.SETTINGS)

_KNOWN = {*_ROLES, *f"{lexicon.SYNONYMS} {lexicon.RIVALS} {lexicon.WHOLE_WORDS}".split()}


def _any_of(entries: list[str]) -> str:
    return "|".join(sorted(entries, key=lambda entry: (-len(entry), entry))).replace("_", "[ _-]")


_LETTER = rf"[^\W{CJK}]"
_PIECE = re.compile(
    rf"(?P<known>(?:{_any_of([each for each in _KNOWN if '_' in each])})(?!{_LETTER})"
    rf"|(?=[{CJK}])(?:{_any_of([each for each in _KNOWN if is_cjk(each) and each[1:]])}))"
    rf"|(?P<quantity>{quantities.PATTERN})"
    rf"|(?P<word>(?:(?<![\w-])(?:--?|[./]))?{_LETTER}+(?:[./']{_LETTER}+)*[+#]{{0,2}}|[{CJK}])"
    r"|[,;:.!?。、—()\n]",
    re.IGNORECASE,
)
_CODE = re.compile(r"[\d_./+#-]|.[A-Z]")
_AUXILIARIES = frozenset(lexicon.AUXILIARIES.split())


@lru_cache(maxsize=4096)
def read(text: str) -> Statement:
    terms: list[Term] = []
    affirmed: set[str] = set()
    reports_change = False
    for clause in _clauses(text):
        terms += clause.terms
        reports_change |= clause.reports_change
        if not clause.denies:
            affirmed.update(term.key for term in clause.terms)
    keys = frozenset(term.key for term in terms)
    return Statement(tuple(terms), keys, keys - affirmed, reports_change)


def weight(keys: frozenset[str] | set[str]) -> float:
    """A count of words, in which a lone Chinese character is half a word."""
    return sum(0.5 if len(key) == 1 and key > "\u2fff" else 1 for key in keys)


@dataclass
class _Clause:
    terms: list[Term]
    denies: bool = False
    reports_change: bool = False


def _clauses(text: str) -> Iterator[_Clause]:
    clause, link, previous = _Clause([]), "", ""
    for word, kind in _pieces(text):
        role = _role(word, previous, clause) if kind is not Kind.NUMBER else None
        if role is None:
            clause.terms.append(Term(_key(word, kind), kind, link))
            link = ""
        elif role is Role.LINK:
            link = word
        elif role is Role.CONTRAST and clause.denies:
            clause.denies = False  # "never push without asking" demands both
        elif role in (Role.BREAK, Role.CONTRAST):
            yield clause
            clause, link = _Clause([], denies=role is Role.CONTRAST), ""
        else:
            clause.denies |= role in (Role.DENIAL, Role.RETIREMENT)
            clause.reports_change |= role in (Role.CHANGE, Role.RETIREMENT)
        previous = word
    yield clause


def _role(word: str, previous: str, clause: _Clause) -> Role | None:
    """The role of a word, for those whose role depends on their place."""
    if word == "not" and clause.terms and previous not in _AUXILIARIES:
        return Role.CONTRAST
    if word == "over" and any(term.key == "prefer" for term in clause.terms[:4]):
        return Role.CONTRAST
    if word == "from" and clause.reports_change:
        return Role.CONTRAST
    if word == "until" and clause.denies:
        return Role.CONTRAST
    if word == "to" and clause.denies and previous not in _ROLES and len(clause.terms) == 1:
        return Role.LINK
    return _ROLES.get(word)


def _pieces(text: str) -> Iterator[tuple[str, Kind]]:
    """Lower-case words, with each punctuation mark as the word `but`."""
    plain = unicodedata.normalize("NFKC", text).replace("’", "'")
    in_chinese = not plain.isascii() and count_cjk(plain) > 1
    opens_sentence = True
    for found in _PIECE.finditer(plain):
        piece = found[0]
        if found.lastgroup == "known":
            yield re.sub("[ -]", "_", piece.lower()), Kind.WORD
        elif found.lastgroup == "quantity":
            yield quantities.key(piece), Kind.NUMBER
        elif found.lastgroup == "word":
            word = piece.lower().removesuffix("'s")
            is_name = (
                (piece[0].isupper() and not opens_sentence)
                or (in_chinese and piece.isascii())
                or _CODE.search(piece)
            )
            yield word, Kind.NAME if is_name else Kind.WORD
        else:
            yield "but", Kind.WORD
        opens_sentence = piece in ".!?:\n"


@lru_cache(maxsize=50_000)
def _key(word: str, kind: Kind) -> str:
    if kind is Kind.NUMBER:
        return word
    root = word.replace(".js", "js") if _CODE.search(word) or word == "https" else stem(word)
    return _MEANINGS.get(stem(word), root)
