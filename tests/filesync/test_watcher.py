import errno
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from watchdog.observers.api import BaseObserver

from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.core.model.choices import Status
from mnemo_tui.files import error_log
from mnemo_tui.services import filesync
from mnemo_tui.services.filesync import watcher
from mnemo_tui.services.memories import history, usage
from mnemo_tui.store.links import news_mark
from tests.filesync.support import RULES, LinkedFile, active
from tests.support import MNEMO, eventually, git


@pytest.fixture
def watch(mnemo):
    """Starts a watcher on a thread, and gives the reports that it has made so far."""
    stop, threads = threading.Event(), []

    def start():
        reports = []
        threads.append(threading.Thread(target=watcher.watch, args=(mnemo, stop, reports.extend)))
        threads[-1].start()
        return reports

    yield start
    stop.set()
    for thread in threads:
        thread.join(10)
        assert not thread.is_alive()


def test_edits_cross_both_ways_for_a_file_linked_later(mnemo, linked, home, watch, remember):
    reports = watch()
    eventually(lambda: reports)
    target = home / "dotfiles" / "rules.md"
    (home / "AGENTS.md").symlink_to(target)
    filesync.link_file(mnemo, home / "AGENTS.md")
    remember(RULES[0])
    later = LinkedFile(mnemo, target)
    eventually(lambda: later.bullets == [RULES[0]])
    later.type(RULES[1])
    eventually(lambda: RULES[1] in linked.bullets)


def test_an_editors_save_does_not_look_like_a_delete(mnemo, linked, watch, remember):
    memory = remember("Larkspur uses port 8410")
    reports = watch()
    eventually(lambda: linked.bullets)
    for port in (8411, 8412):
        text = linked.text.replace(str(port - 1), str(port))
        reports.clear()
        linked.path.replace(linked.path.with_suffix(".md~"))
        eventually(lambda: any(report.state is FileState.HELD for report in reports))
        linked.write(text)
        eventually(lambda port=port: active(mnemo) == [f"Larkspur uses port {port}"])
    statuses = [revision.state.status for revision in history.of_memory(mnemo, memory.id)]
    assert statuses == [Status.ACTIVE] * 3


def test_a_folder_that_is_deleted_and_made_again_is_still_watched(mnemo, home, watch):
    file = LinkedFile(mnemo, filesync.link_file(mnemo, home / "agent" / "CLAUDE.md").path)
    reports, text = watch(), file.text
    eventually(lambda: reports)
    shutil.rmtree(file.path.parent)
    eventually(lambda: reports[-1].state is FileState.HELD)
    file.path.parent.mkdir()
    file.write(text)
    eventually(lambda: reports[-1].state is FileState.SYNCED, seconds=15)
    file.type(RULES[0])
    eventually(lambda: active(mnemo) == [RULES[0]], seconds=15)


def test_it_polls_when_the_system_runs_out_of_watches(mnemo, linked, watch, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(BaseObserver, "schedule", refuse)
    reports = watch()
    eventually(lambda: reports)
    linked.type(RULES[0])
    eventually(lambda: active(mnemo) == [RULES[0]], seconds=15)
    [warning] = error_log.read(mnemo.paths.log)
    assert "polling" in warning.source


def test_git_init_is_noticed_though_it_leaves_the_file_alone(mnemo, home, watch, remember):
    remember(RULES[0])
    file = LinkedFile(mnemo, filesync.link_file(mnemo, home / "api" / "CLAUDE.md").path)
    reports = watch()
    eventually(lambda: reports)
    git(file.path.parent, "init")
    eventually(lambda: file.bullets == [], seconds=15)


def test_counting_a_use_is_no_news(mnemo, linked, remember):
    memory = remember(RULES[0])
    before = news_mark(mnemo.db)
    usage.note_use(mnemo, [memory])
    linked.sync()
    assert news_mark(mnemo.db) == before


def test_one_process_leads_and_another_takes_over(mnemo, linked, watch, remember):
    with subprocess.Popen([*MNEMO, "watch"], stdout=subprocess.PIPE, encoding="utf-8") as leader:
        try:
            assert leader.stdout.readline().startswith("synced")
            reports = watch()
            remember(RULES[0])
            eventually(lambda: linked.bullets == [RULES[0]])
            assert reports == []
        finally:
            leader.kill()
    linked.type(RULES[1])
    eventually(lambda: RULES[1] in active(mnemo))


def test_passes_at_the_same_time_import_each_bullet_once(mnemo, linked, cli):
    linked.type(*RULES)
    with ThreadPoolExecutor() as pool:
        processes = [pool.submit(cli, "sync") for _ in range(2)]
        threads = [pool.submit(linked.sync) for _ in range(3)]
    for job in processes + threads:
        job.result()
    assert sorted(linked.bullets) == active(mnemo) == sorted(RULES)
