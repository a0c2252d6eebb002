import pytest

from mnemo_tui.core.model.selection import Selection
from mnemo_tui.files.paths import Paths
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries


@pytest.fixture
def stored(mnemo):
    """One field of every memory, or the memories themselves."""

    def read(field=None):
        memories = queries.find(mnemo, Selection(statuses=None))
        return [getattr(each, field) for each in memories] if field else memories

    return read


@pytest.fixture
def other(home, clock):
    """A second, empty store."""
    store = Mnemo.open(Paths.locate(home / "other"), cwd=home, clock=clock)
    yield store
    store.close()
