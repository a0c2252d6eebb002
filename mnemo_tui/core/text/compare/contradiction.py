"""The ways in which two statements about one subject cannot both hold."""

from mnemo_tui.core.text.compare.contrast import Contrast, Run, Swap, are_rivals
from mnemo_tui.core.text.compare.statement import ParsedText, Term, weight
from mnemo_tui.core.text.compare.vocabulary import RIVALS, TermKind, key_of

_OWNING = ("own", "lead")
_BY = ("by", "由")
# A person has one home, however little else is said; a project has many dependencies.
_ONE_ANSWER = frozenset({key_of("live")})
_MANY_ANSWERS = frozenset(map(key_of, ("depend", "dependency", "compatible", "integrate", "talk")))
_SWITCHES = (key_of("enabled"), key_of("disabled"))
# "The service uses Postgres" and "the service uses Stripe" can both be true.
_OPEN_ENDED = frozenset({"use", "uses", "used", "using", "使用"})
_MANNER = frozenset({"as", "via", "through", "用", "由", "在"})


def contradicts(pair: Contrast) -> bool:
    if _changes_owner(pair):
        return True
    if max(pair.remainders) > 3 + weight(pair.shared) or _differs_in_subject(pair):
        return False
    return _denies(pair) or _gives_another_value(pair) or _reports_new_value(pair)


def choose_differently(a: ParsedText, b: ParsedText) -> bool:
    """A bare "use pnpm" holds everywhere, so it is at odds with any "use yarn for ..."."""
    first, second = a.choice, b.choice
    if not first or not second or first.question != second.question:
        return False
    is_bare = any(all(term.question == first.question for term in each.terms) for each in (a, b))
    return is_bare and first.key not in b.keys - b.denied and second.key not in a.keys - a.denied


def _differs_in_subject(pair: Contrast) -> bool:
    # A language is a setting in "indent Go with tabs", and a value in "it is written in Go".
    are_names = all(len(own) == 1 and own[0].kind is TermKind.NAME for own in pair.own)
    if pair.differs_in_setting and not are_names:
        return True
    return any(swap.opens and not _swaps_values(pair, swap) for swap in pair.swaps)


def _swaps_values(pair: Contrast, swap: Swap) -> bool:
    first, second = swap.first.terms, swap.second.terms
    if swap.opens:
        # "March outage" opens with its subject, and "use tabs" with its value.
        are_used = all(each[0].link and each[0].kind is TermKind.NAME for each in (first, second))
        is_value = bool(first[0].link or second[0].link) or first[0].key in _SWITCHES
        return are_used or (is_value and are_rivals(first[:1], second[:2]))
    if are_rivals(first, second):
        return not (_is_qualified(first) and _is_qualified(second))
    # The value may stop short of the end: "in British English", "由张伟负责".
    are_names = first[0].kind is second[0].kind is TermKind.NAME
    may_go_on = first[0].link == second[0].link and (are_names or first[0].link in _BY)
    return (swap.closes or may_go_on) and _fill_one_slot(pair, swap.first, swap.second)


def _is_qualified(terms: tuple[Term, ...]) -> bool:
    """Whether the value belongs to something beside it: "Safari 16", "off for guests"."""
    is_counted = terms[0].kind is TermKind.NUMBER
    return terms[0].question is None or not (is_counted or terms[-1].question is not None)


def _fill_one_slot(pair: Contrast, first: Run, second: Run) -> bool:
    """Whether both say what something is, or where or how it is done."""
    a, b = first.terms[0], second.terms[0]
    answer_other_questions = a.question is not None and b.question is not None
    if not a.link or not b.link or answer_other_questions or TermKind.NUMBER in (a.kind, b.kind):
        return False
    is_open_ended = {a.link, b.link} <= _OPEN_ENDED and weight(pair.shared) < 3
    if is_open_ended or first.after in _MANY_ANSWERS:
        return False
    if a.kind is b.kind is TermKind.NAME:
        return True
    longest = max(weight(first.keys), weight(second.keys))
    is_value = longest <= (2 if TermKind.NAME in (a.kind, b.kind) else 1) or a.link in _MANNER
    has_subject = weight(pair.shared) >= 2 or first.after in _ONE_ANSWER
    return a.link == b.link and is_value and has_subject


def _gives_another_value(pair: Contrast) -> bool:
    if pair.shared & (pair.a.denied | pair.b.denied):
        return False  # "never on Monday" and "never on Friday"
    if pair.swaps:
        return pair.containment >= 0.3 and any(_swaps_values(pair, each) for each in pair.swaps)
    return (pair.containment >= 0.6 or max(pair.remainders) <= 1) and are_rivals(*pair.own)


def _denies(pair: Contrast) -> bool:
    """One denies most of what the other says, and not something else in its place."""
    denied = pair.a.denied | pair.b.denied
    if not pair.flipped or are_rivals(*pair.own):
        return False
    if any((swap.first.keys | swap.second.keys) & denied for swap in pair.swaps):
        return pair.reports_change and pair.containment >= 0.5
    for denier, other in ((pair.a, pair.b), (pair.b, pair.a)):
        hit = weight(denier.denied & pair.flipped)
        if hit and denier.reports_change and hit >= 0.5 * weight(denier.denied):
            return pair.containment >= 0.3
        if hit and hit >= min(0.6 * weight(denier.denied), 0.75 * weight(other.keys)):
            return pair.containment >= 0.6 and pair.overlap >= 0.5
    return False


def _reports_new_value(pair: Contrast) -> bool:
    """One says that things are different now, and has a new value for the other's subject."""
    if not pair.reports_change:
        return False
    is_second = pair.b.reports_change
    earlier = pair.a if is_second else pair.b
    old, new = pair.own if is_second else reversed(pair.own)
    covered = weight(pair.shared) / weight(earlier.keys)
    later = pair.b if is_second else pair.a
    if are_rivals(old, new):
        # "We dropped Python 3.9" gives no new value, and leaves "we use Python 3.12" standing.
        return covered >= 0.25 and later.keys != later.denied
    values = [term for term in new if _is_value(term) or term == later.terms[0]]
    if not old:  # "replaced A with B" holds all that was said of A
        return any(term.kind is TermKind.NAME and term.key not in later.denied for term in values)
    has_old_value = any(map(_is_value, old)) or earlier.terms[0] in old
    return covered >= 0.4 and has_old_value and bool(values)


def _is_value(term: Term) -> bool:
    return term.kind is not TermKind.WORD or bool(term.link) or term.key in RIVALS


def _changes_owner(pair: Contrast) -> bool:
    """In "Ana owns billing" and "Bo owns billing", the subject is the value."""
    if any(len(runs) != 1 for runs in pair.runs) or len(pair.swaps) != 1 or pair.flipped:
        return False
    swap = pair.swaps[0]
    owns = all(run.before in _OWNING for run in swap)
    takes_over = pair.reports_change and not pair.shared.isdisjoint(_OWNING)
    is_passive = any(term.link in _BY for term in pair.a.terms)
    are_names = swap.opens and all(weight(run.keys) <= 2 for run in swap)
    return are_names and (owns or takes_over) and not is_passive
