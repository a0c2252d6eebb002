import sys

import pytest

from mnemo_tui.services.memories import editing
from tests.faults.test_read_only import without_roots_privilege
from tests.filesync.support import RULES, LinkedFile, active


def test_link_sync_resolve_and_unlink(mnemo, cli, home, remember):
    file = LinkedFile(mnemo, home / "CLAUDE.md")
    assert "no memories to show" in cli("link", "CLAUDE.md").stderr
    memory = remember("The queue runs on Redis")
    assert cli.json("sync", "--dry-run")[0]["state"] == "pending"
    file.sync()
    file.change("Redis", "NATS")
    editing.edit(mnemo, memory.id, text="The queue runs on SQS")
    shown = cli("sync").stdout
    assert shown.startswith("conflict")
    assert all(name in shown for name in ("Redis", "NATS", "SQS"))
    cli("sync", "--resolve", "file", code=2)
    cli("sync", "CLAUDE.md", "--resolve", "edit", "--text", RULES[0])
    assert file.bullets == active(mnemo) == [RULES[0]]
    cli("unlink", "CLAUDE.md")
    assert not file.path.exists()
    assert "is not linked" in cli("unlink", "CLAUDE.md", code=1).stderr


def test_skills_are_installed_listed_and_removed(cli, home):
    path = home / "skills" / "memory-kernel" / "SKILL.md"
    cli("skills", "install", "memory-kernel", "--folder", "skills")
    copies = {skill["name"]: skill["copies"] for skill in cli.json("skills")}
    assert [copy["path"] for copy in copies["memory-kernel"]] == [str(path)]
    assert cli("skills", "show", "memory-kernel").stdout == path.read_text(encoding="utf-8")
    cli("skills", "remove")
    assert not path.parent.exists()


def test_a_skills_folder_inside_a_repository_gets_a_projects_copy(cli, make_repo):
    [copy] = cli.json("skills", "install", "memory-kernel", "--folder", str(make_repo("api")))
    assert copy["scope"] == "api"


@pytest.mark.skipif(sys.platform != "linux", reason="drops a Linux capability")
@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_file_is_held_and_left_as_it_is(mnemo, cli, home, remember, locked):
    file = LinkedFile(mnemo, home / "rules" / "CLAUDE.md")
    file.path.parent.mkdir()
    file.write("# Mine\n")
    cli("link", file.path)
    remember(RULES[0])
    before, path = file.text, file.path if locked == "file" else file.path.parent
    path.chmod(0o500)
    report = cli("sync", preexec_fn=without_roots_privilege)
    assert report.stdout.startswith("held")
    assert "read-only" in report.stderr or "Permission denied" in report.stderr
    refusal = cli("unlink", str(file.path), code=1, preexec_fn=without_roots_privilege).stderr
    assert (refusal.count("\n"), file.text) == (1, before)
    path.chmod(0o700)
    file.sync()
    assert file.bullets == [RULES[0]]
