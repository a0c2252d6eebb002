import json
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from mnemo_tui.cli.transfer import import_command
from mnemo_tui.services import embeddings
from mnemo_tui.services.transfer.importers import IMPORTERS
from tests.support import MNEMO, git


def test_an_export_can_be_piped_into_another_store(cli, add, home):
    add("周五不发布")
    exported = cli("export", env={"LC_ALL": "C"}).stdout
    elsewhere = {"MNEMO_HOME": str(home / "other")}
    assert "Imported 1 memory" in cli("import", "-", stdin=exported, env=elsewhere).stdout
    assert cli("export", env=elsewhere).stdout == exported


def test_a_refused_line_is_named_and_sets_the_exit_code(cli, write):
    path = write("a.jsonl", '{"text": "kept"}\nbroken\n{"text": "kept"}\n')
    result = cli("import", path, "--json", code=1)
    assert "a.jsonl: line 2: not valid JSON" in result.stderr
    report = json.loads(result.stdout)
    assert (report["imported"], report["skipped"][0]["place"]) == (1, "line 3")


def test_an_unknown_format_is_bad_usage(cli):
    assert "server-memory" in cli("import", "a", "--format", "xml", code=2).stderr


def test_the_help_names_every_format():
    [option] = (each for each in import_command.params if each.name == "format")
    assert all(name in option.help for name in IMPORTERS)


@pytest.mark.usefixtures("with_model")
def test_imported_memories_are_ready_for_search_by_meaning(mnemo, bring):
    steps = set()
    bring("a.md", "- One thing\n- Another", progress=lambda step, done, total: steps.add(step))
    assert (embeddings.status(mnemo).embedded, steps) == (2, {"import", "embed"})


def test_graph_leaves_no_stray_file_in_a_repository(cli, mnemo, make_repo):
    repo = make_repo("api")
    assert Path(cli("graph", cwd=repo).stdout.strip()).parent == mnemo.paths.home
    assert git(repo, "status", "--porcelain") == ""


def test_export_ends_quietly_when_its_reader_leaves(add):
    for number in range(40):
        add(f"{number} " + "long " * 700)
    with Popen([*MNEMO, "export"], stdout=PIPE, stderr=PIPE) as export:
        export.stdout.close()
        assert export.stderr.read() == b""
