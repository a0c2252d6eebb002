import pytest

from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.services import filesync
from tests.filesync.support import RULES, CommittedFile, LinkedFile
from tests.support import git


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


@pytest.fixture
def file(mnemo, make_repo):
    file = CommittedFile(mnemo, make_repo("api") / "CLAUDE.md")
    filesync.link_file(mnemo, file.path)
    file.type(*RULES)
    file.sync()
    file.commit()
    return file


@pytest.fixture
def share(add):
    return lambda text: add(text, scope="api", privacy=Privacy.SHARED)


@pytest.fixture
def teammate(file, tmp_path):
    git(tmp_path, "clone", file.path.parent, "theirs")
    file.git("remote", "add", "origin", tmp_path / "theirs")
    return CommittedFile(None, tmp_path / "theirs" / "CLAUDE.md")
