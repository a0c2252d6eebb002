"""Two statements side by side: what they share, and what stands in each other's place."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mnemo_tui.core.text.compare.statement import ParsedText, Term, weight
from mnemo_tui.core.text.compare.vocabulary import SETTINGS, TermKind


class Run(NamedTuple):
    """Neighbouring terms that the other statement lacks, between two shared keys or the ends."""

    terms: tuple[Term, ...]
    after: str | None
    before: str | None

    @property
    def keys(self) -> set[str]:
        return {term.key for term in self.terms}


class Swap(NamedTuple):
    first: Run
    second: Run

    @property
    def opens(self) -> bool:
        """Whether it stands where the subject does."""
        return self.first.after is None and self.second.after is None

    @property
    def closes(self) -> bool:
        return self.first.before is None and self.second.before is None


@dataclass(frozen=True)
class Contrast:
    a: ParsedText
    b: ParsedText
    shared: frozenset[str]
    runs: tuple[list[Run], list[Run]]
    swaps: list[Swap]

    @classmethod
    def of(cls, a: ParsedText, b: ParsedText) -> "Contrast":
        shared = a.keys & b.keys
        runs = _runs(a, shared), _runs(b, shared)
        return cls(a, b, shared, runs, _swaps(*runs))

    @cached_property
    def own(self) -> tuple[list[Term], list[Term]]:
        """The terms that only the first has, and those that only the second has."""
        first, second = ([term for run in runs for term in run.terms] for runs in self.runs)
        return first, second

    @property
    def remainders(self) -> tuple[float, float]:
        """How many words each has to itself, the smaller count first."""
        first, second = weight(self.a.keys - self.shared), weight(self.b.keys - self.shared)
        return min(first, second), max(first, second)

    @property
    def overlap(self) -> float:
        """The shared part of both together, from 0 to 1."""
        return 2 * weight(self.shared) / (weight(self.a.keys) + weight(self.b.keys))

    @property
    def containment(self) -> float:
        """The shared part of the shorter one."""
        return weight(self.shared) / min(weight(self.a.keys), weight(self.b.keys))

    @property
    def flipped(self) -> frozenset[str]:
        """What one denies and the other affirms."""
        return (self.a.denied ^ self.b.denied) & self.shared

    @property
    def reports_change(self) -> bool:
        return self.a.reports_change or self.b.reports_change

    @property
    def differs_in_setting(self) -> bool:
        """Whether one holds in production and the other in staging, or in Python and in Go."""
        first, second = ({SETTINGS.get(term.key) for term in terms} for terms in self.own)
        return bool(first & second - {None})

    def has_own(self, kind: TermKind) -> tuple[bool, bool]:
        first, second = (any(term.kind is kind for term in terms) for terms in self.own)
        return first, second


def are_rivals(firsts: Iterable[Term], seconds: Iterable[Term]) -> bool:
    """Whether each side answers the same question. Neither holds a term of the other."""
    first, second = ({term.question for term in terms} for terms in (firsts, seconds))
    return bool(first & second - {None})


def _runs(statement: ParsedText, shared: frozenset[str]) -> list[Run]:
    runs: list[Run] = []
    pending: list[Term] = []
    after = None
    for term in statement.terms:
        if term.key not in shared:
            pending.append(term)
            continue
        if pending:
            runs.append(Run(tuple(pending), after, term.key))
        pending, after = [], term.key
    return [*runs, Run(tuple(pending), after, None)] if pending else runs


def _swaps(firsts: list[Run], seconds: list[Run]) -> list[Swap]:
    following = {run.after: run for run in seconds}
    preceding = {run.before: run for run in seconds}
    facing = ((run, following.get(run.after) or preceding.get(run.before)) for run in firsts)
    return [Swap(run, other) for run, other in facing if other]
