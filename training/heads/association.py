"""The matrix that turns a prompt's vector towards the memories that help with it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from mnemo_tui.models.packing import Floats, unit
from mnemo_tui.services.search import association
from training import embedding, examples
from training.examples import Row

# The matrix learns only what the plain cosine, at this weight, gets wrong.
_COSINE_WEIGHT = 10
_PENALTY, _ROUNDS = 0.3, 12
_WORTH_OF_OK = 0.3


class Store(NamedTuple):
    prompts: Floats
    memories: Floats
    helpful: Floats
    """A row for each prompt, with each memory's share of the help."""


def train() -> Iterator[str]:
    projects = examples.projects()
    matrix = fitted(projects.seen)
    np.save(association.FILE, matrix.astype(np.float16))
    association.matrix.cache_clear()
    test = list(map(_store, projects.test))
    before, after = (_share_led_rightly(test, each) for each in (0 * matrix, matrix))
    yield f"test: a helpful memory leads for {after:.2f} of prompts, and {before:.2f} by cosine"


def fitted(projects: Sequence[Row]) -> Floats:
    """Fit the matrix, so that each prompt picks its helpful memories out of its own project's."""
    stores = list(map(_store, projects))
    # Nothing is learnt along the average memory, so an unrelated one scores about 0.
    average = unit(np.concatenate([each.memories for each in stores]).mean(axis=0))
    without_average = np.eye(len(average), dtype=np.float32) - np.outer(average, average)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        matrix = flat.reshape(without_average.shape).astype(np.float32)
        total, slope = _PENALTY * np.square(matrix).sum(), 2 * _PENALTY * matrix
        for store in stores:
            logs = log_softmax(_scores(store, matrix), axis=1)
            total -= (logs * store.helpful).sum()
            slope += store.prompts.T @ (np.exp(logs) - store.helpful) @ store.memories
        return float(total), (slope @ without_average).ravel().astype(float)

    start = np.zeros(without_average.size)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ROUNDS})
    return np.asarray(best.x, np.float32).reshape(without_average.shape)


def _scores(store: Store, matrix: Floats) -> Floats:
    return (_COSINE_WEIGHT * store.prompts + store.prompts @ matrix) @ store.memories.T


def _share_led_rightly(stores: list[Store], matrix: Floats) -> float:
    led = [
        row[scores.argmax()] > 0
        for store in stores
        for row, scores in zip(store.helpful, _scores(store, matrix), strict=True)
    ]
    return float(np.mean(led))


def _store(project: Row) -> Store:
    memories = project["memories"]
    prompts = project["questions"] + [
        {"text": text, "gold": [each["key"]], "ok": []}
        for each in memories
        for text in each.get("prompts", ())
    ]
    helpful = np.float32(
        [
            [
                (each["key"] in prompt["gold"]) or _WORTH_OF_OK * (each["key"] in prompt["ok"])
                for each in memories
            ]
            for prompt in prompts
        ]
    )
    return Store(
        *(_vectors(tuple(each["text"] for each in rows)) for rows in (prompts, memories)),
        helpful / helpful.sum(axis=1, keepdims=True),
    )


_vectors = cache(embedding.vectors)
