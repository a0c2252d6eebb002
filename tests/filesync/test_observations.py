import pytest

from mnemo_tui.core.model.graph import Node
from mnemo_tui.services import forget
from mnemo_tui.services.graph import write
from tests.filesync.support import active, every_text

TEXT = "Must never be deployed"
BULLET = f"legacy-billing: {TEXT}"


@pytest.fixture
def shown(mnemo, linked):
    write.create_entities(mnemo, [Node("legacy-billing", "service", (TEXT,))])
    linked.sync()
    return linked


def test_an_observation_is_shown_with_its_entity_and_stored_without(mnemo, shown):
    shown.type("Logs go to standard error")
    shown.sync()
    assert BULLET in shown.bullets
    assert every_text(mnemo) == {TEXT, "Logs go to standard error"}


def test_editing_its_bullet_edits_the_observation(mnemo, shown):
    shown.change(TEXT, f"{TEXT} on Fridays")
    shown.sync()
    assert shown.bullets == active(mnemo) == [f"{BULLET} on Fridays"]


def test_a_bullet_that_lacks_the_entity_gains_it(mnemo, shown):
    shown.change(BULLET, TEXT)
    shown.sync()
    assert (shown.bullets, active(mnemo)) == ([BULLET], [TEXT])


def test_a_forgotten_observation_leaves_the_file_and_stays_forgotten(mnemo, shown):
    forget.forget(mnemo, [1], confirm=True)
    assert TEXT not in shown.text
    shown.type(BULLET)
    shown.sync()
    assert not every_text(mnemo)
