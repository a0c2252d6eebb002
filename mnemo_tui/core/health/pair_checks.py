"""Duplicates and contradictions among memories and hand-written rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemo_tui.core.health import calibration, duplicates
from mnemo_tui.core.health.findings import (
    Check,
    Finding,
    Fix,
    LintSubject,
    Passage,
    finding,
    quoted,
)
from mnemo_tui.core.health.neighbours import Neighbours
from mnemo_tui.core.model.graph import undated
from mnemo_tui.core.model.inference import speaks_of_project
from mnemo_tui.core.model.memory import GLOBAL, Category, Memory
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.text import compare
from mnemo_tui.core.text.compare import ParsedText, Verdict

_REPORTED = (Verdict.DUPLICATE, Verdict.CONTRADICTION, Verdict.ALIKE)
_HISTORY = (Category.EVENT, Category.CASE)
# A statement at odds with more than this is a row of a list, as are the others.
_MOST_RIVALS = 4


class Pair(NamedTuple):
    older: LintSubject
    newer: LintSubject
    verdict: Verdict


class _Place(NamedTuple):
    scope: str
    subject: int | str | None
    """An entity or a package."""

    def wider(self) -> "set[_Place]":
        """What is global holds in a project too, and what has no entity may be about any."""
        subjects = (self.subject, None)
        return {_Place(scope, each) for scope in (self.scope, GLOBAL) for each in subjects} - {self}


def find_pairs(
    sources: Sequence[LintSubject], subjects: Mapping[int, int], progress: Progress = unreported
) -> list[Pair]:
    """Compare within each scope, and each project with global.

    `sources` come oldest first. `subjects` gives the entity that a memory is an observation of:
    "lives in Oslo" says something else of each person.
    """
    copies: defaultdict[object, list[LintSubject]] = defaultdict(list)
    for done, source in enumerate(sources, 1):
        copies[_place(source, subjects), compare.wording(source.text)].append(source)
        progress("group", done, len(sources))
    restated = [pair for group in copies.values() for pair in _restatements(group)]
    dropped = {id(pair.older) for pair in restated}
    distinct = [each for each in sources if id(each) not in dropped and not _is_listing(each)]
    judged = filter(_is_reportable, _judged(distinct, subjects, progress))
    return restated + _without_lists(list(judged))


def _is_listing(source: LintSubject) -> bool:
    """What calibration copies from a manifest is no statement, and calibration checks it."""
    return isinstance(source, Memory) and calibration.tag_of(source) is not None


def _is_reportable(pair: Pair) -> bool:
    older, newer, verdict = pair
    if not isinstance(older, Memory) or not isinstance(newer, Memory):
        return True
    if verdict is not Verdict.CONTRADICTION:
        is_derived = newer.derived_from == older.uuid
        return older.scope == newer.scope and not is_derived
    if older.category in _HISTORY and newer.category in _HISTORY:
        return False
    # "This repo uses tabs" is meant as an exception to a global rule.
    local = newer if older.scope == GLOBAL else older
    return older.scope == newer.scope or not speaks_of_project(local.text)


def findings_of(pairs: Iterable[Pair]) -> Iterator[Finding]:
    """At most one finding of a kind against each source, so a cluster of n gives n - 1."""
    latest = {(id(pair.older), pair.verdict): pair for pair in pairs}
    for older, newer, verdict in latest.values():
        if verdict is Verdict.CONTRADICTION:
            yield _contradiction(older, newer)
        else:
            yield _duplicate(older, newer)


def _place(source: LintSubject, subjects: Mapping[int, int]) -> _Place:
    return _Place(
        source.scope,
        subjects.get(source.id, source.package) if isinstance(source, Memory) else None,
    )


def _restatements(group: list[LintSubject]) -> Iterator[Pair]:
    memories = [each for each in group if isinstance(each, Memory)]
    kept = duplicates.survivor(memories) if memories else group[0]
    return (Pair(each, kept, Verdict.DUPLICATE) for each in group if each is not kept)


def _judged(
    sources: Sequence[LintSubject], subjects: Mapping[int, int], progress: Progress
) -> Iterator[Pair]:
    statements: list[ParsedText] = []
    for source in sources:
        statements.append(compare.read(undated(source.text)))
        progress("read", len(statements), len(sources))
    places = [_place(source, subjects) for source in sources]
    for older, newer in _candidates(statements, places, progress):
        verdict = compare.judge(statements[older], statements[newer])
        if verdict in _REPORTED:
            yield Pair(sources[older], sources[newer], verdict)


def _candidates(
    statements: Sequence[ParsedText], places: Sequence[_Place], progress: Progress
) -> Iterator[tuple[int, int]]:
    """The numbers of the statements worth comparing, the lower first."""
    keys: defaultdict[_Place, dict[int, frozenset[str]]] = defaultdict(dict)
    for number, place in enumerate(places):
        keys[place][number] = statements[number].topics
    indexes = {place: Neighbours(held) for place, held in keys.items()}
    for number, place in enumerate(places):
        own = keys[place][number]
        near = {other for other in indexes[place].of(number, own) if other < number}
        for wider in place.wider() & indexes.keys():
            near |= indexes[wider].of(number, own)
        yield from ((min(other, number), max(other, number)) for other in sorted(near))
        progress("compare", number + 1, len(places))


def _without_lists(pairs: list[Pair]) -> list[Pair]:
    rivals = Counter(
        (id(source), pair.verdict, pair.older.scope, pair.newer.scope)
        for pair in pairs
        for source in pair[:2]
    )
    return [
        Pair(older, newer, verdict)
        for older, newer, verdict in pairs
        if verdict is Verdict.DUPLICATE
        or all(
            rivals[id(each), verdict, older.scope, newer.scope] <= _MOST_RIVALS
            for each in (older, newer)
        )
    ]


def _contradiction(older: LintSubject, newer: LintSubject) -> Finding:
    detail = f"{quoted(newer)} may contradict {quoted(older)}"
    if isinstance(older, Passage) or isinstance(newer, Passage):
        return finding(Check.CONTRADICTION, (older, newer), detail, Fix.ARCHIVE)
    return finding(Check.CONTRADICTION, (older, newer), detail, Fix.SUPERSEDE, Fix.KEEP, Fix.MERGE)


def _duplicate(older: LintSubject, newer: LintSubject) -> Finding:
    if isinstance(older, Passage) or isinstance(newer, Passage):
        detail = f"{quoted(older)} may repeat {quoted(newer)}; if so, the line can leave the file"
        return finding(Check.DUPLICATE, (older, newer), detail, Fix.ARCHIVE)
    kept = duplicates.survivor([older, newer])
    copy = newer if kept is older else older
    safe = duplicates.is_safe(copy, kept)
    detail = f"{quoted(copy)} {'repeats' if safe else 'may repeat'} {quoted(kept)}"
    return finding(Check.DUPLICATE, (copy, kept), detail, Fix.MERGE, Fix.KEEP, safe=safe)
