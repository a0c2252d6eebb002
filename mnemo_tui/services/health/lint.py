"""Running the checks. Nothing here changes a memory or a file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from mnemo_tui.core.health import memory_checks, pair_checks
from mnemo_tui.core.health.findings import (
    Check,
    Finding,
    LintSubject,
    Report,
    report,
    report_on_files,
)
from mnemo_tui.core.model.choices import GLOBAL, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.health import file_pairs, instruction_files, pairs, places
from mnemo_tui.services.health.dead_paths import check_paths
from mnemo_tui.services.memories import lookalikes, queries
from mnemo_tui.store import contradictions, selections, verdicts
from mnemo_tui.store import lint as rows

AGENT_PATIENCE = 20.0
"""Clients give up on a tool after about a minute."""

_IN_A_CHAIN = (Status.ACTIVE, Status.SUPERSEDED, Status.CONSOLIDATED)
_NEAR = 8
_LOADED_AT_ONCE = 1000


def run(
    mnemo: Mnemo,
    scope: str | None = None,
    progress: Progress = unreported,
    *,
    with_dismissed: bool = False,
    patience: float | None = None,
) -> Report:
    """Check every memory of the scope, and the hand-written parts of its instruction files.

    `patience` is how many seconds the models may take; what they leave is done in a later run.
    """
    selection = in_use(mnemo, scope)
    anchoring.catch_up(mnemo, selection.scopes)
    memories = oldest_first(mnemo, selection, progress)
    files = instruction_files.in_reach(mnemo, selection.scopes)
    findings = instruction_files.check(mnemo, files)
    sources: list[LintSubject] = [*instruction_files.rules_in(files)]
    now = mnemo.now()
    for done, memory in enumerate(memories, 1):
        progress("check", done, len(memories))
        # Other findings quote their sources, so one with a secret gets no other.
        if rule := find_secret(memory.text):
            findings.append(memory_checks.secret_finding(memory, rule))
        else:
            sources.append(memory)
            findings += memory_checks.check_memory(memory, now)
    quotable = [each for each in sources if isinstance(each, Memory)]
    findings += places.check_outdated(mnemo, quotable, thorough=True)
    findings += places.check_misplaced(mnemo, quotable)
    findings += _check_links(mnemo, quotable, selection)
    compared = pairs.compare(mnemo, sources, progress, patience)
    findings += pair_checks.findings_of(file_pairs.without_noise(compared.pairs, files))
    _note_contradictions(mnemo, memories, undismissed(mnemo, findings))
    found = report((_marked if with_dismissed else undismissed)(mnemo, findings), len(memories))
    return replace(found, note=compared.note, unjudged=compared.unjudged)


def of_files(
    mnemo: Mnemo,
    paths: Iterable[Path],
    progress: Progress = unreported,
    *,
    with_dismissed: bool = False,
) -> Report:
    """Check these files alone. Where there is a store, its memories and dismissals count too."""
    with _any_store(mnemo) as mnemo:
        files = instruction_files.named(mnemo, paths)
        scopes = tuple({GLOBAL, *(each.scope for each in files)})
        rules = instruction_files.rules_in(files)
        stored = oldest_first(
            mnemo, Selection(scopes=scopes if rules else (), unexpired_at=mnemo.now()), progress
        )
        memories = [each for each in stored if not find_secret(each.text)]
        compared = pairs.compare(mnemo, [*rules, *memories], progress, passages_only=True)
        paired = pair_checks.findings_of(file_pairs.without_noise(compared.pairs, files))
        findings = instruction_files.check(mnemo, files)
        findings += (each for each in paired if each.passages)
        shown = (_marked if with_dismissed else undismissed)(mnemo, findings)
        return replace(report_on_files(shown, len(files)), note=compared.note)


@contextmanager
def _any_store(mnemo: Mnemo) -> Iterator[Mnemo]:
    """The user's store, or else an empty one that leaves nothing behind, as on a CI machine."""
    if mnemo.paths.database.exists():
        yield mnemo
        return
    with TemporaryDirectory(prefix="mnemo-") as folder:
        paths = replace(mnemo.paths, home=Path(folder))
        with closing(Mnemo.open(paths, cwd=mnemo.cwd, clock=mnemo.clock)) as empty:
            yield empty


def of_memory(mnemo: Mnemo, memory: Memory) -> list[Finding]:
    """The findings on one memory that need neither a model nor the linked files."""
    if rule := find_secret(memory.text):
        return undismissed(mnemo, [memory_checks.secret_finding(memory, rule)])
    own = [memory] if memory.status is Status.ACTIVE else []
    findings = list(_check_links(mnemo, own, Selection(ids=(memory.id,))))
    if own:
        findings += memory_checks.check_memory(memory, mnemo.now())
        findings += places.check_outdated(mnemo, own, thorough=False)
        among = access.in_sight_of(mnemo, memory.scope)
        near = lookalikes.nearest(mnemo, memory.text, among, _NEAR)
        partners = tuple(chain.from_iterable(verdicts.related(mnemo.db, [memory.id])))
        near += selections.find(mnemo.db, replace(among, ids=partners))
        group = {each.id: each for each in (*near, memory) if not find_secret(each.text)}
        ordered = sorted(group.values(), key=lambda each: (each.created_at, each.id))
        found = pair_checks.findings_of(pairs.without_models(mnemo, ordered))
        findings += (each for each in found if memory.id in each.memory_ids)
    return report(undismissed(mnemo, findings), 1).findings


def in_use(mnemo: Mnemo, scope: str | None) -> Selection:
    """The active memories that the actor may be shown."""
    if mnemo.actor.is_agent:
        return access.recallable(mnemo, scope, include_private=False)
    return Selection(scopes=access.scopes_to_read(mnemo, scope), unexpired_at=mnemo.now())


def oldest_first(mnemo: Mnemo, selection: Selection, progress: Progress) -> list[Memory]:
    ids = queries.ids(mnemo, selection, Order.OLDEST)
    memories: list[Memory] = []
    for start in range(0, len(ids), _LOADED_AT_ONCE):
        memories += queries.load(mnemo, ids[start : start + _LOADED_AT_ONCE])
        progress("load", len(memories), len(ids))
    return memories


def undismissed(mnemo: Mnemo, findings: Iterable[Finding]) -> list[Finding]:
    """Each finding once, without those that were dismissed."""
    return [each for each in _marked(mnemo, findings) if not each.is_dismissed]


def _note_contradictions(mnemo: Mnemo, scanned: Sequence[Memory], findings: list[Finding]) -> None:
    """Keep what was found, so that agents get the older of each pair marked."""
    found = (each.memory_ids for each in findings if each.check is Check.CONTRADICTION)
    pairs = [(ids[0], ids[1]) for ids in found if len(ids) == 2]

    def note() -> None:
        contradictions.replace_among(mnemo.db, (each.id for each in scanned), pairs)

    mnemo.db.write_if_free(note)


def _marked(mnemo: Mnemo, findings: Iterable[Finding]) -> list[Finding]:
    dismissed = rows.dismissed(mnemo.db)
    distinct = {each.key: each for each in findings}
    return [each.dismissed() if key in dismissed else each for key, each in distinct.items()]


def _check_links(mnemo: Mnemo, sources: Sequence[Memory], among: Selection) -> Iterator[Finding]:
    """Check the memories' links to files and to other memories."""
    yield from check_paths(mnemo, sources)
    orphans = rows.orphans(mnemo.db, replace(among, statuses=_IN_A_CHAIN))
    yield from (
        memory_checks.orphan_finding(each) for each in orphans if not find_secret(each.text)
    )
