"""Whether two texts repeat or contradict each other, by one of three trained heads.

Each head reads more than the one before: the words, what the embedding model makes of them, and
what the entailment model infers.
"""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from enum import StrEnum
from functools import cache
from os.path import commonprefix
from typing import NamedTuple, Self

from mnemo_tui.core.learned import features, head
from mnemo_tui.core.pairs import signals
from mnemo_tui.core.pairs.signals import Inference, Sense
from mnemo_tui.core.text.compare import ParsedText, is_restatement, read
from mnemo_tui.core.text.compare.differences import Difference
from mnemo_tui.core.text.compare.statement import weight

CERTAIN = 10.0
VERY_SURE = 2.0
_SURE = 1.0
_HEADING = re.compile(r".+(?:: |：)", re.DOTALL)
_FEWEST_OWN_WORDS = 3


class Verdict(StrEnum):
    COMPATIBLE = "compatible"
    CONTRADICTION = "contradiction"
    DUPLICATE = "duplicate"


_REPORTED = (Verdict.CONTRADICTION, Verdict.DUPLICATE)


class Basis(StrEnum):
    """What a judgement rests on, the weakest first. Each is the name of a head."""

    WORDS = "pair_words"
    MEANING = "pair_meaning"
    ENTAILMENT = "pair_entailment"


class Judgement(NamedTuple):
    leaning: Verdict
    """The likelier of contradiction and duplicate."""
    margin: float
    """How far its log-odds lie above the head's threshold. Below 0 nothing is reported."""

    @property
    def verdict(self) -> Verdict:
        return self.leaning if self.margin >= 0 else Verdict.COMPATIBLE

    @property
    def is_sure(self) -> bool:
        return self.margin >= _SURE


class Evidence(NamedTuple):
    """What is known of two texts."""

    a: ParsedText
    b: ParsedText
    senses: tuple[Sense, Sense] | None = None
    inference: Inference | None = None

    @classmethod
    def of(cls, a: ParsedText, b: ParsedText, senses: tuple[Sense, Sense] | None = None) -> Self:
        """Leave out a heading that both texts open with, since it makes any two rows look alike."""
        if heading := _HEADING.match(commonprefix([a.text, b.text])):  # noqa: RUF071 - no paths
            first, second = (read(each.text[heading.end() :]) for each in (a, b))
            if min(weight(first.keys), weight(second.keys)) >= _FEWEST_OWN_WORDS:
                return cls(first, second)
        return cls(a, b, senses)

    @property
    def basis(self) -> Basis:
        if self.inference:
            return Basis.ENTAILMENT
        return Basis.MEANING if self.senses else Basis.WORDS

    def for_head(self) -> tuple[Collection[int], head.Signals]:
        difference = Difference(self.a, self.b)
        # The entailment head also runs without the embedding model, whose signals are then 0.
        found = defaultdict(float, signals.of_words(difference))
        if self.senses:
            found |= signals.of_meaning(*self.senses)
        if self.inference:
            found |= signals.of_inference(self.inference)
        return signals.features(difference), found


def judge(evidence: Evidence, fitted: head.Head | None = None) -> Judgement:
    """Ask the head that suits the evidence. Training passes the head that it is trying out."""
    a, b = evidence.a, evidence.b
    if a.keys == b.keys and is_restatement(a.text, b.text):
        return Judgement(Verdict.DUPLICATE, CERTAIN)
    if not a.terms or not b.terms:
        return Judgement(Verdict.DUPLICATE, -CERTAIN)
    fitted = fitted or head.named(evidence.basis)
    chances = fitted.probabilities(*evidence.for_head())
    margins = {each: _log_odds(chances[each]) - _log_odds(fitted.threshold) for each in _REPORTED}
    if Difference(a, b).is_plain_conflict:
        return Judgement(Verdict.CONTRADICTION, max(margins[Verdict.CONTRADICTION], VERY_SURE))
    return Judgement(*max(margins.items(), key=lambda each: each[1]))


def by_words(first: str, second: str) -> Judgement:
    """Judge two texts without loading any model."""
    return judge(Evidence.of(read(first), read(second)))


@cache
def edition(basis: Basis) -> str:
    """Name a head's weights, so that a verdict that was kept is not taken for a newer head's."""
    fitted = head.named(basis)
    return f"{basis} {features.hashed(repr((fitted.threshold, fitted.signal_weights))):08x}"


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-4) / (1 - chance + 1e-4))
