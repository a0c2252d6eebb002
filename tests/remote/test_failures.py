import itertools
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from uuid import uuid4

import pytest

from mnemo_tui.core.errors import MnemoError, RefusedError
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.remote.privacy import Item, ItemKind
from mnemo_tui.files.git import clone
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.services import remote, settings
from mnemo_tui.services.memories import checkpoints
from tests.remote.machines import sync
from tests.support import git

MADE_UP_KEY = "AKIA" + "Q7XW2M4P9ZL3RT6B"


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


def file_holding(tree, text):
    return next(
        path for path in tree.glob("mnemo-data/*/*/*") if text in path.read_text(encoding="utf-8")
    )


def test_offline_loses_nothing_and_says_so(hub, laptop, desktop):
    laptop.add("Written on a train")
    away = hub.path.rename(hub.path.with_name("away"))
    with pytest.raises(MnemoError, match=r"cannot reach .*Nothing is lost"):
        laptop.sync()
    assert remote.status(laptop.mnemo).summary == "the last sync failed, 1 change to send"

    away.rename(hub.path)
    sync(laptop, desktop)
    assert desktop.texts() == ["Written on a train"]
    assert remote.status(laptop.mnemo).problem is None


def test_a_rejected_push_loses_nothing_and_gives_the_reason(hub, laptop, desktop):
    laptop.add("Waiting for permission")
    hook = script(hub.path / "hooks" / "pre-receive", "echo no pushes on Fridays; exit 1")
    with pytest.raises(MnemoError, match="no pushes on Fridays"):
        laptop.sync()
    hook.unlink()
    sync(laptop, desktop)
    assert desktop.texts() == ["Waiting for permission"]


def test_machines_and_threads_that_sync_at_once_lose_nothing(laptop, desktop):
    laptop.add("From the laptop")
    desktop.add("From the desktop")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sync, (laptop, desktop, laptop, desktop)))
    sync(laptop, desktop)
    assert laptop.texts() == desktop.texts() == ["From the desktop", "From the laptop"]


class Killed(BaseException):
    pass


def test_a_sync_cut_off_after_any_git_command_is_finished_by_the_next(
    hub, laptop, desktop, monkeypatch
):
    doomed = laptop.add("Quillon is leaving")
    sync(laptop, desktop)
    laptop.forget(doomed)
    for machine in (laptop, desktop):
        machine.add("Known to both")
    desktop.add("From the desktop")
    sync(laptop)
    run_git = clone.run_git

    for allowed in itertools.count():
        calls = itertools.count()

        def dying(*arguments, calls=calls, allowed=allowed, **options):
            output = run_git(*arguments, **options)
            if next(calls) == allowed:
                raise Killed
            return output

        monkeypatch.setattr(clone, "run_git", dying)
        try:
            desktop.sync()
            break
        except Killed:
            continue

    monkeypatch.setattr(clone, "run_git", run_git)
    sync(laptop)
    assert allowed > 5
    assert desktop.texts() == ["From the desktop", "Known to both"]
    assert laptop.shared() == desktop.shared()
    assert "Quillon" not in desktop.local_objects()


@pytest.mark.parametrize("wreck", ["shallow.lock", "refs/mnemo/fetched.lock", "HEAD"])
def test_a_local_copy_wrecked_by_a_kill_is_replaced(laptop, desktop, wreck):
    sync(laptop, desktop)
    (desktop.home / "remote.git" / wreck).write_text("half")
    laptop.add("Arrives anyway")
    sync(laptop, desktop)
    assert desktop.texts() == ["Arrives anyway"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        lambda text: text.replace("Redis", "Rodis"),
        lambda text: "[" * 100_000,
        lambda text: text + " " * 4_000_000,
    ],
    ids=["cut", "edited", "nested", "oversized"],
)
def test_a_damaged_file_is_skipped_and_mended_by_a_machine_that_has_it(
    hub, laptop, desktop, damage
):
    laptop.add("The queue is Redis")
    laptop.edit(text="The queue is NATS")
    laptop.add("Unharmed")
    sync(laptop)
    with hub.by_hand() as tree:
        path = file_holding(tree, "Redis")
        path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")

    assert any(path.name in problem for problem in desktop.sync().problems)
    assert desktop.texts() == ["Unharmed"]
    assert remote.status(desktop.mnemo).skipped

    sync(laptop, desktop)
    assert desktop.shared() == laptop.shared()


def test_files_deleted_by_hand_are_sent_again(hub, laptop, desktop):
    laptop.add("The queue is Redis")
    sync(laptop)
    with hub.by_hand() as tree:
        file_holding(tree, "Redis").unlink()
    sync(laptop, desktop)
    assert desktop.texts() == ["The queue is Redis"]


def test_well_formed_files_still_have_to_pass_the_gate(hub, laptop, desktop):
    laptop.add("The queue is Redis")
    sync(laptop, desktop)
    with hub.by_hand() as tree:
        path = file_holding(tree, "Redis")
        name = layout.parse_path(path.relative_to(tree).as_posix())
        model = layout.read_revision(name, path.read_bytes())
        wrong = [{"text": f"Use {MADE_UP_KEY}"}, {"text": "x" * 4001}, {"trust": 7}]
        states = [replace(model.revision.state, **each) for each in wrong]
        states.append(replace(model.revision.state, privacy=Privacy.PRIVATE))
        forged = [replace(model.revision, uuid=str(uuid4()), state=each) for each in states]
        own_parent = str(uuid4())
        forged.append(replace(model.revision, uuid=own_parent, parent=own_parent))
        leaky = replace(checkpoints.save(laptop.mnemo, "Keys"), summary=f"Use {MADE_UP_KEY}")
        path = tree / layout.Name(Item(ItemKind.CHECKPOINT, leaky.uuid), layout.Role.CONTENT).path
        path.parent.mkdir(parents=True)
        path.write_bytes(layout.write_checkpoint(layout.CheckpointFile(leaky, None)))
        for revision in forged:
            data = layout.write_revision(replace(model, revision=revision))
            (tree / name._replace(revision=revision.uuid).path).write_bytes(data)

    problems = desktop.sync().problems

    assert len(problems) == len(forged) + 1
    assert checkpoints.latest(desktop.mnemo) is None
    assert MADE_UP_KEY not in str(problems)
    assert desktop.past_texts() == {"The queue is Redis"}


@pytest.mark.parametrize(
    ("content", "message"), [(json.dumps({"version": 2}), "Upgrade mnemo"), ("{", "damaged")]
)
def test_a_newer_or_unreadable_layout_is_refused(hub, laptop, content, message):
    sync(laptop)
    with hub.by_hand() as tree:
        (tree / layout.VERSION_PATH).write_text(content, encoding="utf-8")
    head = hub.head()
    laptop.add("Stays here")
    with pytest.raises(MnemoError, match=message):
        laptop.sync()
    assert hub.head() == head


def test_other_files_and_the_default_branch_are_respected(hub):
    with hub.by_hand() as tree:
        (tree / "vimrc").write_text("set number")
    machine = hub.machine("new", connect=False)
    (warning,) = remote.add(machine.mnemo, "hub.git")
    machine.add("Beside the dotfiles")
    sync(machine)
    assert "vimrc" in warning
    assert "vimrc" in hub.paths()
    assert git(hub.path, "branch", "--format=%(refname:short)") == "trunk"
    assert remote.status(machine.mnemo).url == str(hub.path)


@pytest.mark.parametrize(
    "url", ["", "--upload-pack=x", "ext::x", "a\nb", "https://kim:hunter2@127.0.0.1/x.git"]
)
def test_a_url_that_is_an_option_or_holds_a_password_is_refused(mnemo, url):
    with pytest.raises(MnemoError) as refusal:
        remote.add(mnemo, url)
    assert "hunter2" not in str(refusal.value)
    assert remote.status(mnemo) is None


def test_a_second_remote_is_refused_until_the_first_is_removed(laptop):
    with pytest.raises(RefusedError, match="remote remove"):
        remote.add(laptop.mnemo, "other.git")


def test_background_syncing_is_a_setting_and_keeps_its_interval(laptop):
    assert remote.sync_if_due(laptop.mnemo) is None
    settings.change(laptop.mnemo, "remote.background", "true")
    assert remote.sync_if_due(laptop.mnemo).sent == 0
    laptop.add("Goes ten minutes later")
    assert remote.sync_if_due(laptop.mnemo) is None
    laptop.clock.advance(minutes=10)
    assert remote.sync_if_due(laptop.mnemo).sent == 1


class AsksForAPassword(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        self.end_headers()


def test_a_background_sync_never_asks_for_credentials(mnemo, tmp_path, monkeypatch):
    askpass = script(tmp_path / "askpass", f"touch '{tmp_path}/asked'")
    monkeypatch.setenv("GIT_ASKPASS", str(askpass))
    monkeypatch.setenv("SSH_ASKPASS", str(askpass))
    settings.change(mnemo, "remote.background", "true")
    with HTTPServer(("127.0.0.1", 0), AsksForAPassword) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        remote.add(mnemo, f"http://127.0.0.1:{server.server_port}/memory.git")
        assert remote.sync_if_due(mnemo) is None
        server.shutdown()
    assert "prompts disabled" in remote.status(mnemo).problem
    assert not (tmp_path / "asked").exists()
