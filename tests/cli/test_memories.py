import sys

import pytest

from mnemo_tui import __version__
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services.memories import queries
from tests.support import add_memory


def test_a_memory_is_added_edited_archived_restored_and_taken_back(cli):
    added = cli.json("add", "The queue is Redis", "--category", "entities", "--tag", "a,b")
    assert (added["id"], added["category"], added["tags"]) == (1, "project", ["a", "b"])
    cli("edit", 1, "--text", "The queue is NATS")
    cli("archive", 1)
    assert cli.json("list") == []
    cli("restore", 1)
    history = cli("history", 1).stdout
    assert "- The queue is Redis\n   + The queue is NATS" in history
    assert "status: active -> archived" in history
    cli("restore", 1, "--revision", 1)
    assert "Undid" in cli("undo").stderr
    assert cli.json("show", 1)["text"] == "The queue is NATS"
    assert [each["action"] for each in cli.json("audit", "-n", 2)] == ["undo", "revert"]


def test_data_goes_to_standard_output_in_utf8_whatever_the_locale(cli):
    plain_c = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = cli("add", "-", stdin="周五发布前先清理缓存\n", env=plain_c)
    assert result.stdout == "1\n"
    cli("add", "回答请用中文", env=plain_c)
    assert [each["text"] for each in cli.json("list", env=plain_c)] == [
        "周五发布前先清理缓存",
        "回答请用中文",
    ]


def test_stored_escapes_never_reach_the_terminal(add, cli):
    add("Red \x1b[31malert\x07 here")
    for command in (("list",), ("show", 1), ("history", 1)):
        assert "Red \\x1b[31malert\\x07 here" in cli(*command).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (("show", 7), 1, "no memory 7"),
        (("archive", 10**30), 1, "no memory"),
        (("add", " "), 1, "empty"),
        (("add", "x", "--category", "misc"), 2, "use one of"),
        (("list", "--scope", "nowhere"), 1, "no project 'nowhere'"),
        (("sessions", "--limit", 10**30), 2, "not in the range"),
        (("forget",), 2, "either IDs or --scope"),
        (("lisst",), 2, "No such command"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, code, cause):
    result = cli(*arguments, code=code)
    assert cause in result.stderr
    assert result.stdout == ""


def test_the_editor_saves_and_a_refused_draft_is_not_lost(add, cli, tmp_path):
    add("Before")
    (editor := tmp_path / "editor.py").write_text(
        "import os, sys; open(sys.argv[1], 'w').write(os.environ['TYPED'])"
    )
    env = {"EDITOR": f"{sys.executable} {editor}"}
    cli("edit", 1, env=env | {"TYPED": "After\n"})
    assert cli("edit", 1, env=env | {"TYPED": "y" * 4001}, code=1).stdout == "y" * 4001 + "\n"
    assert cli.json("show", 1)["text"] == "After"


def test_an_agents_guess_is_marked_and_one_command_settles_it(mnemo, agent, cli):
    good, bad = (add_memory(agent, Draft(text=text)) for text in ("Likes tea", "Likes mud"))
    assert "agent:claude" in cli("review").stdout
    cli("review", bad.id, "--discard")
    cli("review", "--all")
    cli("pin", good.id)
    assert queries.get(mnemo, bad.id).status is Status.ARCHIVED
    approved = queries.get(mnemo, good.id)
    assert (approved.reviewed, approved.pinned) == (True, True)


def test_projects_and_stats_count_what_is_stored(cli, make_repo):
    repo = make_repo("api")
    cli("add", "This repo uses pnpm", cwd=repo)
    cli("projects", "rename", "api", "service")
    assert cli("projects", cwd=repo).stdout.startswith("service *  1 memory")
    stats = cli.json("stats")
    assert (stats["total"], stats["by_scope"]) == (1, {"service": 1})
    assert "keywords only" in cli("stats").stdout
    assert sorted(path.name for path in repo.iterdir()) == [".git"]


def test_version_and_completion(cli):
    assert cli("--version").stdout == f"mnemo {__version__}\n"
    assert "_MNEMO_COMPLETE" in cli("completion", "zsh").stdout
    asking = {
        "_MNEMO_COMPLETE": "bash_complete",
        "COMP_WORDS": "mnemo list -c wo",
        "COMP_CWORD": "3",
    }
    assert cli(env=asking).stdout.strip() == "plain,workflow"


def test_a_mistyped_command_names_the_one_meant(cli):
    assert "'search'" in cli("serach", "cache", code=2).stderr


def test_json_counts_before_a_subcommand_too(cli):
    assert cli("skills", "--json", "list").stdout == cli("skills", "list", "--json").stdout
