import shutil

import pytest

from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError, StaleError
from mnemo_tui.core.filesync.document import END
from mnemo_tui.core.filesync.link import PROTOCOL, FileState, Resolution
from mnemo_tui.files import packaged
from mnemo_tui.services import filesync
from mnemo_tui.services.filesync import skills
from tests.filesync.support import SECRET, LinkedFile, active, on_disk

SKILL = "memory-partner"
SHIPPED = "First line.\n\nSecond line.\n\nThird line.\n"


@pytest.fixture
def ship(tmp_path, monkeypatch):
    """Stand in for an upgrade, by changing the packaged text."""
    root = tmp_path / "packaged"
    shutil.copytree(packaged.ROOT / "skills", root / "skills")
    monkeypatch.setattr(packaged, "ROOT", root)

    def write(text):
        for name in ("CLAUDE.md.template", "SKILL.md"):
            (root / name).write_text(text, encoding="utf-8")

    write(SHIPPED)
    return write


@pytest.fixture(params=[PROTOCOL, SKILL])
def name(request):
    return request.param


@pytest.fixture
def copy_in(mnemo, ship, name):
    def make(folder, user_level=True):
        if name == PROTOCOL:
            return LinkedFile(mnemo, filesync.link_file(mnemo, folder / "CLAUDE.md").path)
        return LinkedFile(mnemo, skills.install(mnemo, name, folder, user_level).path)

    return make


def test_an_edit_reaches_user_level_copies_but_no_project(mnemo, home, make_repo, copy_in, name):
    first, second = copy_in(home / "a"), copy_in(home / "b")
    project = copy_in(make_repo("api"), user_level=False)
    second.change("Second line.", "- Mine.")
    reports = filesync.sync(mnemo)
    assert "- Mine." in first.text
    assert "- Mine." in skills.text(mnemo, name)
    assert SHIPPED in project.text
    assert "mnemo skills update" in reports[2].notes[0]
    assert active(mnemo) == []


def test_a_project_copy_moves_only_when_the_user_says_so(mnemo, make_repo, copy_in, name):
    project = copy_in(make_repo("api"), user_level=False)
    project.change("First", "Pulled")
    project.sync()
    assert skills.text(mnemo, name) == SHIPPED
    skills.save_text(mnemo, name, SHIPPED.replace("Third", "Mine"))
    skills.update(mnemo, [project.path])
    merged = SHIPPED.replace("First", "Pulled").replace("Third", "Mine")
    assert merged in project.text
    assert "Pulled" not in skills.text(mnemo, name)
    skills.update(mnemo, [project.path], take=True)
    assert skills.text(mnemo, name) == merged


def test_an_upgrade_merges_with_the_users_edits(mnemo, home, copy_in, ship):
    copy = copy_in(home)
    copy.change("First", "My first")
    copy.sync()
    copy.change("Second", "My second")
    ship(SHIPPED.replace("First", "Their first").replace("Third", "Their third"))
    assert copy.sync().state is FileState.SYNCED
    assert "My first line.\n\nMy second line.\n\nTheir third line.\n" in copy.text


@pytest.mark.parametrize(
    ("resolution", "start"),
    [("file", "File"), ("store", "Store"), ("both", "File line.\nStore"), ("edit", "Edited")],
)
def test_a_conflict_over_one_line(mnemo, home, copy_in, name, resolution, start):
    copy = copy_in(home)
    copy.change("First", "File")
    [report] = skills.save_text(mnemo, name, SHIPPED.replace("First", "Store"))
    assert "File line." in copy.text
    edited = SHIPPED.replace("First", "Edited")
    filesync.resolve(mnemo, copy.path, report.conflicts[0], Resolution(resolution), edited)
    assert skills.text(mnemo, name) == SHIPPED.replace("First", start)
    assert skills.text(mnemo, name) in copy.text
    assert any("File line." in version.text for version in skills.history(mnemo, name))


def test_protocol_text_taken_out_of_one_block_stays_in_the_others(mnemo, home, ship):
    file = LinkedFile(mnemo, filesync.link_file(mnemo, home / "CLAUDE.md").path)
    file.change(SHIPPED, "")
    assert (file.sync().state, skills.text(mnemo, PROTOCOL)) == (FileState.SYNCED, SHIPPED)
    assert "mnemo skills update" in file.sync().notes[0]
    skills.update(mnemo)
    assert SHIPPED in file.text


def test_a_skill_that_an_upgrade_dropped_holds_up_only_its_own_copy(mnemo, home, ship, linked):
    path = skills.install(mnemo, "memory-kernel", home, user_level=True).path
    shutil.rmtree(packaged.ROOT / "skills")
    assert [report.state for report in filesync.sync(mnemo)] == [FileState.SYNCED, FileState.HELD]
    filesync.unlink_file(mnemo, path)
    assert (path.exists(), filesync.is_linked(mnemo, path)) == (True, False)


def test_a_secret_in_a_copy_goes_no_further(mnemo, home, copy_in):
    copy = copy_in(home)
    copy.change("First", SECRET)
    assert copy.sync().state is FileState.REFUSED
    assert SECRET.encode() not in on_disk(mnemo)
    filesync.unlink_file(mnemo, copy.path)
    assert SECRET in copy.text


def test_saving_merges_with_what_changed_while_the_editor_was_open(mnemo, ship):
    skills.save_text(mnemo, SKILL, SHIPPED.replace("First", "Other"))
    skills.save_text(mnemo, SKILL, SHIPPED.replace("Third", "Mine"), opened=SHIPPED)
    assert skills.text(mnemo, SKILL) == "Other line.\n\nSecond line.\n\nMine line.\n"
    with pytest.raises(StaleError):
        skills.save_text(mnemo, SKILL, SHIPPED.replace("First", "Mine"), opened=SHIPPED)
    skills.reset(mnemo, SKILL)
    assert not skills.is_edited(mnemo, SKILL)


@pytest.mark.parametrize("text", ["", f"Before\n{END}\n", "<<<<<<< HEAD\n"])
def test_protocol_text_that_would_break_a_block_is_refused(mnemo, text):
    with pytest.raises(InvalidError):
        skills.save_text(mnemo, PROTOCOL, text)


def test_a_copy_is_the_packaged_file_and_goes_without_a_trace(mnemo, home):
    folder = home / "skills"
    for _ in range(2):
        path = skills.install(mnemo, SKILL, folder, user_level=True).path
    assert path.read_bytes() == (packaged.ROOT / "SKILL.md").read_bytes()
    skills.remove(mnemo, SKILL, folder)
    assert list(folder.iterdir()) == []


def test_someone_elses_skill_is_never_overwritten(mnemo, home):
    path = skills.copy_path(SKILL, home)
    path.parent.mkdir()
    path.write_text("Not ours\n")
    with pytest.raises(RefusedError, match="someone else's"):
        skills.install(mnemo, SKILL, home, user_level=True)
    assert path.read_text(encoding="utf-8") == "Not ours\n"
    with pytest.raises(NotFoundError, match=SKILL):
        skills.install(mnemo, "../elsewhere", home, user_level=True)
