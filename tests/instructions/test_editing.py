"""Turning a hand-written rule into a memory."""

import pytest

from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.services.instructions import editing, listing
from mnemo_tui.services.transfer import run_import

RULES = "# Harbor\n\n## Billing\n\n- Retries: 3\n\n---\n\n## Search\n\n- Retries: 5\n"


@pytest.fixture
def here(mnemo, make_repo):
    return mnemo.at(make_repo("harbor"))


@pytest.fixture
def file(here, write):
    write(here.cwd / "CLAUDE.md", RULES)
    return listing.loadouts(here, "claude")[0].instructions[0]


def test_a_rule_keeps_its_heading_and_is_no_twin_of_its_import(here, file):
    assert editing.remember(here, file, 5).memory.text == "Billing: Retries: 3"
    assert run_import.run(here, file.path).imported == 1
    assert not editing.remember(here, file, 11).is_new


@pytest.mark.parametrize("line", [1, 6, 7, 9, 99])
def test_a_heading_a_gap_or_a_divider_is_no_rule(here, file, line):
    with pytest.raises(NotFoundError):
        editing.remember(here, file, line)
