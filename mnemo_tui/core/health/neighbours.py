"""Which statements are worth comparing, without comparing each with every other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

_FEW = 12
_RARE_KEYS = 12
# Two texts may differ in their rarest keys, so the search starts from several.
_COMMON_KEYS = 3
# Thousands of statements ask for the same few large intersections, so those are kept.
_WORTH_KEEPING = 100


class Neighbours:
    """An index from each key to the numbers of the statements that hold it."""

    def __init__(self, keys_by_number: Mapping[int, Iterable[str]]) -> None:
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        self._kept: dict[tuple[str, ...], set[int]] = {}
        for number, keys in keys_by_number.items():
            for key in keys:
                self._holders[key].add(number)

    def of(self, number: int, keys: Iterable[str]) -> set[int]:
        """The others that share a rare key, or a rare combination of common ones."""
        counts = sorted((len(self._holders[key]), key) for key in keys if key in self._holders)
        rare = [self._holders[key] for count, key in counts if count <= _FEW]
        common = [key for _, key in counts[len(rare) :]]
        found = set[int]().union(*[each for each in rare if each != {number}][:_RARE_KEYS])
        for start in range(min(_COMMON_KEYS, len(common))):
            found |= self._narrowed(number, common[start:])
        return found - {number}

    def _narrowed(self, number: int, keys: Sequence[str]) -> set[int]:
        """Many that share every key are the rows of a list, and give nothing."""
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
