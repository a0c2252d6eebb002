"""A process that has searched before sees every later write, from anywhere."""

import pytest

from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services import backup, forget, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import editing
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import search_feed
from tests.support import add_memory


@pytest.fixture
def other(mnemo, clock):
    """The same store, with caches and connections of its own."""
    store = Mnemo.open(mnemo.paths, cwd=mnemo.cwd, clock=clock)
    yield store
    store.close()


def test_an_edit_does_not_hide_a_note_and_no_cache_goes_stale(other, find):
    assert find("larkspur") == []
    note = add_memory(other, Draft(text="Larkspur uses port 8410"))
    assert find("larkspur") == [note.text]
    editing.edit(other, note.id, text="Foxglove uses port 8411", tags=("garden",))
    assert (find("larkspur"), find("garden")) == ([], ["Foxglove uses port 8411"])
    editing.archive(other, [note.id])
    assert find("foxglove") == []
    editing.restore(other, [note.id])
    assert len(find("foxglove")) == 1
    forget.forget(other, [note.id], confirm=True)
    assert find("foxglove") == []


def test_renamed_and_merged_projects_are_followed(other, add, find):
    add("queue one", scope="first")
    add("queue two", scope="second")
    assert find("queue", scope="second") == ["queue two"]
    projects.merge(other, "first", "second")
    assert len(find("queue", scope="second")) == 2
    projects.rename(other, "second", "third")
    assert len(find("queue", scope="third")) == 2


def test_a_restored_backup_is_followed(other, add, find):
    add("queue one")
    saved = backup.create(other)
    add("queue two")
    assert len(find("queue")) == 2
    backup.restore(other, saved.path)
    add_memory(other, Draft(text="queue three", trust=0.1))
    assert find("queue") == ["queue one"]


def test_one_write_reloads_one_row(with_model, mnemo, other, find, monkeypatch):
    with ChangeWriter(mnemo, "add") as change:
        for number in range(20):
            change.create(Draft(text=f"Worker {number} drains the queue"))
    find("queue")
    find("queue")
    loaded, entries = [], search_feed.entries

    def counted(*arguments):
        for row in entries(*arguments):
            loaded.append(row[0])
            yield row

    monkeypatch.setattr(search_feed, "entries", counted)
    note = add_memory(other, Draft(text="The cat is called Miso"))
    assert find("pet") == [note.text]
    assert loaded == [note.id]
