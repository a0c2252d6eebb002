"""A text taken apart into what it speaks of, what it denies and whether it reports a change."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from mnemo_tui.core.text.compare import lexicon, quantities
from mnemo_tui.core.text.compare.lexicon import Role
from mnemo_tui.core.text.compare.vocabulary import PAUSE, RIVALS, ROLES, TermKind, key_of, pieces

_AUXILIARIES = frozenset({*lexicon.AUXILIARIES.split(), "prefer", "prefers", "rather"})
_LABELS = frozenset(lexicon.LABELS.split())
_USING = frozenset(lexicon.USING.split())
_FIRST_CJK = "\u3000"


class Term(NamedTuple):
    key: str
    kind: TermKind
    link: str
    """The word that leads to it as a value, such as `is` or `on`, if there is one."""

    @property
    def question(self) -> str | int | None:
        """What it is one answer to: a duration, a weekday, a package manager."""
        return (
            quantities.dimension(self.key) if self.kind is TermKind.NUMBER else RIVALS.get(self.key)
        )


@dataclass(frozen=True, slots=True)
class ParsedText:
    terms: tuple[Term, ...]
    keys: frozenset[str]
    denied: frozenset[str]
    """The keys that occur only in clauses that deny something."""
    reports_change: bool

    @property
    def choice(self) -> Term | None:
        """What it opens by choosing among known rivals, as "use pnpm for packages" does."""
        first = next((term for term in self.terms if term.key not in self.denied), None)
        return first if first and first.link in _USING and first.key in RIVALS else None

    @property
    def topics(self) -> frozenset[str]:
        """Two statements that have none in common have no bearing on each other."""
        return self.keys | {f"choice {choice.question}"} if (choice := self.choice) else self.keys


@dataclass
class _Clause:
    denies: bool = False
    reports_change: bool = False
    terms: list[Term] = field(default_factory=list)


@lru_cache(maxsize=1024)
def read(text: str) -> ParsedText:
    clauses = list(_clauses(text))
    terms = tuple(term for clause in clauses for term in clause.terms)
    keys = frozenset(term.key for term in terms)
    affirmed = {term.key for clause in clauses if not clause.denies for term in clause.terms}
    return ParsedText(terms, keys, keys - affirmed, any(each.reports_change for each in clauses))


def weight(keys: Set[str]) -> float:
    """A count of words, in which a lone Chinese character is half a word."""
    return len(keys) - len([key for key in keys if key >= _FIRST_CJK and len(key) == 1]) / 2


def _clauses(text: str) -> Iterator[_Clause]:
    clause, link, previous = _Clause(), "", ""
    for word, kind in pieces(text):
        role = _role(word, previous, clause)
        follows_label, previous = previous in _LABELS, word
        if role is None:
            clause.terms.append(_term(word, kind, link, follows_label))
            link = ""
            continue
        if role is Role.CONTRAST and clause.denies:
            clause.denies = False  # "never push without asking" demands both
        elif role in (Role.BREAK, Role.CONTRAST):
            yield clause
            clause, link = _Clause(denies=role is Role.CONTRAST), ""
        elif role in (Role.LINK, Role.CHANGE):
            link = word
        elif role is Role.QUALIFIER:
            link = ""
        clause.denies |= role in (Role.DENIAL, Role.RETIREMENT)
        clause.reports_change |= role in (Role.CHANGE, Role.RETIREMENT)
    yield clause


@lru_cache(maxsize=50_000)
def _term(word: str, kind: TermKind, link: str, follows_label: bool) -> Term:
    if kind is TermKind.NUMBER:
        return Term(word, TermKind.NAME if follows_label else kind, link)
    is_verb = kind is TermKind.WORD and word.endswith(("ed", "ing", "ten", "built"))
    return Term(key_of(word), kind, "" if is_verb else link)


def _role(word: str, previous: str, clause: _Clause) -> Role | None:
    """A few words reject what follows them, depending on what came before."""
    match word:
        case "not" if clause.terms and previous not in _AUXILIARIES:
            return Role.CONTRAST
        case "over" | "than" if any(term.key == "prefer" for term in clause.terms[:4]):
            return Role.CONTRAST
        case "from" | "out_of" if clause.reports_change:
            return Role.CONTRAST
        case "left" if len(clause.terms) == 1 and previous not in ROLES:
            return Role.RETIREMENT  # "Ana left Acme", unlike "the menu is on the left"
        case "and" if clause.denies and clause.reports_change and len(clause.terms) > 1:
            return Role.BREAK  # "images moved off S3 and come from R2"
        case "free" if clause.terms and previous not in ROLES:
            return Role.DENIAL  # "lock-free", unlike "the plan is free"
        case "until" | "unless" if clause.denies:
            return Role.CONTRAST
    return Role.BREAK if word == PAUSE else ROLES.get(word)
