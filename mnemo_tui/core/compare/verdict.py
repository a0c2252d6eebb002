"""Whether two statements repeat or contradict each other."""

from enum import Enum, auto

from mnemo_tui.core.compare.statement import Kind, Statement, read, weight

SAME_MEANING = 0.75
"""The cosine from which a pair that is ALIKE counts as a duplicate."""


class Verdict(Enum):
    DUPLICATE = auto()
    CONTRADICTION = auto()
    VARIANT = auto()
    """The same but for a name, number or negation, and both may be true."""
    ALIKE = auto()
    """Nothing material differs, but only their meaning can tell whether they are duplicates."""
    UNRELATED = auto()


def differs_materially(first: str, second: str) -> bool:
    """Whether the texts differ in a number, a name or a negation."""
    return _differ(read(first), read(second))


def _differ(a: Statement, b: Statement) -> bool:
    return (
        a.of_kind(Kind.NUMBER) != b.of_kind(Kind.NUMBER)
        or bool(a.of_kind(Kind.NAME) - b.keys or b.of_kind(Kind.NAME) - a.keys)
        or a.denied & b.keys != b.denied & a.keys
    )


def judge(a: Statement, b: Statement) -> Verdict:
    if weight(a.keys & b.keys) < 0.6 * weight(a.keys | b.keys):
        return Verdict.UNRELATED
    return Verdict.VARIANT if _differ(a, b) else Verdict.ALIKE
