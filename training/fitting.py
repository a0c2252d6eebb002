"""Fitting a head to examples, choosing its threshold and saving it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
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
    examples: Sequence[Example],
    labels: Sequence[str],
    *,
    freedom: float,
    meanings: Mapping[int, np.ndarray] | None = None,
) -> Head:
    """Fit a head. `freedom` is the inverse of the L2 penalty; signals should be of about size 1.

    With `meanings`, a vector for each of many words, the fit also learns a direction among those
    vectors. That is folded into each word's weight, so the head can read words that no example has.
    """
    meanings = meanings or {}
    counts = Counter(feature for each in examples for feature in each.features)
    known = sorted({feature for feature, count in counts.items() if count > 1} | set(meanings))
    blank = np.zeros_like(next(iter(meanings.values()), ()))
    vectors = np.array([meanings.get(each, blank) for each in known]).reshape(
        len(known), len(blank)
    )
    held, names = _held(examples, known), list(examples[0].signals)
    signals = np.array([[each.signals[name] for name in names] for each in examples])
    model = LogisticRegression(C=freedom, max_iter=2000, tol=1e-5, random_state=SEED).fit(
        sparse.hstack([held, *map(sparse.csr_array, (held @ vectors, signals))], format="csr"),
        [labels.index(each.label) for each in examples],
        [each.weight for each in examples],
    )
    weights = np.column_stack([model.coef_, model.intercept_])
    if len(labels) > 2:
        weights = weights[1:] - weights[0]
    own, direction, rest = np.split(weights, np.cumsum(vectors.shape), axis=1)
    table = own + direction @ vectors.T
    step = float(np.abs(table).max(initial=0)) / 127
    *signal_weights, biases = rest.round(4).T.tolist()
    return Head(
        labels=list(labels),
        threshold=0.5,
        biases=biases,
        signal_weights=dict(zip(names, signal_weights, strict=True)),
        step=step,
        table=np.uint32(known).tobytes() + np.int8((table / step).round()).tobytes(),
    )


def threshold_passing(negatives: Sequence[float], share: float) -> float:
    """The lowest threshold that at most this share of the negatives' probabilities reach."""
    return round(sorted(negatives, reverse=True)[int(share * len(negatives))] + 1e-4, 4)


def save(name: str, fitted: Head) -> None:
    (head.WEIGHTS / f"{name}.head").write_bytes(fitted.to_bytes())
    head.named.cache_clear()


def _held(examples: Sequence[Example], known: list[int]) -> sparse.csr_array:
    """A row for each example, and a column for each known feature."""
    columns = {feature: place for place, feature in enumerate(known)}
    held = sparse.lil_array((len(examples), len(known)))
    for row, each in enumerate(examples):
        places = [columns[feature] for feature in each.features if feature in columns]
        held.rows[row], held.data[row] = (
            sorted(places),
            [feature_value(each.features)] * len(places),
        )
    return held.tocsr()
