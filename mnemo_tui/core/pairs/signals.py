"""What the heads for pairs read of two texts. None of it depends on which text comes first.

The weights are tied to all of this, so after a change run `python -m training pairs`.
"""

import math
import re
from typing import TYPE_CHECKING, NamedTuple

from mnemo_tui.core.learned.features import hashed
from mnemo_tui.core.text import tokens
from mnemo_tui.core.text.compare.differences import Difference
from mnemo_tui.core.text.compare.lexicon import Role
from mnemo_tui.core.text.compare.statement import ParsedText, Term
from mnemo_tui.core.text.compare.vocabulary import TermKind

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Floats = NDArray[float32]

_TOKEN = re.compile(r"[a-z']+|[^\s\d]")
_NUMBER, _NAME, _WORD = TermKind.NUMBER, TermKind.NAME, TermKind.WORD
# Few examples differ in one place only, and the fit would keep a weight of so few too small.
_PLAIN_CASE = 3
_BANDS = (0.2, 0.35, 0.5, 0.65, 0.8, 0.95)
_BAND_WIDTH = 0.02
# The entailment model's state has many dimensions, and each must count for little.
_GIST_SCALE = 0.4


class Sense(NamedTuple):
    """What the embedding model makes of a text."""

    vector: "Floats"
    word_vectors: "Floats"
    readable_share: float


class Inference(NamedTuple):
    """What the entailment model makes of two texts. Each field has a row for either order."""

    logits: "Floats"
    """For contradiction, entailment and neither."""
    gist: "Floats"
    """The model's last state, from which it takes the logits."""


def features(difference: Difference) -> set[int]:
    """Hash the words and the shapes of phrases, each marked as being in both texts or in one."""
    first, second = (
        {*_TOKEN.findall(side.text.lower()), *_shapes(side, difference)}
        for side in difference.sides
    )
    return {hashed(f"{each in first and each in second} {each}") for each in first | second}


def of_words(difference: Difference) -> dict[str, float]:
    """Measure what the two share, and in which kinds of word they differ."""
    a, b = difference.sides
    shared, common = difference.shared, difference.common
    shared_kinds = {term.kind for term in (*a.terms, *b.terms) if term.key in shared}
    openings = [term.key for side in (a, b) for term in side.terms[:1]]
    found: dict[str, float] = {
        "overlap": 2 * difference.overlap,
        "containment": 2 * common / (common + difference.less or 1),
        "shared words": math.log1p(common),
        "fewer own words": math.log1p(difference.less),
        "more own words": math.log1p(difference.more),
        "one holds the other": difference.less == 0,
        "same words": difference.more == 0,
        "same opening": len(set(openings)) == 1,
        "openings shared": sum(key in shared for key in openings),
        "substitution": difference.is_substitution,
        "flipped": bool(difference.flipped),
        "flipped share": len(difference.flipped) / (len(shared) or 1),
        "one denies": bool(a.denied) != bool(b.denied),
        "both deny": bool(a.denied and b.denied),
        "both deny one thing": bool(a.denied & b.denied),
        "numbers differ": difference.has_rivals(_NUMBER),
        "own numbers": difference.sides_with(_NUMBER),
        "same number": _NUMBER in shared_kinds,
        "names differ": difference.sides_with(_NAME) == 2,
        "own names": difference.sides_with(_NAME),
        "same name": _NAME in shared_kinds,
        "rivals": difference.has_rivals(_NAME, _WORD),
        "settings differ": difference.is_in_setting,
        "chinese": any(tokens.count_cjk(side.text) for side in (a, b)),
    }
    swaps_one = difference.is_substitution and difference.more <= 1
    plain_cases = {
        "only a choice": difference.is_only_in(_NAME, _WORD) and not difference.is_in_setting,
        "only a number": difference.is_only_in(_NUMBER) and difference.more <= 2 <= 2 * common,
        "only a denial": bool(difference.flipped) and difference.less == 0 and difference.more <= 1,
        "only a name": swaps_one and found["names differ"] and found["same opening"],
        "labels differ": difference.sides_with(TermKind.LABEL) == 2,
        "only the opening": swaps_one and not found["same opening"],
        "only what is denied": swaps_one and found["both deny"],
        "tools of two kinds": swaps_one and _are_of_two_kinds(*difference.own),
    }
    return found | {name: _PLAIN_CASE * holds for name, holds in plain_cases.items()}


def of_meaning(a: Sense, b: Sense) -> dict[str, float]:
    """Measure how alike the texts are, and how well each word finds a partner in the other."""
    cosine, readable = float(a.vector @ b.vector), min(a.readable_share, b.readable_share)
    between = a.word_vectors @ b.word_vectors.T
    first, second = (_partners(between.max(axis).tolist()) for axis in (0, 1))
    found = {"cosine": 3 * cosine - 1.5, "cosine squared": 3 * cosine**2 - 1.5}
    for name in first:
        found[f"lower {name}"], found[f"higher {name}"] = sorted((first[name], second[name]))
    return {name: value * readable for name, value in found.items()} | {"readable": readable}


def of_inference(inference: Inference) -> dict[str, float]:
    logits, gist = inference
    found = {f"gist {place}": _GIST_SCALE * x for place, x in enumerate(gist.mean(0).tolist())}
    odds = [[math.exp(each) for each in row] for row in logits.tolist()]
    for place, name in enumerate(("contradiction", "entailment", "neither")):
        low, high = sorted(row[place] / sum(row) for row in odds)
        found |= {f"lower {name}": low, f"lower log {name}": math.log(low) / 4}
        found |= {f"higher {name}": high, f"higher log {name}": math.log(high) / 4}
    return found


def _are_of_two_kinds(first: list[Term], second: list[Term]) -> bool:
    """Tell whether two terms answer different questions.

    A database and a payment provider do, and a service may well use both.
    """
    questions = [terms[0].question for terms in (first, second) if terms]
    return len(set(questions) - {None}) == 2


def _shapes(text: ParsedText, difference: Difference) -> set[str]:
    """Give short stretches in which each term stands for its kind, as in `shared is own NUMBER`.

    They tell another value for one subject from another subject, whatever the words are.
    """
    by_role, by_word = ["^"], ["^"]
    for key, kind, _ in text.sequence:
        is_grammar = isinstance(kind, Role)
        if is_grammar or key not in difference.shared:
            symbol = kind.name
        else:
            symbol = "AMOUNT" if kind is _NUMBER else "SHARED"
        if kind is not Role.FILLER and symbol != by_role[-1]:
            by_role.append(symbol)
        if is_grammar or symbol != by_word[-1]:
            by_word.append(key if is_grammar else symbol)
    return _stretches(by_word, 2).union(*(_stretches(by_role, size) for size in (2, 3, 4)))


def _stretches(symbols: list[str], size: int) -> set[str]:
    closed = [*(symbols[:-1] if symbols[-1] in (",", "BREAK") else symbols), "$"]
    return {" ".join(closed[at : at + size]) for at in range(len(closed) - size + 1)}


def _partners(cosines: list[float]) -> dict[str, float]:
    """Sum up the cosines of one text's words with their nearest in the other."""
    found = {"mean": 3 * sum(cosines) / len(cosines) - 1.5, "worst": 3 * min(cosines) - 1.5}
    for band in _BANDS:
        near = sum([math.exp(-((each - band) ** 2) / _BAND_WIDTH) for each in cosines])
        found[f"near {band}"] = 2 * near / len(cosines)
    return found
