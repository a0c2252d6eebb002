"""What two texts have in common, and the differences that a mere rewording would not make."""

from mnemo_tui.core.text.compare.lexicon import Role
from mnemo_tui.core.text.compare.statement import ParsedText, Term, read, weight
from mnemo_tui.core.text.compare.vocabulary import SETTINGS, TermKind


class Difference:
    def __init__(self, a: ParsedText, b: ParsedText) -> None:
        self.sides = a, b
        self.shared = a.keys & b.keys
        self.own = [[term for term in side.terms if term.key not in self.shared] for side in (a, b)]
        self._affirmed = [
            [term for term in terms if term.key not in side.denied]
            for side, terms in zip(self.sides, self.own, strict=True)
        ]
        self.flipped = (a.denied ^ b.denied) & self.shared
        """What one denies and the other affirms."""
        self.common = weight(self.shared)
        self.less, self.more = sorted(weight(side.keys) - self.common for side in (a, b))
        """How many words the shorter and the longer have to themselves."""

    @property
    def overlap(self) -> float:
        """The shared part of both together, from 0 to 1."""
        return self.common / (self.common + (self.less + self.more) / 2 or 1)

    @property
    def is_in_setting(self) -> bool:
        """Whether one holds in production and the other in staging, or in Python and in Go."""
        first, second = ({SETTINGS.get(term.key) for term in terms} for terms in self.own)
        return bool(first & second - {None})

    @property
    def is_substitution(self) -> bool:
        """Whether the sentence stays as it is built, while words change or trade places."""
        first, second = (_frame(side) for side in self.sides)
        if len(first) != len(second):
            return False
        changed = [(a, b) for a, b in zip(first, second, strict=True) if a.key != b.key]
        is_same_build = all(isinstance(term.kind, TermKind) for both in changed for term in both)
        return is_same_build and 0 < len(changed) <= max(2, len(first) / 2)

    @property
    def is_material(self) -> bool:
        in_value = any(term.kind is not TermKind.WORD for terms in self.own for term in terms)
        in_choice = self.has_rivals(TermKind.WORD) or self.is_in_setting
        return bool(in_value or in_choice or self.flipped or self.is_substitution)

    @property
    def is_plain_conflict(self) -> bool:
        """Whether they say the same but for a denial, an amount or a choice among known rivals."""
        if self.more == 0:
            denials = sorted(len(side.denied) for side in self.sides)
            return denials[0] == 0 and denials[1] > self.common / 2
        deny_others = all(side.denied - self.shared for side in self.sides)
        if self.more > 2 or deny_others or self.is_in_setting or self.sides_with(TermKind.LABEL):
            return False
        is_amount = self.more == 1 <= self.common and self.is_only_in(TermKind.NUMBER)
        return is_amount or self.is_only_in(TermKind.NAME, TermKind.WORD)

    def sides_with(self, kind: TermKind) -> int:
        """How many of the two have a term of this kind that the other lacks."""
        return sum(any(term.kind is kind for term in terms) for terms in self.own)

    def has_rivals(self, *kinds: TermKind) -> bool:
        """Whether they affirm different answers to one question, in terms of these kinds."""
        return bool(self._contested(kinds))

    def is_only_in(self, *kinds: TermKind) -> bool:
        """Whether they have such rivals, and one of the two affirms nothing else of its own."""
        contested = self._contested(kinds)
        return bool(contested) and any(
            all(term.question in contested for term in terms) for terms in self._affirmed
        )

    def _contested(self, kinds: tuple[TermKind, ...]) -> set[str | None]:
        first, second = ({t.question for t in terms if t.kind in kinds} for terms in self._affirmed)
        return first & second - {None}


def differs_materially(first: str, second: str) -> bool:
    """Whether the texts differ in a number, a name or a negation.

    A word that merely takes another's place counts too, since a name may be in lower case.
    """
    return Difference(read(first), read(second)).is_material


def is_variant(first: str, second: str) -> bool:
    """Whether the texts are the same but for one number, name or negation. Both may be true."""
    difference = Difference(read(first), read(second))
    is_close = difference.overlap >= 0.5 and difference.less <= 1 and difference.more <= 2
    return is_close and difference.is_material


def says_otherwise(first: str, second: str) -> bool:
    """Whether one denies what the other affirms, or puts another name or choice in its place."""
    difference = Difference(read(first), read(second))
    is_renamed = difference.is_substitution and difference.sides_with(TermKind.NAME) == 2
    is_denied = bool(difference.flipped) and weight(difference.flipped) >= difference.common / 2
    return is_denied or is_renamed or difference.has_rivals(TermKind.NAME, TermKind.WORD)


def _frame(text: ParsedText) -> list[Term]:
    return [term for term in text.sequence if term.kind not in (Role.FILLER, Role.BREAK)]
