"""How stored text is shaped for the screen."""

import pytest

from mnemo_tui.tui.text import CODE, formatted, literal, lookalikes
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import SideBySide


def test_code_and_bold_are_shown_as_such():
    shown = formatted("**Never `rm`** or ``a`b``，**不要**")
    assert shown.plain == "Never rm or a`b，不要"
    styled = {(shown.plain[each.start : each.end], each.style) for each in shown.spans}
    assert styled >= {("Never rm", "bold"), ("rm", CODE), ("a`b", CODE), ("不要", "bold")}


@pytest.mark.parametrize(
    "text", ["src/**/*.py and lib/**/*.ts", "f(**a, **b)", "2**3 + 4**2", "[b]x[/] ` y", "****"]
)
def test_other_stars_and_brackets_stay(text):
    assert formatted(text).plain == text


def test_rows_with_a_long_common_start_can_be_told_apart():
    texts = [f"In the billing service of the harbor project, the {end}" for end in ("cat", "dog")]
    alike = lookalikes([*texts, "Another"])
    rows = [labels.summary(text, 30, alike[text]).plain for text in texts]
    assert rows == ["In the billing service … cat", "In the billing service … dog"]


def test_side_by_side_loses_no_character():
    text = "one two three four five six seven eight nine ten " * 3
    for width in range(47, 70):
        lines = SideBySide([[literal(text)]] * 2).lines(width)
        assert " ".join(each.plain.split("│")[0] for each in lines).split() == text.split()
