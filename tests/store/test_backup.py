import subprocess
import sys

import pytest

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import backup, settings
from mnemo_tui.services.maintenance import chores
from mnemo_tui.services.memories import queries
from mnemo_tui.services.search import explicit


def texts(mnemo):
    return [memory.text for memory in queries.find(mnemo, Selection())]


def test_a_restore_reaches_an_open_store_keeps_what_it_replaced_and_reuses_no_id(mnemo, add, cli):
    add("Before the backup")
    cli("backup")
    later = add("After the backup")
    assert len(explicit.search(mnemo, "backup")) == 2
    cli("backup", "restore", "--yes")
    assert [hit.memory.text for hit in explicit.search(mnemo, "backup")] == ["Before the backup"]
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
        chores.run_due(mnemo)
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


def test_a_trailing_slash_means_a_folder_and_a_missing_one_is_named(add, cli, tmp_path):
    add("Travels")
    assert "no folder" in cli("backup", "--to", tmp_path / "safe" / "a.db", code=1).stderr
    cli("backup", "--to", f"{tmp_path / 'safe'}/")
    assert len(list((tmp_path / "safe").glob("manual-*.db"))) == 1


def test_a_server_that_outlives_the_restore_of_a_damaged_store_loses_no_write(mnemo, cli, serve):
    cli("add", "Before the backup")
    cli("backup")
    server = serve()
    server.call("memory_stats")
    damage = (
        "import sqlite3, sys\n"
        "db = sqlite3.connect(sys.argv[1])\n"
        "page = db.execute(\"SELECT rootpage FROM sqlite_master WHERE name = 'dismissals'\")\n"
        "with open(sys.argv[1], 'r+b') as file:\n"
        "    file.seek((page.fetchone()[0] - 1) * 4096)\n"
        "    file.write(bytes(4096))"
    )
    subprocess.run([sys.executable, "-c", damage, mnemo.paths.database], check=True)
    assert "damaged-" in cli("backup", "restore", "--yes").stderr
    server.call("store_memory", text="Stored after the restore")
    assert texts(mnemo) == ["Before the backup", "Stored after the restore"]
