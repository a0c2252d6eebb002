"""Running the checks. Nothing here changes a memory or a file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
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
from mnemo_tui.core.health.pair_checks import Pair
from mnemo_tui.core.model.memory import GLOBAL, Memory, Status
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.core.text.compare import Verdict
from mnemo_tui.core.text.compare.verdict import SAME_MEANING
from mnemo_tui.services import access, embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.health import instruction_files, places
from mnemo_tui.services.health.dead_paths import check_paths
from mnemo_tui.services.memories import lookalikes, queries
from mnemo_tui.store import contradictions
from mnemo_tui.store import lint as rows

_IN_A_CHAIN = (Status.ACTIVE, Status.SUPERSEDED, Status.CONSOLIDATED)
# The model reads a few hundred texts a second; beyond this many, only stored vectors are used.
_MOST_TO_EMBED = 600
_LOADED_AT_ONCE = 1000


def run(
    mnemo: Mnemo,
    scope: str | None = None,
    progress: Progress = unreported,
    *,
    with_dismissed: bool = False,
) -> Report:
    """Check every memory of the scope, and the hand-written parts of its instruction files."""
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
    findings += instruction_files.without_noise(_pairs(mnemo, sources, progress), files, quotable)
    _note_contradictions(mnemo, memories, undismissed(mnemo, findings))
    return report((_marked if with_dismissed else undismissed)(mnemo, findings), len(memories))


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
        pairs = (each for each in _pairs(mnemo, [*rules, *memories], progress) if each.passages)
        findings = instruction_files.check(mnemo, files)
        findings += instruction_files.without_noise(pairs, files, memories)
        return report_on_files(
            (_marked if with_dismissed else undismissed)(mnemo, findings), len(files)
        )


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


def _pairs(mnemo: Mnemo, sources: Sequence[LintSubject], progress: Progress) -> Iterator[Finding]:
    return pair_checks.findings_of(_settled(mnemo, related_pairs(mnemo, sources, progress)))


def of_memory(mnemo: Mnemo, memory: Memory) -> list[Finding]:
    """The findings on one memory that need neither the model nor the linked files."""
    if rule := find_secret(memory.text):
        return undismissed(mnemo, [memory_checks.secret_finding(memory, rule)])
    own = [memory] if memory.status is Status.ACTIVE else []
    findings = list(_check_links(mnemo, own, Selection(ids=(memory.id,))))
    if own:
        findings += memory_checks.check_memory(memory, mnemo.now())
        findings += places.check_outdated(mnemo, own, thorough=False)
        among = access.in_sight_of(mnemo, memory.scope)
        near = [each for each, _ in lookalikes.judged(mnemo, memory.text, among)]
        group = {each.id: each for each in (*near, memory) if not find_secret(each.text)}
        ordered = sorted(group.values(), key=lambda each: (each.created_at, each.id))
        sure = (each for each in related_pairs(mnemo, ordered) if each.verdict is not Verdict.ALIKE)
        findings += (each for each in pair_checks.findings_of(sure) if memory.id in each.memory_ids)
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


def related_pairs(
    mnemo: Mnemo, sources: Sequence[LintSubject], progress: Progress = unreported
) -> list[Pair]:
    subjects = rows.subjects(mnemo.db, (each.id for each in sources if isinstance(each, Memory)))
    return pair_checks.find_pairs(sources, subjects, progress)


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
    """Links to files, and to other memories."""
    yield from check_paths(mnemo, sources)
    orphans = rows.orphans(mnemo.db, replace(among, statuses=_IN_A_CHAIN))
    yield from (
        memory_checks.orphan_finding(each) for each in orphans if not find_secret(each.text)
    )


def _settled(mnemo: Mnemo, found: list[Pair]) -> list[Pair]:
    """Let the model decide the pairs that words alone cannot. Without it they go unreported."""
    sure = [pair for pair in found if pair.verdict is not Verdict.ALIKE]
    unsure = [pair for pair in found if pair.verdict is Verdict.ALIKE]
    closeness = _closeness(mnemo, unsure) if unsure else []
    alike = (
        pair for pair, cosine in zip(unsure, closeness, strict=False) if cosine >= SAME_MEANING
    )
    return [pair._replace(verdict=Verdict.DUPLICATE) for pair in alike] + sure


def _closeness(mnemo: Mnemo, unsure: list[Pair]) -> list[float]:
    """The cosine of each pair, for as many of the first pairs as time allows."""
    sides = [source for pair in unsure for source in (pair.older, pair.newer)]
    ids = [each.id for each in sides if isinstance(each, Memory)]
    if len(ids) == len(sides) and embeddings.status(mnemo).missing <= _MOST_TO_EMBED:
        vectors = embeddings.vectors_of(mnemo, ids)
    else:
        vectors = embeddings.embed(mnemo, [each.text for each in sides[:_MOST_TO_EMBED]])
    return [] if vectors is None else list((vectors[0::2] * vectors[1::2]).sum(axis=1))
