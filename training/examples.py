"""Reading the model-labelled examples, and their fixed split into three parts."""

import json
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

FOLDER = Path(__file__).with_name("data")
_FOLDS = 5

Row = dict[str, Any]
T = TypeVar("T")


class Parts(NamedTuple, Generic[T]):
    train: list[T]
    validation: list[T]
    """Settings and thresholds are chosen on this part."""
    test: list[T]
    """Nothing is trained or tuned on this part."""

    @property
    def seen(self) -> list[T]:
        return self.train + self.validation

    def folds(self) -> Iterator[tuple[list[T], list[T]]]:
        """Hold back each share of the seen items in turn: it steadies the choice of a threshold."""
        for fold in range(_FOLDS):
            rest = [each for place, each in enumerate(self.seen) if place % _FOLDS != fold]
            yield rest, self.seen[fold::_FOLDS]


def rows(kind: str) -> list[Row]:
    """Every line of `data/KIND/*.jsonl`."""
    paths = sorted((FOLDER / kind).glob("*.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def split(items: Iterable[T], key: Callable[[T], str]) -> Parts[T]:
    """Deal out 70, 15 and 15 in 100 by a hash of the key, so that new data moves no old item."""
    parts: Parts[T] = Parts([], [], [])
    for item in items:
        lot = int.from_bytes(sha256(key(item).encode()).digest()) % 100
        (parts.train if lot < 70 else parts.validation if lot < 85 else parts.test).append(item)
    return parts


def projects() -> Parts[Row]:
    """The imagined projects, each a store with its prompts. A project is never divided."""
    paths = split(sorted((FOLDER / "projects").glob("*.json")), lambda path: path.stem)
    return Parts(*([json.loads(path.read_bytes()) for path in part] for part in paths))


def memories() -> Parts[Row]:
    """Single statements and the projects' memories, each with its category."""
    single = split(rows("statements"), lambda row: row["text"])
    return Parts(
        *(
            [*part, *(memory for project in stores for memory in project["memories"])]
            for part, stores in zip(single, projects(), strict=True)
        )
    )


def needs() -> Parts[tuple[str, str]]:
    """Prompts, each with what it needs.

    `chatter` has no subject, a `routine` prompt needs no memory, and `work` may well need one.
    """
    single = split(((row["text"], row["kind"]) for row in rows("needs")), lambda each: each[0])
    for part, stores in zip(single, projects(), strict=True):
        for project in stores:
            part += [(each["text"], "work") for each in project["questions"]]
            part += [(text, "routine") for text in project["irrelevant"]]
            part += [(text, "chatter") for text in project["chatter"]]
    return single
