import pytest

from mnemo_tui.services import filesync
from tests.filesync.support import LinkedFile


@pytest.fixture
def linked(mnemo, home):
    """A user-level file with a few lines of the user's own."""
    path = home / "CLAUDE.md"
    path.write_bytes(b"# My rules\n\n- Answer briefly\n")
    filesync.link_file(mnemo, path)
    return LinkedFile(mnemo, path)


@pytest.fixture
def remember(add):
    def add_global(text, **fields):
        return add(text, **{"scope": "global", **fields})

    return add_global
