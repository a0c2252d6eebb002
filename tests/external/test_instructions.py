"""What `mnemo instructions` lists, against what the real agents send to their model."""

import re

import pytest

from mnemo_tui.services.instructions import listing
from tests.external.clients import AGENTS
from tests.install.setups import write

pytestmark = pytest.mark.external

BLANK = "\n"
NAMES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")
SKILL_FOLDERS = (".claude/skills", ".agents/skills", ".codex/skills", ".gemini/skills")


def plain(*names):
    return dict.fromkeys(names, "")


def skills(*folders, name=None):
    """One skill in each of the folders' places for skills, called `name` or else each its own."""
    places = [f"{folder}/{place}" for folder in folders for place in SKILL_FOLDERS]
    names = {place: name or f"skill-{number}" for number, place in enumerate(places)}
    return {f"{place}/{own}/SKILL.md": skill(own) for place, own in names.items()}


def skill(name, more=""):
    return f"---\nname: {name}\ndescription: MARK\n{more}---\nSteps.\n"


# Each file but a blank one gets a mark of its own, in the place of MARK or else at its end.
LAYOUTS = {
    "every level": plain(
        *("~/.claude/CLAUDE.md", "~/.codex/AGENTS.md", "~/.gemini/GEMINI.md"),
        *(f"{folder}/{name}" for folder in ("..", ".", "web", "web/app", "api") for name in NAMES),
    ),
    "overrides": plain(
        *NAMES,
        *("~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md", "web/AGENTS.override.md"),
        *("CLAUDE.local.md", ".claude/CLAUDE.md", "web/AGENTS.md", ".gemini/GEMINI.md"),
        *("web/CLAUDE.md", "web/CLAUDE.local.md"),
    ),
    "AGENTS.md alone": plain(
        "AGENTS.md", "web/AGENTS.md", "../AGENTS.md", "~/.claude/CLAUDE.md", ".claude/AGENTS.md"
    ),
    "CLAUDE.md above": plain("../CLAUDE.md", "AGENTS.md"),
    "CLAUDE.md below": plain("AGENTS.md", "web/CLAUDE.md"),
    "blank files": plain("AGENTS.md", "~/.codex/AGENTS.md")
    | dict.fromkeys(("CLAUDE.md", "AGENTS.override.md", "~/.codex/AGENTS.override.md"), BLANK),
    "rules": plain(
        *("~/.claude/rules/mine.md", ".claude/rules/a.md", ".claude/rules/db/b.md", "CLAUDE.md"),
        *("web/.claude/rules/c.md", "../.claude/rules/d.md", "web/CLAUDE.md", "docs/a.md"),
        "CLAUDE.local.md",
    )
    | {
        ".claude/rules/sql.md": "---\npaths:\n  - db/**\n---\n",
        ".claude/rules/all.md": '---\npaths: "**"\n---\n',
        ".claude/rules/more.md": "@../../docs/a.md",
    },
    "imports": dict.fromkeys(NAMES, "@docs/1.md `@docs/quoted.md` @~/own.md @../out.md @web/w.md")
    | {f"docs/{hop}.md": f"@{hop + 1}.md" for hop in range(1, 8)}
    | dict.fromkeys(("~/.claude/CLAUDE.md", "~/.gemini/GEMINI.md"), "@near.md @~/far.md")
    | plain("~/.claude/near.md", "~/.gemini/near.md", "~/far.md")
    | plain("docs/quoted.md", "~/own.md", "../out.md", "web/w.md"),
    "imports in prose": dict.fromkeys(
        NAMES,
        "See @a.md, @b.md. (@c.md) me@d.md **@e.md** @f.md#top\n<!-- @g.md -->\n"
        "```\n@h.md\n```\n见 @文档.md 和 @i.md。\n@package.json @j\\ k.md @./笔记.md\n",
    )
    | plain(*(f"{name}.md" for name in (*"abcdefghi", "j k", "文档", "笔记")), "package.json"),
    "skills": skills("~", "..", ".", "web"),
    "skills of one name": skills("~", ".", "web", name="ship"),
    "odd skills": {
        f"{place}/{path}/SKILL.md": text
        for place in SKILL_FOLDERS[:2]
        for path, text in {
            "group/deep": skill("deep"),
            "folder": skill("other-name"),
            "bare": "MARK\n",
            "nameless": "---\ndescription: MARK\n---\nSteps.\n",
            "silent": "---\nname: silent\n---\nMARK\n",
            "manual": skill("manual", "disable-model-invocation: true\n"),
        }.items()
    },
}


def lay_out(files, project, home):
    """Write the files, and give each one's mark by its path."""
    marks = {}
    for number, (file, text) in enumerate(files.items()):
        path = (home / file[2:] if file.startswith("~") else project / file).resolve()
        if text != BLANK:
            marks[path] = f"marmot{number}x"
            text = (text if "MARK" in text else f"{text}\nMARK\n").replace("MARK", marks[path])
        write(path.parent, {path.name: text})
    (project / "web").mkdir(exist_ok=True)
    return marks


def sent_files(request, marks):
    """List the files whose marks are in a request. Codex names a skill by its path alone."""
    for short, folder in re.findall(r"`(r\d+)` = `(.*?)`", request):
        request = request.replace(f"file: {short}/", f"file: {folder}/")
    for path, mark in marks.items():
        request = request.replace(f"file: {path})", mark)
    return sorted((p for p in marks if marks[p] in request), key=lambda p: request.index(marks[p]))


@pytest.mark.parametrize(
    ("layout", "start"),
    [*((each, "web") for each in LAYOUTS), ("imports", "."), ("imports in prose", ".")],
)
@pytest.mark.parametrize("name", [*AGENTS, "opencode"])
def test_the_listing_is_what_the_model_gets(name, layout, start, bare_clients, project, home):
    marks = lay_out(LAYOUTS[layout], project.cwd, home)
    bare_clients.project = project.cwd / start

    sent = sent_files(bare_clients.ask(name, "hello")[-1], marks)

    [loadout] = listing.loadouts(project.at(bare_clients.project), name)
    listed = [e.path for e in loadout.instructions if e.size_at_start and e.path in marks]
    if name == "opencode" and "skills" in layout:  # mnemo cannot tell which namesake it takes.
        listed, sent = ([each.parent.name for each in paths] for paths in (listed, sent))
    assert sorted(listed) == sorted(sent)
    # Gemini CLI spreads the files over several fields, and each agent sorts skills in its own way.
    if layout in ("every level", "overrides") and name != "gemini":
        assert listed == sent
