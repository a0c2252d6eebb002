"""Whether two statements repeat or contradict each other: a head for each basis of judgement.

It needs both models: `mnemo model download --judge`.
"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from statistics import mean
from typing import NamedTuple
from zlib import crc32

from mnemo_tui.core.config import ModelSettings
from mnemo_tui.core.learned.head import Head
from mnemo_tui.core.pairs import verdicts
from mnemo_tui.core.pairs.signals import Inference, Sense
from mnemo_tui.core.pairs.verdicts import Basis, Evidence, Judgement, Verdict
from mnemo_tui.core.text.compare import read
from mnemo_tui.files.paths import Paths
from mnemo_tui.models import entailment, model_files
from mnemo_tui.models.embedder import Embedder
from mnemo_tui.services.health import judge
from training import examples, fitting
from training.examples import Parts, Row
from training.fitting import Example

FREEDOM = {Basis.WORDS: 4, Basis.MEANING: 4, Basis.ENTAILMENT: 1}
FALSE_ALARMS = {Basis.WORDS: 0.06, Basis.MEANING: 0.07, Basis.ENTAILMENT: 0.07}
# A false contradiction gets a sound memory marked as outdated; a false duplicate costs a glance.
DUPLICATE_BONUS = 0.5
FOLDS = 4


class Pair(NamedTuple):
    a: str
    b: str
    label: str
    family: str
    """Pairs that share a text are of one family, which is never divided between parts."""
    kind: str = "worded"


# Variants share their texts, and a store's neighbours are many and mostly easy.
WEIGHTS = {"worded": 1.0, "terse": 1.5, "update": 1.0, "variant": 0.4, "neighbour": 0.15}


def train() -> Iterator[str]:
    parts = labelled()
    for basis in Basis:
        known = readable(parts.seen, basis)
        chosen = threshold(held_out_judgements(known, basis), basis)
        fitting.save(basis, fit(known, basis)._replace(threshold=chosen))
        for kind in WEIGHTS:
            tested = [pair for pair in readable(parts.test, basis) if pair.kind == kind]
            yield f"{basis}, {len(tested)} {kind} pairs: {figures(tested, basis)}"


def labelled() -> Parts[Pair]:
    written = [Pair(**row, family=row["a"]) for row in examples.rows("pairs")]
    written += (pair for row in examples.rows("variants") for pair in of_variants(row))
    parts = examples.split(written, lambda pair: pair.family)
    for part, projects in zip(parts, examples.projects(), strict=True):
        part += (pair for each in projects if each["questions"] for pair in neighbours(each))
    return parts


def of_variants(row: Row) -> Iterator[Pair]:
    """A statement comes with a rewording, a contradiction and two that may stand beside it."""
    text, reworded, (sibling, aside) = row["text"], row["duplicate"], row["compatible"]
    for a, b, label in (
        (text, reworded, Verdict.DUPLICATE),
        (text, row["contradiction"], Verdict.CONTRADICTION),
        (reworded, row["contradiction"], Verdict.CONTRADICTION),
        (text, sibling, Verdict.COMPATIBLE),
        (text, aside, Verdict.COMPATIBLE),
        (reworded, sibling, Verdict.COMPATIBLE),
    ):
        yield Pair(a, b, label, text, "variant")


def neighbours(project: Row) -> Iterator[Pair]:
    """Pair each memory of a sound store with its nearest, as lint mostly does."""
    texts = [memory["text"] for memory in project["memories"]]
    nearest = {
        tuple(sorted([a, max(sorted(set(texts) - {a}), key=lambda b: cosine(a, b))])) for a in texts
    }
    return (Pair(a, b, Verdict.COMPATIBLE, texts[0], "neighbour") for a, b in sorted(nearest))


def readable(pairs: Sequence[Pair], basis: Basis) -> list[Pair]:
    """Keep the pairs that the basis can read. Their slow inferences are made here, on all cores."""
    if basis is not Basis.ENTAILMENT:
        return list(pairs)
    kept = [pair for pair in pairs if all(map(judge.can_read, (pair.a, pair.b)))]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: inference(pair.a, pair.b), kept))
    return kept


def fit(pairs: Sequence[Pair], basis: Basis) -> Head:
    known = [example(pair, basis) for pair in pairs]
    if basis is Basis.ENTAILMENT:
        known += (example(pair, basis, with_meaning=False) for pair in pairs[::3])
    fitted = fitting.fit(known, list(Verdict), freedom=FREEDOM[basis])
    contradiction, duplicate = fitted.biases
    return fitted._replace(biases=[contradiction, round(duplicate + DUPLICATE_BONUS, 4)])


def held_out_judgements(pairs: Sequence[Pair], basis: Basis) -> dict[Pair, Judgement]:
    """Judge each pair by a fit that has not seen its family."""
    found: dict[Pair, Judgement] = {}
    for fold in range(FOLDS):
        held_out = {pair for pair in pairs if crc32(pair.family.encode()) % FOLDS == fold}
        fitted = fit([pair for pair in pairs if pair not in held_out], basis)
        found |= {pair: verdicts.judge(evidence(pair, basis), fitted) for pair in held_out}
    return found


def threshold(judged: dict[Pair, Judgement], basis: Basis) -> float:
    """Choose the threshold on the compatible pairs that were written to look like rivals."""
    hard = (pair for pair in judged if (pair.label, pair.kind) == (Verdict.COMPATIBLE, "worded"))
    chances = [1 / (1 + math.exp(-judged[pair].margin)) for pair in hard]
    return fitting.threshold_passing(chances, FALSE_ALARMS[basis])


def figures(pairs: Sequence[Pair], basis: Basis) -> str:
    found, alarms = [], []
    for pair in pairs:
        said = verdicts.judge(evidence(pair, basis)).verdict
        if pair.label == Verdict.COMPATIBLE:
            alarms.append(said != pair.label)
        else:
            found.append(said == pair.label)
    shares = {"found": found, "false alarms": alarms}
    return ", ".join(f"{name} {mean(each):.2f}" for name, each in shares.items() if each)


@cache
def example(pair: Pair, basis: Basis, *, with_meaning: bool = True) -> Example:
    known = evidence(pair, basis)
    known = known if with_meaning else known._replace(senses=None)
    return Example(pair.label, *known.for_head(), WEIGHTS[pair.kind])


def evidence(pair: Pair, basis: Basis) -> Evidence:
    return Evidence(
        read(pair.a),
        read(pair.b),
        None if basis is Basis.WORDS else (sense(pair.a), sense(pair.b)),
        inference(pair.a, pair.b) if basis is Basis.ENTAILMENT else None,
    )


def cosine(a: str, b: str) -> float:
    return float(sense(a).vector @ sense(b).vector)


@cache
def sense(text: str) -> Sense:
    meaning = models()[0].embed(text)
    return Sense(meaning.vector, meaning.word_vectors, meaning.readable_share)


@cache
def inference(a: str, b: str) -> Inference:
    return models()[1].infer(a, b)


@cache
def models() -> tuple[Embedder, entailment.Entailment]:
    folder = Paths.locate().model_cache
    return (
        Embedder(model_files.locate(ModelSettings().name, folder)),
        entailment.Entailment(model_files.locate(model_files.JUDGE, folder)),
    )
