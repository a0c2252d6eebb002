"""Joining the lines of history that machines wrote apart.

Everything here depends on the revisions alone, so machines that merge the same heads make the
same revision. Changing a rule changes what a merge's UUID stands for: it takes a new layout.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.limits import MAX_TAGS
from mnemo_tui.core.model.memory import STATE_FIELDS, State
from mnemo_tui.core.model.revision import VOUCHED_FOR, Revision, differences
from mnemo_tui.core.text.compare import is_restatement

MERGE = "merge"
CONFLICT = "conflict"
RESOLVE = "resolve"

_MERGE_AUTHOR = "remote"
_MOST_GUARDED_FIRST = (Privacy.PRIVATE, Privacy.EPHEMERAL, Privacy.SHARED, Privacy.DURABLE)


class Lineage:
    """Revisions and their descent.

    Parents that are not among the revisions are taken not to exist.
    """

    def __init__(self, revisions: Iterable[Revision]) -> None:
        self._revisions = {revision.uuid: revision for revision in revisions}

    def add(self, revision: Revision) -> None:
        self._revisions[revision.uuid] = revision

    def parents(self, revision: Revision) -> list[Revision]:
        return [self._revisions[each] for each in _parents(revision) if each in self._revisions]

    def ancestry(self, *revisions: Revision) -> dict[str, Revision]:
        """These revisions and all that they descend from, by UUID."""
        found: dict[str, Revision] = {}
        unvisited = list(revisions)
        while unvisited:
            revision = unvisited.pop()
            if revision.uuid not in found:
                found[revision.uuid] = revision
                unvisited += self.parents(revision)
        return found

    def latest(self, revisions: Collection[Revision]) -> list[Revision]:
        """Those that none of the others descends from, in order of UUID."""
        behind = self.ancestry(*(parent for each in revisions for parent in self.parents(each)))
        return sorted((each for each in revisions if each.uuid not in behind), key=_uuid)

    def common_ancestor(self, one: Revision, other: Revision) -> Revision | None:
        of_one = self.ancestry(one)
        common = [each for each in self.ancestry(other).values() if each.uuid in of_one]
        return next(iter(self.latest(common)), None)


def converge(known: Sequence[Revision], new: Sequence[Revision]) -> list[Revision]:
    """What to append to a history so that it takes in `new`. Both come parents first."""
    lineage = Lineage([*known, *new])
    head, *others = lineage.latest([*known[-1:], *new])
    if not others and head not in new:
        return []
    merges = []
    for other in others:
        head = merge(head, other, lineage.common_ancestor(head, other))
        lineage.add(head)
        merges.append(head)
    return [*new, *merges]


def merge(one: Revision, other: Revision, ancestor: Revision | None) -> Revision:
    """Merge two revisions into a new one.

    Changes to different fields combine. Where both changed one, what the user reviewed wins.
    """
    winner, loser = sorted((one, other), key=lambda each: (not each.state.reviewed, each.uuid))
    base = ancestor.state if ancestor else None
    ours, theirs = winner.state.text, loser.state.text
    both_reworded = ours != theirs and (base is None or base.text not in (ours, theirs))
    # With no ancestor, two wordings of one fact met: nobody's edit is being overruled.
    clash = both_reworded and (base is not None or not is_restatement(ours, theirs))
    return Revision(
        uuid=str(uuid5(NAMESPACE_OID, f"{winner.uuid} {loser.uuid}")),
        parent=winner.uuid,
        merged=loser.uuid,
        action=CONFLICT if clash else MERGE,
        author=_MERGE_AUTHOR,
        at=max(one.at, other.at),
        state=_guarded(_combined(winner.state, loser.state, base), winner.state, loser.state),
    )


def overruled(history: Sequence[Revision]) -> list[Revision]:
    """The revisions whose text lost a conflict that no person has settled since."""
    lineage = Lineage(history)
    settled = lineage.ancestry(*(each for each in history if _settles(each, lineage)))
    losers = {
        parent.state.text: parent
        for each in history
        if each.action == CONFLICT and each.uuid not in settled
        for parent in lineage.parents(each)
        if parent.state.text not in (each.state.text, history[-1].state.text)
    }
    return list(losers.values())


def _settles(revision: Revision, lineage: Lineage) -> bool:
    reworded = all(revision.state.text != each.state.text for each in lineage.parents(revision))
    return revision.action == RESOLVE or (reworded and not revision.author.startswith("agent"))


def _combined(winner: State, loser: State, base: State | None) -> State:
    def source(*names: str) -> State:
        untouched = base and all(getattr(winner, name) == getattr(base, name) for name in names)
        return loser if untouched else winner

    values: dict[str, Any] = {name: getattr(source(name), name) for name in STATE_FIELDS}
    lifecycle = source("status", "successor")
    tags = _joined(winner.tags, loser.tags, base.tags if base else ())[:MAX_TAGS]
    paths = _joined(winner.paths, loser.paths, base.paths if base else ())[: MAX_TAGS - len(tags)]
    values.update(status=lifecycle.status, successor=lifecycle.successor, tags=tags, paths=paths)
    if winner.text != loser.text:
        values.update(summary=source("text").summary)
    if base is None:
        values.update(pinned=winner.pinned or loser.pinned)
    if base is None or not (winner.privacy.may_leave and loser.privacy.may_leave):
        values.update(privacy=min(winner.privacy, loser.privacy, key=_MOST_GUARDED_FIRST.index))
    return State(**values)


def _joined(
    ours: tuple[str, ...], theirs: tuple[str, ...], base: tuple[str, ...]
) -> tuple[str, ...]:
    """Keep what either side added, and drop what either side removed."""
    dropped = set(base) - (set(ours) & set(theirs))
    return tuple(each for each in dict.fromkeys(ours + theirs) if each not in dropped)


def _guarded(state: State, *sides: State) -> State:
    """Give a merged state no more approval than its sides had.

    An approval on one machine does not vouch for what an agent wrote on the other.
    """
    reviewed = all(side.reviewed for side in sides) or any(
        side.reviewed and not differences(side, state).keys() & VOUCHED_FOR for side in sides
    )
    waiting = all(side.status is Status.PENDING_REVIEW for side in sides if side.text == state.text)
    status = Status.PENDING_REVIEW if waiting and state.status is Status.ACTIVE else state.status
    return replace(state, reviewed=reviewed, status=status)


def parents_first(revisions: Iterable[Revision], known: Collection[str]) -> Iterator[Revision]:
    """Put new revisions in order, leaving out any whose ancestors are missing or form a circle."""
    waiting_for: dict[str, list[Revision]] = defaultdict(list)
    placed = set(known)
    unvisited = sorted(revisions, key=_uuid)
    while unvisited:
        revision = unvisited.pop()
        if missing := next((each for each in _parents(revision) if each not in placed), None):
            waiting_for[missing].append(revision)
        else:
            yield revision
            placed.add(revision.uuid)
            unvisited += waiting_for.pop(revision.uuid, [])


def _parents(revision: Revision) -> list[str]:
    return [each for each in (revision.parent, revision.merged) if each]


def _uuid(revision: Revision) -> str:
    return revision.uuid
