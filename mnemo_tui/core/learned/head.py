"""A head is a logistic regression over hashed features and named signals.

It runs without NumPy, which would double the time of a hook that has nothing to search.
"""

import json
import math
from bisect import bisect_left
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Self

WEIGHTS = Path(__file__).with_name("weights")

Signals = Mapping[str, float]
NO_SIGNALS: Signals = MappingProxyType({})


class Head(NamedTuple):
    """A small trained classifier.

    The first label always scores 0. Each list has an item for each of the other labels.
    """

    labels: list[str]
    threshold: float
    """The probability from which to act, as chosen on the validation part."""
    biases: list[float]
    signal_weights: dict[str, list[float]]
    step: float
    """What one unit of `table` is worth."""
    table: bytes
    """The known features in order, four bytes each; then their weights, a byte each, by label."""

    def probabilities(
        self, features: Collection[int] = (), signals: Signals = NO_SIGNALS
    ) -> dict[str, float]:
        """How likely each label is. `signals` must hold all that the head was trained with."""
        size, table = len(self.table) // (4 + len(self.biases)), memoryview(self.table)
        known, weights = table[: 4 * size].cast("I"), table[4 * size :].cast("b")
        rows = [
            row
            for each in features
            if (row := bisect_left(known, each)) < size and known[row] == each
        ]
        worth = self.step * feature_value(features)
        scores = [0.0]
        for place, bias in enumerate(self.biases):
            by_features = sum(map(weights[place * size :].__getitem__, rows))
            by_signals = sum(signals[name] * by[place] for name, by in self.signal_weights.items())
            scores.append(bias + worth * by_features + by_signals)
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        return {label: each / sum(odds) for label, each in zip(self.labels, odds, strict=True)}

    def probability(self, features: Collection[int] = (), signals: Signals = NO_SIGNALS) -> float:
        """How likely any label but the first is: for a head of two labels, how likely a yes."""
        return 1 - self.probabilities(features, signals)[self.labels[0]]

    def to_bytes(self) -> bytes:
        """A line of JSON, then the table."""
        described = {name: value for name, value in self._asdict().items() if name != "table"}
        return json.dumps(described).encode() + b"\n" + self.table

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        described, _, table = data.partition(b"\n")
        return cls(**json.loads(described), table=table)


def feature_value(features: Collection[int]) -> float:
    """What each feature of a text counts for, so that a long text weighs as much as a short one."""
    return 1 / math.sqrt(len(features) or 1)


@cache
def named(name: str) -> Head:
    """One of the heads that ship with mnemo."""
    return Head.from_bytes((WEIGHTS / f"{name}.head").read_bytes())
