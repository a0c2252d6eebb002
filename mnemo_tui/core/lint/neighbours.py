"""Which statements are worth comparing, without comparing each with every other."""

from collections import defaultdict
from collections.abc import Iterable

_FEW = 8
_RARE_KEYS = 12
# Two texts may differ in their rarest keys, so the search starts from several.
_COMMON_KEYS = 3


class Neighbours:
    """An index from each key to the numbers of the statements that hold it."""

    def __init__(self) -> None:
        self._holders: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, number: int, keys: Iterable[str]) -> None:
        for key in keys:
            self._holders[key].add(number)

    def of(self, keys: Iterable[str]) -> set[int]:
        """Those that share a rare key, or a rare combination of common ones."""
        known = sorted(key for key in keys if key in self._holders)
        holders = sorted((self._holders[key] for key in known), key=len)
        rare = [each for each in holders if len(each) <= _FEW]
        common = holders[len(rare) :]
        found = set[int]().union(*rare[:_RARE_KEYS])
        for start in range(min(_COMMON_KEYS, len(common))):
            found |= _narrowed(common[start], common[start + 1 :])
        return found


def _narrowed(start: set[int], others: list[set[int]]) -> set[int]:
    """Many that share every key are the rows of a list, and give nothing."""
    for holders in others:
        start = start & holders or start
        if len(start) <= _FEW:
            return start
    return set()
