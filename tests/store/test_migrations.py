import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from mnemo_tui.core.errors import StoreError
from mnemo_tui.store.database import Database
from mnemo_tui.store.migrations import SCHEMA, migrate
from tests.support import posix_only

NEWEST = len(list(SCHEMA.iterdir()))


@pytest.fixture
def later_schema(tmp_path):
    def with_step(sql):
        schema = shutil.copytree(SCHEMA, tmp_path / "schema")
        (step := schema / f"{NEWEST + 1:03}").mkdir()
        (step / "change.sql").write_text(sql, encoding="utf-8")
        return schema

    return with_step


def test_a_migration_backs_up_first_and_runs_once_however_many_start(mnemo, add, later_schema):
    add("Survives the upgrade")
    schema = later_schema("CREATE TABLE runs (n);\nINSERT INTO runs VALUES (1);\n")

    def start(_):
        with Database(mnemo.paths.database) as db:
            migrate(db, mnemo.paths.backups, schema)
            return db.value("SELECT count(*) FROM runs")

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(start, range(6))) == {1}
    (backup,) = mnemo.paths.backups.iterdir()
    with Database(backup) as old:
        assert old.value("PRAGMA user_version") == NEWEST
        assert old.value("SELECT text FROM memories") == "Survives the upgrade"


def test_a_failed_migration_changes_nothing(mnemo, add, later_schema):
    add("Still here")
    schema = later_schema("DELETE FROM memories;\nSELECT no_such_function();\n")
    with pytest.raises(sqlite3.OperationalError):
        migrate(mnemo.db, mnemo.paths.backups, schema)
    assert mnemo.db.value("PRAGMA user_version") == NEWEST
    assert mnemo.db.value("SELECT text FROM memories") == "Still here"


def test_a_newer_format_is_refused(mnemo, cli):
    mnemo.db.run("PRAGMA user_version = 99")
    assert "newer mnemo" in cli("list", code=1).stderr


def test_another_programs_database_is_not_taken_over(tmp_path):
    with Database(tmp_path / "other.db") as db:
        db.run("CREATE TABLE theirs (x)")
        with pytest.raises(StoreError, match="another program"):
            migrate(db, None)


@posix_only
def test_the_store_is_private_and_in_wal_mode(mnemo, add):
    add("Anything")
    assert mnemo.db.value("PRAGMA journal_mode") == "wal"
    for path in (mnemo.paths.home, *mnemo.paths.home.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_running_process_stops_writing_once_a_newer_one_has_migrated(mnemo, add, later_schema):
    add("Before the upgrade")
    with Database(mnemo.paths.database) as newer:
        migrate(newer, None, later_schema("CREATE TABLE later (x);\n"))
    with pytest.raises(StoreError, match="newer mnemo"):
        add("After the upgrade")
    assert mnemo.db.column("SELECT text FROM memories") == ["Before the upgrade"]
