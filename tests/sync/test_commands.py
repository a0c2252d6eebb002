from mnemo_tui.services import memories
from tests.sync.support import RULES, LinkedFile, active


def test_link_sync_resolve_and_unlink(mnemo, cli, home, remember):
    file = LinkedFile(mnemo, home / "CLAUDE.md")
    assert "no memories to show" in cli("link", "CLAUDE.md").stderr
    memory = remember("The queue runs on Redis")
    assert cli.json("sync", "--dry-run")[0]["state"] == "pending"
    file.sync()
    file.change("Redis", "NATS")
    memories.edit(mnemo, memory.id, text="The queue runs on SQS")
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
