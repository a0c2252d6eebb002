"""The three-way merge, one memory at a time.

A line merge would conflict on neighbouring bullets and on two appends. Files hold no ids, so each
bullet is first matched with its memory: by exact text, then by clear similarity.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.text import tokens

_CLEARLY_SIMILAR = 0.5
_FEWEST_LOSSES_HELD = 3


class MergeOutcome(Enum):
    SAME = auto()
    IMPORT = auto()
    EXPORT = auto()
    ALIKE = auto()
    CONFLICT = auto()


@dataclass(frozen=True, kw_only=True)
class Sides:
    """All that a merge looks at."""

    base: Mapping[int, Version]
    """The last agreed block, by memory id."""
    file: Sequence[Version]
    wanted: Mapping[int, Version]
    """What the store would show now."""
    withheld: Mapping[int, Version]
    """Memories of the base that are still this file's, but out of the budget or unreviewed."""
    known: Mapping[str, Sequence[int]]
    """Other memories with the text of some bullet, such as archived ones."""
    ignored: Collection[str]
    """Texts that git or a failed erasure left in the file, which nobody typed there."""


@dataclass(frozen=True, kw_only=True)
class Match:
    """One memory on all three sides. None stands for a side that does not have it."""

    memory_id: int | None = None
    place: int | None = None
    """Which of the file's bullets it is."""
    base: Version | None = None
    file: Version | None = None
    store: Version | None = None

    @cached_property
    def outcome(self) -> MergeOutcome:
        if self.file == self.store:
            return MergeOutcome.SAME if self.file == self.base else MergeOutcome.ALIKE
        if self.file == self.base:
            return MergeOutcome.EXPORT
        return (
            MergeOutcome.IMPORT if self.store == self.base or self.merged else MergeOutcome.CONFLICT
        )

    @property
    def merged(self) -> Version | None:
        """What an import stores: a new text on one side and a new category on the other agree."""
        base, file, store = self.base, self.file, self.store
        if base is None:
            return file
        if file is None or store is None:
            return None
        texts = {file.text, store.text} - {base.text}
        categories = {file.category, store.category} - {base.category}
        if len(texts) > 1 or len(categories) > 1:
            return None
        return Version(next(iter(texts), base.text), next(iter(categories), base.category))


def merge(sides: Sides) -> list[Match]:
    """A match for each memory on any side. Ignored bullets and repeated ones are left out."""
    places: dict[int, int] = {}
    stored = {**sides.withheld, **sides.wanted}
    owners = (_ids_by_text(sides.base), _ids_by_text(stored), sides.known)
    for ids_by_text in owners:
        _match_exactly(sides.file, ids_by_text, places)
    unowned = {
        bullet.text: place
        for place, bullet in reversed(list(enumerate(sides.file)))
        if bullet.text not in sides.ignored and not any(bullet.text in each for each in owners)
    }
    missing = {
        memory_id: {version.text, stored.get(memory_id, version).text}
        for memory_id, version in sides.base.items()
        if memory_id not in places
    }
    places |= match_similar(unowned, missing)
    memory_ids = dict.fromkeys((*sides.base, *places, *sides.wanted))
    typed = sorted(set(unowned.values()) - set(places.values()))
    return [
        *(_match(sides, each, places.get(each)) for each in memory_ids),
        *(Match(place=place, file=sides.file[place]) for place in typed),
    ]


def losses(matches: Sequence[Match]) -> list[Match]:
    """The removed bullets, if they are so many that an accident is likelier than an edit."""
    agreed = [each for each in matches if each.base]
    lost = [each for each in agreed if each.store and not each.file]
    return lost if len(lost) >= _FEWEST_LOSSES_HELD and 2 * len(lost) > len(agreed) else []


def _match(sides: Sides, memory_id: int, place: int | None) -> Match:
    base, store = sides.base.get(memory_id), sides.wanted.get(memory_id)
    file = None if place is None else sides.file[place]
    if file and file.category is None and (other := base or store):
        file = replace(file, category=other.category)
    # An edit counts whatever the budget. A removal does not: it may be our own, cut short by a
    # crash before the base followed.
    if store is None and file not in (None, base):
        store = sides.withheld.get(memory_id)
    return Match(memory_id=memory_id, place=place, base=base, file=file, store=store)


def _ids_by_text(versions: Mapping[int, Version]) -> dict[str, list[int]]:
    ids: dict[str, list[int]] = defaultdict(list)
    for memory_id, version in versions.items():
        ids[version.text].append(memory_id)
    return dict(ids)


def _match_exactly(
    file: Sequence[Version], ids_by_text: Mapping[str, Sequence[int]], places: dict[int, int]
) -> None:
    taken = set(places.values())
    for place, bullet in enumerate(file):
        free = (each for each in ids_by_text.get(bullet.text, ()) if each not in places)
        if place not in taken and (memory_id := next(free, None)) is not None:
            places[memory_id] = place


def match_similar(unowned: Mapping[str, int], missing: Mapping[int, set[str]]) -> dict[int, int]:
    """Give each missing text's owner the place of the new text that is clearly its rewording."""
    places: dict[int, int] = {}
    taken: set[int] = set()
    for _, memory_id, place in sorted(_similar_pairs(unowned, missing)):
        if memory_id not in places and place not in taken:
            places[memory_id] = place
            taken.add(place)
    return places


def _similar_pairs(
    unowned: Mapping[str, int], missing: Mapping[int, set[str]]
) -> Iterator[tuple[float, int, int]]:
    """Give the distance, memory id and place of each clearly similar pair of texts."""
    old = [(each, _terms(text)) for each, texts in missing.items() for text in texts]
    for text, place in unowned.items() if old else ():
        new = _terms(text)
        for memory_id, terms in old:
            if (score := _similarity(terms, new)) >= _CLEARLY_SIMILAR:
                yield 1 - score, memory_id, place


def _terms(text: str) -> frozenset[str]:
    return frozenset(tokens.terms(text) or [text])


def _similarity(one: frozenset[str], other: frozenset[str]) -> float:
    """The share of words in common. A text that was only extended or shortened always passes."""
    shared = len(one & other)
    score = 2 * shared / (len(one) + len(other))
    return max(score, _CLEARLY_SIMILAR) if 1 < shared == min(len(one), len(other)) else score
