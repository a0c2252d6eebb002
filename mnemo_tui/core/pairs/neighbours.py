"""Which statements are worth comparing, without comparing each with every other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mnemo_tui.core.pairs.signals import Floats

_FEW = 12
_RARE_KEYS = 12
# Two texts may differ in their rarest keys, so the search starts from several.
_COMMON_KEYS = 3
# Thousands of statements ask for the same few large intersections, so those are kept.
_WORTH_KEEPING = 100

_CHOSEN = 2
_MIN_COSINE = 0.25
MIN_OVERLAP = 0.15
# A statement that shares this much with so many others is a row of a list, as they are.
_CROWD, _CROWD_OVERLAP = 5, 0.4
# Only a row that is so much closer than the other rows can be about the same thing.
_STANDING_OUT = 0.15
_ROWS_AT_ONCE = 512


class Nearest(NamedTuple):
    number: int
    partners: list[int]
    is_row: bool
    """Whether many others are built like it."""


class Group:
    """Numbered statements, among which any statement can look for its nearest."""

    def __init__(
        self, numbers: list[int], topics: Sequence[frozenset[str]], vectors: "Floats | None"
    ) -> None:
        """Index the numbered statements.

        `topics` and `vectors` are those of all statements, in this group or not.
        """
        self.numbers = numbers
        self._topics = topics
        self._index = _WordIndex({number: topics[number] for number in numbers})
        self._vectors = None if vectors is None else vectors[numbers]

    def partners_in(self, other: "Group") -> Iterator[Nearest]:
        """Give each statement of this group its nearest in the other, by words and by meaning."""
        for number, by_meaning in zip(self.numbers, self._by_meaning(other), strict=True):
            own = self._topics[number]
            pool = other._index.of(number, own).union(by_meaning)
            ranked = sorted(
                ((overlap(own, self._topics[each]), each) for each in pool), reverse=True
            )
            usual = ranked[_CROWD - 1][0] if len(ranked) >= _CROWD else 0
            is_row = usual >= _CROWD_OVERLAP
            floor = usual + _STANDING_OUT if is_row else MIN_OVERLAP
            by_words = [each for share, each in ranked[:_CHOSEN] if share >= floor]
            yield Nearest(number, by_words if is_row else by_words + by_meaning[:_CHOSEN], is_row)

    def _by_meaning(self, other: "Group") -> Iterator[list[int]]:
        if self._vectors is None or other._vectors is None:
            yield from ([] for _ in self.numbers)
            return
        for start in range(0, len(self.numbers), _ROWS_AT_ONCE):
            cosines = self._vectors[start : start + _ROWS_AT_ONCE] @ other._vectors.T
            for number, row in zip(self.numbers[start:], cosines, strict=False):
                nearest: list[int] = []
                while len(nearest) < _CROWD and row[best := row.argmax()] >= _MIN_COSINE:
                    row[best] = 0
                    nearest += {other.numbers[best]} - {number}
                yield nearest


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The shared part of both together, from 0 to 1."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)


class _WordIndex:
    """An index from each key to the numbers of the statements that hold it."""

    def __init__(self, keys_by_number: Mapping[int, Iterable[str]]) -> None:
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        self._kept: dict[tuple[str, ...], set[int]] = {}
        for number, keys in keys_by_number.items():
            for key in keys:
                self._holders[key].add(number)

    def of(self, number: int, keys: Iterable[str]) -> set[int]:
        """The others that share a rare key or a rare combination, and a few for each common key."""
        counts = sorted((len(self._holders[key]), key) for key in keys if key in self._holders)
        rare = [self._holders[key] for count, key in counts if count <= _FEW]
        common = [key for _, key in counts[len(rare) :]]
        found = set[int]().union(*[each for each in rare if each != {number}][:_RARE_KEYS])
        for start in range(min(_COMMON_KEYS, len(common))):
            found |= self._narrowed(number, common[start:])
        # Without these, a statement would not notice that it is one of many alike.
        found.update(*(islice(self._holders[key], _CROWD + 1) for key in common))
        return found - {number}

    def _narrowed(self, number: int, keys: Sequence[str]) -> set[int]:
        """Add one key after another until few statements hold them all, and give those.

        Many that share every key are the rows of a list, and give nothing.
        """
        used, holders = tuple(keys[:1]), self._holders[keys[0]]
        for key in keys[1:]:
            fewer = self._holding((*used, key), holders)
            if len(fewer) > (number in fewer):
                used, holders = (*used, key), fewer
            if len(holders) <= _FEW:
                return holders
        return set()

    def _holding(self, keys: tuple[str, ...], holding_the_others: set[int]) -> set[int]:
        """The holders of all the keys, given those of all but the last."""
        if keys in self._kept:
            return self._kept[keys]
        holders = holding_the_others & self._holders[keys[-1]]
        if len(holding_the_others) >= _WORTH_KEEPING:
            self._kept[keys] = holders
        return holders
