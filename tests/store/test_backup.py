import pytest

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.selection import Selection
from mnemo_tui.services import backup, browse, search, settings, upkeep


def texts(mnemo):
    return [memory.text for memory in browse.find(mnemo, Selection())]


def test_a_restore_reaches_an_open_store_keeps_what_it_replaced_and_reuses_no_id(mnemo, add, cli):
    add("Before the backup")
    cli("backup")
    later = add("After the backup")
    assert len(search.search(mnemo, "backup")) == 2
    cli("backup", "restore", "--yes")
    assert [hit.memory.text for hit in search.search(mnemo, "backup")] == ["Before the backup"]
    assert add("After the restore").id > later.id
    replaced = next(each for each in backup.listing(mnemo) if each.kind == "replaced")
    cli("backup", "restore", replaced.path.name, "--yes")
    assert texts(mnemo) == ["Before the backup", "After the backup"]


def test_daily_backups_rotate_and_manual_ones_stay(mnemo, add, clock):
    settings.change(mnemo, "backup.keep", "2")
    add("Anything")
    manual = backup.create(mnemo)
    for _ in range(8):
        clock.advance(hours=13)
        upkeep.run_due(mnemo)
    newest, older, oldest = backup.listing(mnemo)
    assert (newest.kind, older.kind, oldest) == ("daily", "daily", manual)
    assert (newest.at - older.at).total_seconds() == 26 * 3600


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_bad_backup_is_not_restored(mnemo, add, tmp_path, content):
    add("Stays")
    (bad := tmp_path / "bad.db").write_bytes(content)
    with pytest.raises(InvalidError, match="restored"):
        backup.restore(mnemo, bad)
    assert texts(mnemo) == ["Stays"]


def test_a_backup_elsewhere_overwrites_nothing_and_moves_to_a_new_machine(add, cli, tmp_path):
    add("Travels")
    cli("backup", "--to", tmp_path / "copy.db")
    assert "already exists" in cli("backup", "--to", tmp_path / "copy.db", code=1).stderr
    elsewhere = ("--home", tmp_path / "new")
    cli(*elsewhere, "backup", "restore", tmp_path / "copy.db", "--yes")
    assert cli.json(*elsewhere, "list")[0]["text"] == "Travels"
