"""The revisions of one memory as a graph. Clocks play no part in it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from mnemo_tui.core.revision import Revision


class Lineage:
    """Parents that are not among the revisions are taken not to exist."""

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
