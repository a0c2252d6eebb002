"""Duplicates and contradictions among memories and hand-written rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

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
from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.inference import speaks_of_project
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.pairs.neighbours import Group
from mnemo_tui.core.pairs.verdicts import CERTAIN, VERY_SURE, Judgement, Verdict
from mnemo_tui.core.progress import Progress
from mnemo_tui.core.text import compare

if TYPE_CHECKING:
    from mnemo_tui.core.pairs.signals import Floats

_HISTORY = (Category.EVENT, Category.CASE)
_DOCUMENTS = (".md", ".mdc", ".markdown", ".txt", "")
# The rows of a list look like rivals, and a document's author had the other rules in view.
_MARGIN_OF_SIBLINGS = VERY_SURE
_DOUBT = 1.5


class Pair(NamedTuple):
    older: LintSubject
    newer: LintSubject
    judgement: Judgement
    are_rows: bool = False
    """Whether each is one of many that are built alike."""

    @property
    def margin(self) -> float:
        """The judgement's margin, less what the origin of the two speaks against it."""
        document = _document_of(self.older)
        together = document is not None and document == _document_of(self.newer)
        return self.judgement.margin - (together or self.are_rows) * _MARGIN_OF_SIBLINGS

    @property
    def is_reported(self) -> bool:
        return self.margin >= 0 and _could_hold(self.judgement.leaning, self.older, self.newer)

    @property
    def is_doubtful(self) -> bool:
        is_near = abs(self.margin) < _DOUBT
        return is_near and _could_hold(self.judgement.leaning, self.older, self.newer)


class _Place(NamedTuple):
    scope: str
    subject: int | str | None
    """An entity, a package or a plain folder."""

    def wider(self) -> "set[_Place]":
        """What is global holds in a project too, and what has no entity may be about any."""
        subjects = (self.subject, None)
        return {_Place(scope, each) for scope in (self.scope, GLOBAL) for each in subjects} - {self}


def restatements(
    sources: Sequence[LintSubject], subjects: Mapping[int, int]
) -> tuple[list[Pair], list[LintSubject]]:
    """Pair each copy with the one that should stay, and list the sources that are left to judge.

    `subjects` gives the entity that a memory is an observation of: "lives in Oslo" says something
    else of each person.
    """
    copies: defaultdict[object, list[LintSubject]] = defaultdict(list)
    for source in sources:
        copies[_place(source, subjects), compare.wording(source.text)].append(source)
    restated = [pair for group in copies.values() for pair in _with_survivor(group)]
    dropped = {id(pair.older) for pair in restated}
    return restated, [each for each in sources if id(each) not in dropped and not _is_listing(each)]


def candidates(
    sources: Sequence[LintSubject],
    subjects: Mapping[int, int],
    topics: Sequence[frozenset[str]],
    vectors: "Floats | None",
    progress: Progress,
) -> tuple[list[tuple[int, int]], set[int]]:
    """The numbers of near neighbours, the lower first, and of the sources that are rows of a list.

    A scope is compared with global too.
    """
    numbers: defaultdict[_Place, list[int]] = defaultdict(list)
    for number, source in enumerate(sources):
        numbers[_place(source, subjects)].append(number)
    groups = {place: Group(held, topics, vectors) for place, held in numbers.items()}
    wanted = [
        (place, other) for place in groups for other in {place, *place.wider()} & groups.keys()
    ]
    found: set[tuple[int, int]] = set()
    rows: set[int] = set()
    done, total = 0, sum(len(numbers[place]) for place, _ in wanted)
    for place, other in wanted:
        for number, partners, is_row in groups[place].partners_in(groups[other]):
            found.update((min(number, each), max(number, each)) for each in partners)
            rows.update([number] * is_row)
            progress("find neighbours", done := done + 1, total)
    return sorted(found), rows


def _is_listing(source: LintSubject) -> bool:
    """Tell whether calibration copied this from a manifest.

    Such a copy is no statement, and calibration checks it.
    """
    return isinstance(source, Memory) and calibration.tag_of(source) is not None


def _document_of(source: LintSubject) -> object:
    """The file of prose that it is a part of. A file of records is a store, with many authors."""
    if isinstance(source, Passage):
        return source.path
    file = source.source.file if source.source.line else None
    return (source.home, file) if file and PurePath(file).suffix.lower() in _DOCUMENTS else None


def _could_hold(verdict: Verdict, older: LintSubject, newer: LintSubject) -> bool:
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
    reported = sorted((pair for pair in pairs if pair.is_reported), key=lambda pair: pair.margin)
    likeliest = {(id(pair.older), pair.judgement.leaning): pair for pair in reported}
    for older, newer, judgement, _ in likeliest.values():
        if judgement.leaning is Verdict.CONTRADICTION:
            yield _contradiction(older, newer)
        else:
            yield _duplicate(older, newer)


def _place(source: LintSubject, subjects: Mapping[int, int]) -> _Place:
    if isinstance(source, Passage):
        return _Place(source.scope, None)
    return _Place(source.scope, subjects.get(source.id, source.part))


def _with_survivor(group: list[LintSubject]) -> Iterator[Pair]:
    memories = [each for each in group if isinstance(each, Memory)]
    kept = duplicates.survivor(memories) if memories else group[0]
    same = Judgement(Verdict.DUPLICATE, CERTAIN)
    return (Pair(each, kept, same) for each in group if each is not kept)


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
