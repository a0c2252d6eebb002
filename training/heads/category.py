"""The category of a memory whose writer gave none."""

from collections.abc import Iterator
from statistics import mean

from mnemo_tui.core.learned import features
from mnemo_tui.core.model import inference
from mnemo_tui.core.model.choices import Category
from training import examples, word_meanings
from training.fitting import Example, fit, save

_TRUST_IN_MEANINGS = 2
_CLEARLY_HISTORY = 0.4


def train() -> Iterator[str]:
    memories = examples.memories()
    taught = [Example(each["category"], features.of_text(each["text"])) for each in memories.seen]
    meanings = {
        feature: _TRUST_IN_MEANINGS * each for feature, each in word_meanings.by_feature().items()
    }
    fitted = fit(taught, list(Category), freedom=20, meanings=meanings)
    save("category", fitted._replace(threshold=_CLEARLY_HISTORY))
    agrees = [inference.infer_category(each["text"]) == each["category"] for each in memories.test]
    yield f"test: agrees with {mean(agrees):.2f} of {len(agrees)} labels"
