"""Whatever is wrong around the store, the message names the cause and nothing is lost."""

import threading

import pytest

from mnemo_tui.core.errors import BusyError, DamagedError
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import backup
from mnemo_tui.services.maintenance import chores
from mnemo_tui.services.memories import queries
from mnemo_tui.store.database import Database
from tests.support import add_memory, linux_only


def without_room():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))


def texts(cli):
    return [memory["text"] for memory in cli.json("list")]


@linux_only
def test_a_full_disk(cli):
    cli("add", "Stored while there was room")
    refusal = cli("add", "No room for this one " * 100, code=1, preexec_fn=without_room).stderr
    assert "full" in refusal
    assert texts(cli) == ["Stored while there was room"]


def test_a_home_that_is_a_file(home, cli):
    (home / "mnemo").write_text("in the way")
    assert "not a folder" in cli("list", code=1).stderr


@pytest.mark.parametrize("start", [0, 4096], ids=["header", "pages"])
def test_a_damaged_database_is_left_alone_until_the_user_restores(mnemo, cli, serve, start):
    cli("add", "Safe in the backup")
    sound = mnemo.paths.database.read_bytes()
    damaged = sound[:start] + b"\xa5" * (len(sound) - start)
    mnemo.paths.database.write_bytes(damaged)

    for command in (("add", "Anything new"), ("list",), ("backup",)):
        assert "mnemo backup restore" in cli(*command, code=1).stderr
    assert "damaged" in cli("doctor", code=1).stdout
    with pytest.raises(RuntimeError, match="damaged"):
        serve().call("search_memory", query="backup")
    assert mnemo.paths.database.read_bytes() == damaged

    cli("backup", "restore", "--yes")
    assert texts(cli) == ["Safe in the backup"]
    assert next(mnemo.paths.backups.glob("damaged-*.db")).read_bytes() == damaged


def test_an_emptied_database_is_not_taken_for_a_new_one(mnemo, cli):
    cli("add", "Safe in the backup")
    mnemo.paths.database.write_bytes(b"")
    assert "mnemo backup restore" in cli("list", code=1).stderr
    cli("backup", "restore", "--yes")
    assert texts(cli) == ["Safe in the backup"]


def test_a_damaged_store_does_not_rotate_the_good_backups_away(mnemo, add, clock):
    add("Safe in the backup")
    chores.run_due(mnemo)
    good = backup.listing(mnemo)
    page = mnemo.db.value("SELECT rootpage FROM sqlite_master WHERE name = 'revisions'")
    mnemo.close()
    with mnemo.paths.database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)
    clock.advance(days=2)
    with pytest.raises(DamagedError):
        backup.rotate(mnemo)
    assert backup.listing(mnemo) == good


def test_a_busy_store_is_waited_for_and_never_taken_for_corrupt(mnemo, add):
    add("Already here")
    with Database(mnemo.paths.database) as other:
        with other.write():
            mnemo.db.timeout = 0.1
            with pytest.raises(BusyError, match="another process"):
                add("Gives up")
            mnemo.db.timeout = 60
            waiting = threading.Thread(target=add_memory, args=(mnemo, Draft(text="Waits")))
            waiting.start()
            waiting.join(0.2)
            assert waiting.is_alive()
        waiting.join()
    assert [each.text for each in queries.find(mnemo, Selection())] == ["Already here", "Waits"]


def test_a_bad_config_is_one_line_and_doctor_names_it(mnemo, add, cli):
    add("Anything")
    mnemo.paths.config.write_text("[model\n")
    refusal = cli("search", "anything", code=1).stderr
    assert (refusal.count("\n"), "config.toml" in refusal, "line 1" in refusal) == (1, True, True)
    assert cli("doctor", code=1).stdout.count("config.toml") == 1
