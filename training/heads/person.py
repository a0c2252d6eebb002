"""Whether a memory is about the person, and so holds in every repository."""

from collections.abc import Iterator
from statistics import mean

from mnemo_tui.core.learned import features
from mnemo_tui.core.learned.head import Head
from mnemo_tui.core.model import inference
from training import examples, word_meanings
from training.examples import Row
from training.fitting import Example, fit, save, threshold_passing

_LABELS = ("repository", "person")
_FACTS_PASSING = 0.008


def train() -> Iterator[str]:
    memories = examples.memories()
    scores = []
    for taught, held_back in memories.folds():
        trial, facts = _fit(taught), (each for each in held_back if not each.get("personal"))
        scores += [trial.probability(features.of_text(each["text"])) for each in facts]
    save(
        "person", _fit(memories.seen)._replace(threshold=threshold_passing(scores, _FACTS_PASSING))
    )
    for label, is_personal in zip(_LABELS, (False, True), strict=True):
        texts = [
            each["text"] for each in memories.test if each.get("personal", False) == is_personal
        ]
        passing = mean(map(inference.is_about_person, texts))
        yield f"test: {passing:.3f} of {len(texts)} statements about the {label} pass"


def _fit(memories: list[Row]) -> Head:
    taught = [
        Example(_LABELS[each.get("personal", False)], features.of_text(each["text"]))
        for each in memories
    ]
    return fit(taught, _LABELS, freedom=20, meanings=word_meanings.by_feature())
