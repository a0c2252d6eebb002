"""Whether two statements repeat or contradict each other."""

from enum import Enum, auto

from mnemo_tui.core.text.compare.contradiction import choose_differently, contradicts
from mnemo_tui.core.text.compare.contrast import Contrast, are_rivals
from mnemo_tui.core.text.compare.statement import ParsedText, read, weight
from mnemo_tui.core.text.compare.vocabulary import TermKind
from mnemo_tui.core.text.tokens import is_cjk

SAME_MEANING = 0.7
"""The cosine from which a pair that is ALIKE counts as a duplicate."""

_MUCH = 3


class Verdict(Enum):
    DUPLICATE = auto()
    CONTRADICTION = auto()
    VARIANT = auto()
    """The same but for a number, name or negation, and both may be true."""
    ALIKE = auto()
    """Nothing material differs, and only a model can tell whether the rest means the same."""
    UNRELATED = auto()


def differs_materially(first: str, second: str) -> bool:
    """Whether the texts differ in a number, a name or a negation.

    A word that merely takes another's place counts too, since a name may be in lower case.
    """
    pair = Contrast.of(read(first), read(second))
    return _differs(pair) or any(pair.has_own(TermKind.NAME)) or _is_parallel(pair)


def judge(a: ParsedText, b: ParsedText) -> Verdict:
    if choose_differently(a, b):
        return Verdict.CONTRADICTION
    # Texts that both have much of their own share a word or a number by chance.
    if a.keys.isdisjoint(b.keys) or (_has_much_more(a, b) and _has_much_more(b, a)):
        return Verdict.UNRELATED
    pair = Contrast.of(a, b)
    if len(pair.swaps) > 1 and not pair.reports_change:
        # Another subject with another value, unless all of it is only put in other words.
        return Verdict.ALIKE if _may_be_reworded(pair) and not _differs(pair) else Verdict.UNRELATED
    if contradicts(pair):
        return Verdict.CONTRADICTION
    if _differs(pair):
        return _variant_if_close(pair)
    return _sameness(pair)


def _has_much_more(one: ParsedText, other: ParsedText) -> bool:
    own = one.keys - other.keys
    return len(own) > _MUCH and weight(own) > _MUCH


def _differs(pair: Contrast) -> bool:
    return (
        any(pair.has_own(TermKind.NUMBER))
        or all(pair.has_own(TermKind.NAME))
        or bool(pair.flipped)
        or are_rivals(*pair.own)
        or pair.differs_in_setting
        or _exchanges_roles(pair)
    )


def _exchanges_roles(pair: Contrast) -> bool:
    """As "web calls auth" does with "auth calls web", and "from A to B" with "from B to A"."""
    first, second = pair.a.terms, pair.b.terms
    if pair.a.keys != pair.b.keys or [a.link for a in first] != [b.link for b in second]:
        return False
    moved = [place for place, term in enumerate(first) if term.key != second[place].key]
    if not moved:
        return False
    return moved[-1] - moved[0] >= len(moved) or all(first[place].link for place in moved)


def _sameness(pair: Contrast) -> Verdict:
    less, more = pair.remainders
    if _may_be_reworded(pair):
        return Verdict.ALIKE
    if _is_parallel(pair) or (pair.reports_change and less):
        return _variant_if_close(pair)
    if less > 2 or more > 4:
        return Verdict.UNRELATED
    if less <= 1 and pair.overlap >= (0.8 if less else 0.7):
        return Verdict.DUPLICATE
    # The default model reads no Chinese, so there the characters have to decide.
    if _has_cjk(pair):
        return Verdict.DUPLICATE if pair.overlap >= 0.6 else Verdict.UNRELATED
    return Verdict.ALIKE if pair.overlap >= 0.3 else Verdict.UNRELATED


def _may_be_reworded(pair: Contrast) -> bool:
    """A free paraphrase changes many words, and not one for one."""
    less, more = pair.remainders
    if pair.reports_change or not 3 <= more <= 4 or pair.overlap > 0.6 or less == 0:
        return False
    is_word_for_word = all(len(swap.first.terms) == len(swap.second.terms) for swap in pair.swaps)
    return not is_word_for_word and not _has_cjk(pair)


def _has_cjk(pair: Contrast) -> bool:
    return any(map(is_cjk, pair.a.keys | pair.b.keys))


def _variant_if_close(pair: Contrast) -> Verdict:
    return Verdict.VARIANT if len(pair.swaps) <= 1 and pair.overlap >= 0.5 else Verdict.UNRELATED


def _is_parallel(pair: Contrast) -> bool:
    """The same frame with other words in it says something else; a paraphrase moves things."""
    first, second = (
        [(term.key, term.link) for term in each.terms if term.key in pair.shared]
        for each in (pair.a, pair.b)
    )
    return len(pair.swaps) > 1 or (bool(pair.swaps) and (first == second or pair.overlap > 0.75))
