"""What a prompt needs: nothing for chatter, seldom anything for routine, a memory for work."""

from collections.abc import Iterator
from statistics import mean

from mnemo_tui.core.learned import features
from mnemo_tui.core.learned.head import Head
from mnemo_tui.core.search.query import has_subject, refine
from training import examples, word_meanings
from training.fitting import Example, fit, save, threshold_passing

_LABELS = ("chatter", "routine", "work")
_WORK_SKIPPED = 0.003
# To search in vain costs only time, since the recall head then judges the hits.
_CLEARLY_CHATTER = 0.75


def train() -> Iterator[str]:
    prompts, scores = examples.needs(), []
    for taught, held_back in prompts.folds():
        trial, work = fitted(taught), (text for text, kind in held_back if kind == "work")
        scores += [trial.probabilities(features.of_text(text))["chatter"] for text in work]
    threshold = max(_CLEARLY_CHATTER, threshold_passing(scores, _WORK_SKIPPED))
    save("need", fitted(prompts.seen)._replace(threshold=threshold))
    for label in _LABELS:
        searched = [has_subject(refine(text)) for text, kind in prompts.test if kind == label]
        yield f"test: {mean(searched):.2f} of {len(searched)} {label} prompts are searched"


def fitted(prompts: list[tuple[str, str]]) -> Head:
    taught = [Example(kind, features.of_text(refine(text).text)) for text, kind in prompts]
    return fit(taught, _LABELS, freedom=10, meanings=word_meanings.by_feature())
