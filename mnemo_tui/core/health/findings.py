"""Findings, their fixes and the health score."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from mnemo_tui.core.display import one_line
from mnemo_tui.core.model.choices import Category, Choice
from mnemo_tui.core.model.memory import Memory

_QUOTED_LENGTH = 80
_SCORED_STORE = 100


class Check(Choice):
    """The kinds of fault that lint looks for, the gravest first."""

    SECRET = "secret"
    CONTRADICTION = "contradiction"
    DUPLICATE = "duplicate"
    OUTDATED = "outdated"
    MISPLACED = "misplaced"
    DEAD_PATH = "dead_path"
    DEAD_COMMAND = "dead_command"
    SKILL_FORMAT = "skill_format"
    OVERSIZED_FILE = "oversized_file"
    ORPHAN = "orphan"
    OVERLONG = "overlong"
    STALE = "stale"


_PENALTIES = {
    Check.CONTRADICTION: 10,
    Check.DUPLICATE: 5,
    Check.OUTDATED: 5,
    Check.MISPLACED: 3,
    Check.ORPHAN: 3,
    Check.STALE: 2,
}
# With no memories to weigh them against, every finding in a file must cost something.
_PENALTIES_IN_FILES = dict.fromkeys(Check, 5) | {Check.SECRET: 25, Check.CONTRADICTION: 10}


class Fix(Choice):
    KEEP = "keep"
    """Keep one memory and archive the other."""
    MERGE = "merge"
    SUPERSEDE = "supersede"
    """One memory replaces the other, which stays in its chain."""
    ARCHIVE = "archive"
    VERIFY = "verify"
    """Confirm that the memory still holds."""
    FOLLOW = "follow"
    """Rewrite a path that git shows as renamed."""
    MOVE = "move"
    """Put a global memory in the project that it is about."""
    DETACH = "detach"
    """Drop a link to a memory that is gone."""
    DISMISS = "dismiss"
    REOPEN = "reopen"
    """Take a dismissal back."""


@dataclass(frozen=True)
class Passage:
    """A hand-written rule in an instruction file."""

    path: Path
    line: int
    scope: str
    text: str


LintSubject = Memory | Passage


@dataclass(frozen=True, kw_only=True)
class Finding:
    check: Check
    memory_ids: tuple[int, ...]
    """Of two, the one that a fix keeps by default comes last."""
    detail: str
    fixes: tuple[Fix, ...]
    """The likeliest first."""
    safe: bool
    """Whether the first fix loses nothing, and so may be applied unasked."""
    heuristic: bool = True
    key: str
    """Names the finding across runs, and holds nothing of a memory's text."""
    scope: str
    category: Category | None
    passages: tuple[Passage, ...]
    belongs_in: str | None = None
    """The project that a misplaced memory is about."""

    @property
    def is_dismissed(self) -> bool:
        return Fix.REOPEN in self.fixes

    @property
    def place(self) -> Passage:
        """The passage that the detail of a finding in files speaks of first."""
        first = (each for each in self.passages if self.detail.startswith(f"{label(each)} "))
        return next(first, self.passages[0])

    @property
    def message(self) -> str:
        """The detail of a finding in files, without the place that it begins with."""
        return self.detail.removeprefix(f"{label(self.place)} ").removeprefix(f"{self.place.path} ")

    def dismissed(self) -> "Finding":
        return replace(self, fixes=(Fix.REOPEN,), safe=False)


@dataclass(frozen=True)
class Report:
    health_score: int
    scanned: int
    counts: dict[Check, int]
    findings: list[Finding]
    note: str | None = None
    """Why contradictions and duplicates may have been missed, and the way out."""
    unjudged: int = 0
    """How many pairs the entailment model had no time for."""

    def without(self, settled: Iterable[Finding], gone: Iterable[int] = ()) -> "Report":
        """What remains once some findings are settled and some memories are out of use."""
        keys, ids = {finding.key for finding in settled}, set(gone)
        standing = (each for each in self.findings if each.key not in keys)
        left = report([each for each in standing if ids.isdisjoint(each.memory_ids)], self.scanned)
        return replace(left, note=self.note, unjudged=self.unjudged)


def report(findings: Iterable[Finding], scanned: int) -> Report:
    gravity = {check: rank for rank, check in enumerate(Check)}
    ordered = sorted(findings, key=lambda each: (gravity[each.check], each.memory_ids))
    counts = Counter(each.check for each in ordered if not each.is_dismissed)
    penalty = sum(counts[check] * points for check, points in _PENALTIES.items())
    score = round(100 - penalty * _SCORED_STORE / max(scanned, _SCORED_STORE))
    return Report(max(0, score), scanned, dict(counts), ordered)


def report_on_files(findings: Iterable[Finding], files: int) -> Report:
    """Make a report of findings in files, in the order of the files' lines."""
    ordered = sorted(findings, key=lambda each: (each.place.path, each.place.line))
    counts = Counter(each.check for each in ordered if not each.is_dismissed)
    penalty = sum(_PENALTIES_IN_FILES[check] * count for check, count in counts.items())
    return Report(max(0, 100 - penalty), files, dict(counts), ordered)


def finding(
    check: Check, sources: Iterable[LintSubject], detail: str, *fixes: Fix, safe: bool = False
) -> Finding:
    """A finding about memories, passages or both. Fixes apply only to memories."""
    about = list(sources)
    memories = [each for each in about if isinstance(each, Memory)]
    names = sorted(
        each.uuid if isinstance(each, Memory) else f"{each.path} {each.text}" for each in about
    )
    return Finding(
        check=check,
        memory_ids=tuple(each.id for each in memories),
        detail=detail,
        fixes=(*fixes, Fix.DISMISS) if memories else (Fix.DISMISS,),
        safe=safe,
        key=hashlib.sha256(ascii([check.value, *names]).encode()).hexdigest()[:10],
        scope=about[-1].scope,
        category=memories[-1].category if memories else None,
        passages=tuple(each for each in about if isinstance(each, Passage)),
    )


def label(source: LintSubject) -> str:
    return f"memory {source.id}" if isinstance(source, Memory) else f"{source.path}:{source.line}"


def quoted(source: LintSubject) -> str:
    return f'{label(source)} "{one_line(source.text, _QUOTED_LENGTH)}"'
