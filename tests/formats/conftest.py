import json

import pytest

from mnemo_tui.core.selection import Selection
from mnemo_tui.files.paths import Paths
from mnemo_tui.services import browse, importing
from mnemo_tui.services.context import Mnemo


@pytest.fixture
def write(home):
    """Save text, bytes or a list of JSON lines under HOME."""

    def write_file(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in content)
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def bring(mnemo, write):
    def import_file(name, content, **options):
        return importing.run(mnemo, write(name, content), **options)

    return import_file


@pytest.fixture
def stored(mnemo):
    """One field of every memory, or the memories themselves."""

    def read(field=None):
        memories = browse.find(mnemo, Selection(statuses=None))
        return [getattr(each, field) for each in memories] if field else memories

    return read


@pytest.fixture
def other(home, clock):
    """A second, empty store."""
    store = Mnemo.open(Paths.locate(home / "other"), cwd=home, clock=clock)
    yield store
    store.close()
