"""Comparing memories and hand-written rules with their near neighbours.

A quick head judges every pair. The entailment model, which is a hundred times slower, then looks
at those that the head reports or suspects. All verdicts are kept, so a pair is judged once.
"""

import hashlib
import math
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

from mnemo_tui.core.display import counted
from mnemo_tui.core.health import pair_checks
from mnemo_tui.core.health.findings import LintSubject
from mnemo_tui.core.health.pair_checks import Pair
from mnemo_tui.core.model.graph import undated
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.pairs import verdicts
from mnemo_tui.core.pairs.verdicts import CERTAIN, Basis, Evidence, Judgement, Verdict
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.text.compare import read
from mnemo_tui.models.model_files import ModelError
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.health import judge
from mnemo_tui.services.health.senses import Senses, senses_of
from mnemo_tui.store import lint as lint_rows
from mnemo_tui.store import verdicts as rows

_LANGUAGE_MODEL = "language model"
_SUSPECT_MARGIN = -4.0
# What keeps a first lint of 1,000 memories under 30 seconds on two cores.
_SUSPECTS_A_SOURCE, _SUSPECTS_ANYWAY = 0.4, 300
_QUICK_BATCH, _SLOW_BATCH = 1000, 16
_MAX_THREADS = 4

_Numbers = tuple[int, int]


class Compared(NamedTuple):
    pairs: list[Pair]
    """Every pair that was judged, whether it is reported or not."""
    note: str | None
    unjudged: int


def compare(
    mnemo: Mnemo,
    sources: Sequence[LintSubject],
    progress: Progress = unreported,
    patience: float | None = None,
    *,
    passages_only: bool = False,
) -> Compared:
    """Use the models that are here, for up to `patience` seconds. `sources` come oldest first.

    With `passages_only`, no memory is judged against another.
    """
    deadline = time.monotonic() + (math.inf if patience is None else patience)
    comparison = _Comparison(mnemo, sources, progress)
    comparison.use_meaning(hurried=patience is not None)
    comparison.find_neighbours(passages_only=passages_only)
    comparison.judge_quickly(keep=True)
    note, unjudged = None, 0
    try:
        unjudged = comparison.infer(deadline)
    except ModelError as error:
        note = f"Lint ran without its judge, which {judge.BENEFIT}: {error}."
    if unjudged:
        note = f"The judge has yet to see {counted(unjudged, 'pair')}; the next lint goes on there."
    return Compared(comparison.pairs(), note, unjudged)


def without_models(
    mnemo: Mnemo, sources: Sequence[LintSubject], progress: Progress = unreported
) -> list[Pair]:
    """Judge by words alone, and by the verdicts that were kept. Nothing is written."""
    comparison = _Comparison(mnemo, sources, progress)
    comparison.find_neighbours()
    comparison.add_known_partners()
    comparison.judge_quickly(keep=False)
    return comparison.pairs()


def record(mnemo: Mnemo, pair: Pair, verdict: Verdict) -> None:
    """Keep a language model's verdict, which stands above any head's until a text changes."""
    if verdict is Verdict.COMPATIBLE:
        judgement = Judgement(pair.judgement.leaning, -CERTAIN)
    else:
        judgement = Judgement(verdict, CERTAIN)
    with mnemo.db.write():
        rows.put(mnemo.db, _LANGUAGE_MODEL, [(_key(pair.older, pair.newer), judgement)])


class _Comparison:
    """One run. A pair is known by the numbers of its two sources."""

    def __init__(self, mnemo: Mnemo, sources: Sequence[LintSubject], progress: Progress) -> None:
        self._mnemo, self._progress = mnemo, progress
        ids = (each.id for each in sources if isinstance(each, Memory))
        self._subjects = lint_rows.subjects(mnemo.db, ids)
        self._restated, self._sources = pair_checks.restatements(sources, self._subjects)
        self._texts = [read(undated(each.text)) for each in self._sources]
        self._senses: Senses | None = None
        self._quick_basis = Basis.WORDS
        self._list_rows: set[int] = set()
        self._keys: dict[_Numbers, rows.Key] = {}
        self._judged: dict[str, dict[_Numbers, Judgement]] = {}

    def use_meaning(self, *, hurried: bool) -> None:
        self._senses = senses_of(self._mnemo, self._sources, self._progress, hurried=hurried)
        if self._senses and self._senses.fit_the_heads:
            self._quick_basis = Basis.MEANING

    def find_neighbours(self, *, passages_only: bool = False) -> None:
        topics = [text.topics for text in self._texts]
        vectors = self._senses.vectors if self._senses else None
        near, self._list_rows = pair_checks.candidates(
            self._sources, self._subjects, topics, vectors, self._progress
        )
        self._add(near)
        if passages_only:
            self._keys = {numbers: key for numbers, key in self._keys.items() if key.one is None}

    def add_known_partners(self) -> None:
        """Add the pairs that a model found, whose texts may have no word in common."""
        numbers = {each.id: n for n, each in enumerate(self._sources) if isinstance(each, Memory)}
        for ids in rows.related(self._mnemo.db, numbers):
            if numbers.keys() >= set(ids):
                older, newer = sorted(numbers[each] for each in ids)
                self._add([(older, newer)])

    def judge_quickly(self, *, keep: bool) -> None:
        name = verdicts.edition(self._quick_basis)
        wanted = [numbers for numbers in self._keys if numbers not in self._by(name)]
        for start in range(0, len(wanted), _QUICK_BATCH):
            batch = wanted[start : start + _QUICK_BATCH]
            judged = {numbers: verdicts.judge(self._evidence(numbers)) for numbers in batch}
            self._by(name).update(judged)
            if keep:
                self._keep(name, batch)
            self._progress("compare", start + len(batch), len(wanted))

    def infer(self, deadline: float) -> int:
        """Let the entailment model judge the suspects, and count those that it had no time for."""
        judge.require(self._mnemo)
        name = verdicts.edition(Basis.ENTAILMENT)
        settled = self._by(name) | self._by(_LANGUAGE_MODEL)
        most = max(_SUSPECTS_ANYWAY, int(_SUSPECTS_A_SOURCE * len(self._sources)))
        wanted = [numbers for numbers in islice(self._suspects(), most) if numbers not in settled]
        if not wanted or time.monotonic() >= deadline:
            return len(wanted)
        model = judge.load(self._mnemo)

        def judged(numbers: _Numbers) -> Judgement:
            evidence = self._evidence(numbers)
            inference = model.infer(evidence.a.text, evidence.b.text)
            return verdicts.judge(evidence._replace(inference=inference))

        with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
            for start in range(0, len(wanted), _SLOW_BATCH):
                batch = wanted[start : start + _SLOW_BATCH]
                self._by(name).update(zip(batch, pool.map(judged, batch), strict=True))
                self._keep(name, batch)
                self._progress("judge", start + len(batch), len(wanted))
                if time.monotonic() >= deadline:
                    return len(wanted) - start - len(batch)
        return 0

    def pairs(self) -> list[Pair]:
        """Give each pair the best verdict that there is."""
        best: dict[_Numbers, Judgement] = {}
        for name in _judges():
            best |= self._by(name)
        return self._restated + [self._pair(numbers, best[numbers]) for numbers in sorted(best)]

    def _pair(self, numbers: _Numbers, judgement: Judgement) -> Pair:
        older, newer = (self._sources[each] for each in numbers)
        return Pair(older, newer, judgement, self._list_rows.issuperset(numbers))

    def _add(self, pairs: Iterable[_Numbers]) -> None:
        self._keys |= {(a, b): _key(self._sources[a], self._sources[b]) for a, b in pairs}

    def _suspects(self) -> Iterator[_Numbers]:
        """What the quick head reports, then each text's likeliest partner, if in English."""
        quick = self._by(verdicts.edition(self._quick_basis))
        seen: set[int] = set()
        margins = ((self._pair(numbers, said).margin, numbers) for numbers, said in quick.items())
        for margin, numbers in sorted(margins, reverse=True):
            is_suspect = margin >= 0 or (margin >= _SUSPECT_MARGIN and not seen.issuperset(numbers))
            if is_suspect and all(judge.can_read(self._texts[each].text) for each in numbers):
                seen.update(numbers)
                yield numbers

    def _evidence(self, numbers: _Numbers) -> Evidence:
        a, b = numbers
        if self._senses is None or self._quick_basis is Basis.WORDS:
            return Evidence.of(self._texts[a], self._texts[b])
        return Evidence.of(self._texts[a], self._texts[b], (self._senses.of(a), self._senses.of(b)))

    def _by(self, name: str) -> dict[_Numbers, Judgement]:
        """The verdicts of one judge, starting from those that were kept."""
        if name not in self._judged:
            hashes = (key.pair for key in self._keys.values())
            kept = rows.get(self._mnemo.db, name, hashes)
            self._judged[name] = {n: kept[k.pair] for n, k in self._keys.items() if k.pair in kept}
        return self._judged[name]

    def _keep(self, name: str, batch: list[_Numbers]) -> None:
        judged = [(self._keys[numbers], self._by(name)[numbers]) for numbers in batch]
        self._mnemo.db.write_if_free(lambda: rows.put(self._mnemo.db, name, judged))


def _judges() -> list[str]:
    """Name the judges, the weakest first."""
    return [*map(verdicts.edition, Basis), _LANGUAGE_MODEL]


def _key(first: LintSubject, second: LintSubject) -> rows.Key:
    """Name a pair by its texts and its memories, so that it goes when either is forgotten."""
    ids = sorted(each.id for each in (first, second) if isinstance(each, Memory))
    named = ascii([ids, sorted([first.text, second.text])])
    one, other = [None, None, *ids][-2:]
    return rows.Key(hashlib.sha256(named.encode()).hexdigest()[:16], one, other)
