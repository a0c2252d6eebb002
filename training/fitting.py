"""Fitting a head to examples, choosing its threshold and saving it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from mnemo_tui.core.learned import head
from mnemo_tui.core.learned.head import NO_SIGNALS, Head, Signals, feature_value

SEED = 0


class Example(NamedTuple):
    label: str
    features: Collection[int] = ()
    signals: Signals = NO_SIGNALS
    weight: float = 1.0


def fit(
    examples: Sequence[Example], labels: Sequence[str], *, freedom: float, buckets: int = 0
) -> Head:
    """Fit a head. `freedom` is the inverse of the L2 penalty; signals should be of about size 1."""
    names = list(examples[0].signals)
    signals = np.array([[each.signals[name] for name in names] for each in examples])
    model = LogisticRegression(C=freedom, max_iter=2000, tol=1e-5, random_state=SEED).fit(
        sparse.hstack([_bucketed(examples, buckets), sparse.csr_array(signals)], format="csr"),
        [labels.index(each.label) for each in examples],
        [each.weight for each in examples],
    )
    weights = np.column_stack([model.coef_, model.intercept_])
    if len(labels) > 2:
        weights = weights[1:] - weights[0]
    table, rest = weights[:, :buckets], weights[:, buckets:].round(4).T.tolist()
    step = float(np.abs(table).max(initial=0)) / 127
    return Head(
        labels=list(labels),
        threshold=0.5,
        biases=rest[-1],
        signal_weights=dict(zip(names, rest[:-1], strict=True)),
        step=step,
        table=(table / step).round().astype(np.int8).tobytes(),
    )


def threshold_passing(negatives: Sequence[float], share: float) -> float:
    """The lowest threshold that at most this share of the negatives' probabilities reach."""
    return round(sorted(negatives, reverse=True)[int(share * len(negatives))] + 1e-4, 4)


def save(name: str, fitted: Head) -> None:
    (head.WEIGHTS / f"{name}.head").write_bytes(fitted.to_bytes())
    head.named.cache_clear()


def _bucketed(examples: Sequence[Example], buckets: int) -> sparse.csr_array:
    counts = [len(each.features) for each in examples]
    values = np.repeat([feature_value(each.features) for each in examples], counts)
    rows = np.repeat(np.arange(len(examples)), counts)
    columns = np.array([f % buckets for each in examples for f in each.features], np.intp)
    return sparse.csr_array((values, (rows, columns)), shape=(len(examples), buckets))
