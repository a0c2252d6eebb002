"""What real Markdown formatters do to a linked file."""

import subprocess
import sys

import pytest

from mnemo_tui.core.filesync.bullets import spell_bullet
from mnemo_tui.core.filesync.document import BEGIN, DIVIDER, END
from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.services import filesync
from mnemo_tui.services.filesync import skills
from mnemo_tui.services.memories import history
from tests.filesync.support import LinkedFile, active

pytestmark = pytest.mark.external

TEXTS = [
    "Exports live in __init__.py, and _private helpers stay out of __all__",
    "Tests are src/**/*.test.ts and lib/**/*.spec.ts; a*b*c is a product",
    "**Never** edit `dist/` by hand, since the build at https://example.com/a_b?c=1&d=2 overwrites"
    " it with whatever Vec<T> and [0] gave - even 1. or # this",
    "Types come from @types/node; run `npm i -D @types/node` once",
    "Paths look like C:\\Users\\kim\\_work,  with two spaces &amp; an entity",
    "To release:\n1. tag it\n1. push it\n   * with --tags\n\n~~~sh\nmake  release\n~~~",
    "周五发布前先清理缓存，再运行 `make seed`（需要 Docker）。配置在 config/*.yaml 里，"
    "**不要**手动修改 __generated__ 目录，否则下一次构建会覆盖掉全部改动，而且不会有任何提示。",
]
FORMATTERS = [
    "prettier --write",
    "prettier --write --prose-wrap always",
    "prettier --write --prose-wrap never",
    "mdformat",
    "mdformat --wrap 40 --number",
    "markdownlint --fix",
]


# Module-scoped, so that npm and pip run before HOME becomes a scratch folder without settings.
@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formatters")
    npm = ["npm", "install", "--silent", "--prefix", folder, "prettier", "markdownlint-cli"]
    subprocess.run(npm, check=True)
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "mdformat"], check=True)

    def run_on(command, *paths):
        name, *options = command.split()
        program = folder / ("bin" if name == "mdformat" else "node_modules/.bin") / name
        return subprocess.run([program, *options, *paths], capture_output=True, encoding="utf-8")

    return run_on


@pytest.fixture
def file(mnemo, home, add):
    for text in TEXTS:
        add(text, scope="global")
    (home / "CLAUDE.md").write_text("# Rules\n\nBe brief.\n")
    return LinkedFile(mnemo, filesync.link_file(mnemo, home / "CLAUDE.md").path)


@pytest.mark.parametrize("options", ["", "--prose-wrap always", "--prose-wrap never"])
def test_a_fresh_block_passes_prettier(run, file, options):
    assert run(f"prettier --check {options}", file.path).returncode == 0


def test_a_fresh_block_passes_markdownlint(run, file):
    assert run("markdownlint", file.path).stderr == ""


def test_the_skills_pass_prettier(run, cli, home):
    cli("skills", "install", "--folder", home / "skills")
    checked = run("prettier --check", *home.glob("skills/*/SKILL.md"))
    assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize("command", FORMATTERS)
@pytest.mark.parametrize("has_guards", [True, False])
def test_no_formatter_changes_a_memory_and_edits_still_arrive(
    mnemo, run, file, command, has_guards
):
    if not has_guards:
        bullets = "".join(map(spell_bullet, file.bullets))
        file.write(
            f"# Rules\n\n{BEGIN}\n{skills.text(mnemo, 'protocol')}\n{DIVIDER}\n\n{bullets}{END}\n"
        )
    before = history.activity(mnemo)
    for _ in range(3):
        run(command, file.path)
        report = file.sync()
    assert (report.state, report.exported) == (FileState.SYNCED, 0)
    assert history.activity(mnemo) == before
    assert not skills.history(mnemo, "protocol")

    for old, new in (("Exports", "Imports"), ("Tests", "Checks"), ("周五", "周四")):
        file.change(old, new)
    file.sync()
    edited = (t.replace("Exports", "Imports").replace("Tests", "Checks") for t in TEXTS)
    assert active(mnemo) == sorted(each.replace("周五", "周四") for each in edited)
