"""Recall on labelled sets, and what each signal adds.

    python -m benchmarks.recall DATA_FOLDER [--ablate]

Each JSON file in the folder is one set: a list of stores, each with `memories` (key, text, and
optionally category, session and created_at), `questions` (text, and the keys of its `gold`
and `ok` memories) and optionally `irrelevant` prompts. A set with those also measures automatic
recall and inferred categories.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.harness import Scratch, scratch
from mnemo_tui.core.model.inference import infer_category
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search.ranking import Hit, Weights
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.search import for_prompt
from mnemo_tui.services.search.explicit import best_matches

_ABLATIONS = {
    "meaning of the whole text": ("meaning", "note_meaning"),
    "association": ("association",),
    "meaning word by word": ("closest_word", "word_by_word", "query_covered", "note_covered"),
    "the topic of the best hits": ("topic",),
    "keywords": ("keywords", "keywords_unread"),
    "translated keywords": ("translation", "translation_unread"),
    "names and literals": ("literal", "subject"),
    "dates and times": ("date", "tells_when"),
    "session context": ("neighbours", "session", "substance"),
    "category questions": ("category",),
    "second hop": ("link",),
    "trust, decay, retention, emotion": ("trust", "freshness", "retention", "mood"),
}


@dataclass(frozen=True)
class Store:
    place: Scratch
    mnemo: Mnemo
    questions: list[tuple[str, set[str]]]
    """Each with the texts that answer it."""
    also_fitting: dict[str, set[str]]
    irrelevant: list[str]


def load(stack: ExitStack, data: dict[str, Any], model: str | None) -> Store:
    place = stack.enter_context(scratch())
    if model:
        place.run("config", "set", "model.name", model)
    texts = {memory["key"]: memory["text"] for memory in data["memories"]}
    source = place.home / "memories.jsonl"
    with source.open("w", encoding="utf-8") as file:
        for memory in data["memories"]:
            line = {name: value for name, value in memory.items() if name != "key"}
            print(json.dumps(line | {"scope": "global"}), file=file)
    place.run("import", source)
    mnemo = place.open()
    stack.callback(mnemo.close)
    questions = [(each["text"], {texts[key] for key in each["gold"]}) for each in data["questions"]]
    fitting = {
        each["text"]: {texts[key] for key in each.get("ok", ())} for each in data["questions"]
    }
    return Store(place, mnemo, questions, fitting, data.get("irrelevant", []))


def share_found(hits: list[Hit], gold: set[str]) -> float:
    return len(gold & {hit.memory.text for hit in hits}) / len(gold)


def recall(stores: list[Store], weights: Weights) -> str:
    """Recall@5 and @10: the share of a question's answers among the first hits, averaged."""
    answered = [
        (best_matches(store.mnemo, text, access.recallable(store.mnemo), 10, weights), gold)
        for store in stores
        for text, gold in store.questions
    ]
    depths = (mean(share_found(hits[:k], gold) for hits, gold in answered) for k in (5, 10))
    return " / ".join(f"{each:.3f}" for each in depths)


def automatic(stores: list[Store]) -> str:
    """What the prompt hook would add: how often it helps, stays silent, and is right."""
    helped, silent, precise = [], [], []
    for store in stores:
        for text, gold in [*store.questions, *((each, set()) for each in store.irrelevant)]:
            added = {hit.memory.text for hit in for_prompt.matches(store.mnemo, text, 5)}
            precise += [each in gold | store.also_fitting.get(text, set()) for each in added]
            (helped if gold else silent).append(bool(added & gold) if gold else not added)
    shares = {"helped": helped, "silent": silent, "precision": precise or [0]}
    return ", ".join(f"{name} {mean(each):.3f}" for name, each in shares.items())


def categorised(stores: list[Store]) -> str:
    """How often the inferred category is the one that the set gives."""
    memories = [each for store in stores for each in queries.find(store.mnemo, Selection())]
    return f"{mean(infer_category(each.text) is each.category for each in memories):.3f}"


def variants(ablate: bool) -> Iterator[tuple[str, Weights]]:
    yield "everything", Weights()
    for label, names in _ABLATIONS.items() if ablate else ():
        yield f"without {label}", replace(Weights(), **dict.fromkeys(names, 0.0))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder of sets, or one set")
    parser.add_argument("--ablate", action="store_true", help="also leave out each signal in turn")
    parser.add_argument("--model", help="a downloaded model to use instead of the default")
    options = parser.parse_args()
    paths = sorted(options.data.glob("*.json")) if options.data.is_dir() else [options.data]
    with ExitStack() as stack:
        sets = {
            path.stem: [load(stack, each, options.model) for each in json.loads(path.read_bytes())]
            for path in paths
        }
        print_row("Recall@5 / @10", *sets)
        print_row(*["---"] * (len(sets) + 1))
        for label, weights in variants(options.ablate):
            print_row(label, *(recall(stores, weights) for stores in sets.values()))
        prompted = {name: stores for name, stores in sets.items() if stores[0].irrelevant}
        notes = [
            f"{name}, inferred categories: {categorised(each)}" for name, each in prompted.items()
        ]
        notes += [f"{name}, automatic recall: {automatic(each)}" for name, each in prompted.items()]
        for store in (store for stores in sets.values() for store in stores):
            store.place.run("config", "set", "model.name", "no/model")
        print_row("without the model", *(recall(stores, Weights()) for stores in sets.values()))
        notes += [
            f"{name}, without the model: {automatic(each)}" for name, each in prompted.items()
        ]
        print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
