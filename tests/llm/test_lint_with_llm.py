import pytest

from mnemo_tui.core.health.findings import Check
from mnemo_tui.core.health.pair_checks import Pair
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.pairs.verdicts import CERTAIN
from mnemo_tui.services.health import doubts, lint

TEXTS = ("The billing worker retries failed invoices", "The billing worker logs failed invoices")


@pytest.fixture(autouse=True)
def unsure_heads(monkeypatch):
    """Which pairs lie near a head's threshold changes each time that it is trained."""
    monkeypatch.setattr(Pair, "is_doubtful", property(lambda pair: abs(pair.margin) < CERTAIN))


def paired(mnemo):
    checks = (each.check for each in lint.run(mnemo).findings)
    return [each for each in checks if each in (Check.CONTRADICTION, Check.DUPLICATE)]


@pytest.mark.parametrize(
    ("verdict", "found"), [("contradiction", [Check.CONTRADICTION]), ("Compatible", [])]
)
def test_its_verdict_stands_and_a_pair_is_asked_about_once(verdict, found, mnemo, llm, add):
    for text in TEXTS:
        add(text)
    llm.script = [f'["{verdict}"]']

    assert [doubts.settle(mnemo, None) for _ in range(2)] == [1, 0]
    assert paired(mnemo) == found
    assert len(llm.requests) == 1


def test_an_answer_that_does_not_fit_the_pairs_settles_nothing(mnemo, llm, add):
    for text in TEXTS:
        add(text)
    llm.script = ['["duplicate", "duplicate"]', '["maybe"]']

    assert doubts.settle(mnemo, None) == 0
    assert len(llm.requests) == 2


def test_a_private_memory_is_in_no_pair(mnemo, llm, add):
    add(TEXTS[0])
    add(TEXTS[1], privacy=Privacy.PRIVATE)

    assert doubts.settle(mnemo, None) == 0
    assert llm.requests == []
