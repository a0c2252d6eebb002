"""A text taken apart into what it speaks of and what it denies."""

from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mnemo_tui.core.text.compare.lexicon import LABELS, Role
from mnemo_tui.core.text.compare.vocabulary import ROLES, TermKind, key_of, pieces, question_of

_LABELS = frozenset(LABELS.split())
_FIRST_CJK = "\u3000"


class Term(NamedTuple):
    key: str
    """The same for a word's inflections and synonyms, and for equal amounts."""
    kind: TermKind | Role
    """A role marks a word of grammar, which says nothing of the subject."""
    question: str | None
    """What it is one answer to: a duration, a weekday, a package manager."""


@dataclass(frozen=True, slots=True)
class ParsedText:
    text: str
    sequence: tuple[Term, ...]
    terms: tuple[Term, ...]
    """The sequence without the words of grammar."""
    keys: frozenset[str]
    denied: frozenset[str]
    """The keys that occur only in clauses that deny something."""

    @property
    def topics(self) -> frozenset[str]:
        """What another text may have in common with it, as "use pnpm" has with "use yarn"."""
        chosen = (term.question for term in self.terms if term.kind is not TermKind.NUMBER)
        return self.keys.union(f"? {question}" for question in chosen if question)


@lru_cache(maxsize=1024)
def read(text: str) -> ParsedText:
    sequence = tuple(
        Term(word, TermKind.LABEL, None)
        if kind is TermKind.NUMBER and previous in _LABELS
        else _term(word, kind)
        for (previous, _), (word, kind) in pairwise([("", TermKind.WORD), *pieces(text)])
    )
    terms = tuple(term for term in sequence if isinstance(term.kind, TermKind))
    affirmed: set[str] = set()
    clause: list[str] = []
    denies = False
    for key, kind, _ in sequence:
        if kind in (Role.BREAK, Role.CONTRAST):
            affirmed.update(() if denies else clause)
            # "Never push without asking" affirms the asking.
            clause, denies = [], kind is Role.CONTRAST and not denies
        denies |= kind is Role.DENIAL
        clause.append(key)
    affirmed.update(() if denies else clause)
    keys = frozenset(term.key for term in terms)
    return ParsedText(text, sequence, terms, keys, keys - affirmed)


def weight(keys: Set[str]) -> float:
    """A count of words, in which a lone Chinese character is half a word."""
    return len(keys) - len([key for key in keys if key >= _FIRST_CJK and len(key) == 1]) / 2


@lru_cache(maxsize=50_000)
def _term(word: str, kind: TermKind) -> Term:
    if word in ROLES:
        return Term(word, ROLES[word], None)
    return Term(word if kind is TermKind.NUMBER else key_of(word), kind, question_of(word, kind))
