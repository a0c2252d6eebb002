import codecs

import pytest

from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError
from mnemo_tui.core.filesync.document import BEGIN, END
from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.services import filesync
from mnemo_tui.services.memories import queries
from tests.filesync.support import RULES, SECRET, LinkedFile, active
from tests.support import git

OWN = "# 规则\n\n- Answer briefly\n"
FORMS = {
    "plain": OWN.encode(),
    "empty": b"",
    "no final newline": OWN.rstrip().encode(),
    "blank lines at the end": OWN.encode() + b"\n\n",
    "CRLF": OWN.replace("\n", "\r\n").encode(),
    "mixed endings": b"one\r\ntwo\nthree\r",
    "BOM": codecs.BOM_UTF8 + OWN.encode(),
    "UTF-16": OWN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": OWN.encode("utf-16-be"),
    "an example block": f"```\n{BEGIN}\n- example\n{END}\n```\n".encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_unlink_gives_back_the_original_bytes(mnemo, home, remember, form):
    path = home / "CLAUDE.md"
    path.write_bytes(FORMS[form])
    remember(RULES[3])
    assert filesync.link_file(mnemo, path).shown == 1
    assert path.read_bytes().startswith(FORMS[form])
    remember(RULES[0])
    assert [report.shown for report in filesync.sync(mnemo)] == [2]
    filesync.unlink_file(mnemo, path)
    assert path.read_bytes() == FORMS[form]
    assert len(active(mnemo)) == 2


def test_a_file_that_link_made_goes_unless_the_user_wrote_in_it(mnemo, home):
    made, used = home / "new" / "CLAUDE.md", LinkedFile(mnemo, home / "AGENTS.md")
    for path in (made, used.path):
        filesync.link_file(mnemo, path)
    used.write(f"Above\n\n{used.text}Below\n")
    for path in (made, used.path):
        filesync.unlink_file(mnemo, path)
    assert (made.exists(), used.text) == (False, "Above\n\nBelow\n")


def test_setup_does_not_replace_the_users_text_link_or_mode(mnemo, home, remember):
    target, path = home / "AGENTS.md", home / "CLAUDE.md"
    target.write_bytes(FORMS["CRLF"])
    target.chmod(0o640)
    mode = target.stat().st_mode
    path.symlink_to(target.name)
    remember("One\ntwo lines")
    filesync.link_file(mnemo, path)
    once = target.read_bytes()
    for name in (path, target):
        filesync.link_file(mnemo, name)
    assert target.read_bytes() == once
    assert once.count(b"\n") == once.count(b"\r\n")
    assert len(filesync.links(mnemo)) == 1
    filesync.unlink_file(mnemo, target)
    assert (path.is_symlink(), path.read_bytes()) == (True, FORMS["CRLF"])
    assert target.stat().st_mode == mode


def test_unlink_stores_the_last_edits_and_leaves_what_it_cannot_store(mnemo, linked):
    linked.type(RULES[0], f"Key: {SECRET}")
    linked.change(END, f"A remark.\n{END}")
    assert filesync.unlink_file(mnemo, linked.path).notes
    assert linked.text == f"# My rules\n\n- Answer briefly\n\n- Key: {SECRET}\nA remark.\n"
    assert active(mnemo) == [RULES[0]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("规则".encode("gbk"), "UTF-8"),
        (b"\x7fELF" + b"x" * 400 + b"\0", "not text"),
        (BEGIN.encode(), "put that marker back"),
        (b"<<<<<<< HEAD\n", "git conflict"),
    ],
)
def test_a_file_that_cannot_be_linked_is_left_alone(mnemo, home, data, cause):
    path = home / "CLAUDE.md"
    path.write_bytes(data)
    with pytest.raises(InvalidError, match=cause):
        filesync.link_file(mnemo, path)
    assert (path.read_bytes(), filesync.links(mnemo)) == (data, [])
    with pytest.raises(NotFoundError):
        filesync.unlink_file(mnemo, path)


def test_a_project_file_shows_and_makes_shared_memories_only(mnemo, make_repo, add):
    file = LinkedFile(mnemo, make_repo("api") / "CLAUDE.md")
    assert "--privacy shared" in filesync.link_file(mnemo, file.path).notes[0]
    add(RULES[0], scope="api", privacy=Privacy.SHARED)
    add(RULES[1], scope="api")
    elsewhere = add(RULES[2], scope="global", privacy=Privacy.SHARED)
    file.sync()
    assert file.bullets == [RULES[0]]
    file.type(RULES[2])
    file.sync()
    typed = queries.get(mnemo, 4)
    assert (typed.text, typed.scope, typed.privacy) == (RULES[2], "api", Privacy.SHARED)
    assert queries.get(mnemo, elsewhere.id) == elsewhere


def test_an_agents_own_file_is_global_even_in_a_dotfiles_repository(mnemo, home):
    git(home, "init")
    assert filesync.link_file(mnemo, home / ".claude" / "CLAUDE.md").scope == "global"


def test_a_link_into_a_repository_does_not_carry_global_memories_there(mnemo, home, make_repo):
    (home / "notes.md").symlink_to(make_repo("api") / "CLAUDE.md")
    assert filesync.link_file(mnemo, home / "notes.md").scope == "api"


def test_a_symlink_out_of_the_project_needs_approval(mnemo, home, make_repo):
    path = make_repo("api") / "CLAUDE.md"
    path.symlink_to(home / "first.md")
    with pytest.raises(RefusedError, match="--outside"):
        filesync.link_file(mnemo, path)
    filesync.link_file(mnemo, path, outside=True)
    (home / "first.md").rename(home / "second.md")
    path.unlink()
    path.symlink_to(home / "second.md")
    assert [report.state for report in filesync.sync(mnemo)] == [FileState.HELD]
    assert filesync.release(mnemo, path).state is FileState.SYNCED


def test_a_teammates_block_is_imported_and_given_back_as_it_was(mnemo, make_repo, add):
    file = LinkedFile(mnemo, make_repo("api") / "CLAUDE.md")
    theirs = f"# API\n{BEGIN}\nTheir protocol.\n\n### Workflow\n- {RULES[1]}\n{END}\n"
    file.write(theirs)
    assert filesync.link_file(mnemo, file.path).imported == 1
    assert (file.text, active(mnemo)) == (theirs, [RULES[1]])
    add(RULES[0], scope="api", privacy=Privacy.SHARED)
    assert file.sync().exported == 1
    filesync.unlink_file(mnemo, file.path)
    assert file.text == theirs


def test_markers_typed_by_hand_say_where_the_block_goes(mnemo, home, remember):
    file = LinkedFile(mnemo, home / "CLAUDE.md")
    file.write(f"Above\n{BEGIN}\n{END}\nBelow\n")
    remember(RULES[0])
    filesync.link_file(mnemo, file.path)
    assert "search_memory" in file.text
    assert file.text.endswith(f"{END}\nBelow\n")
    assert file.bullets == [RULES[0]]
    file.change("Above", "Top")
    filesync.unlink_file(mnemo, file.path)
    assert file.text == f"Top\n{BEGIN}\n{END}\nBelow\n"


def test_a_projects_symlink_to_an_agents_own_file_links_that_file(mnemo, home, make_repo):
    own, path = home / ".claude" / "CLAUDE.md", make_repo("api") / "CLAUDE.md"
    path.symlink_to(own)
    report = filesync.link_file(mnemo, path)
    assert (report.path, report.scope) == (own, "global")


@pytest.mark.parametrize("user_level", [False, True])
def test_global_memories_leave_a_file_whose_folder_becomes_a_repository(
    mnemo, home, remember, user_level
):
    file = LinkedFile(mnemo, home / "api" / "CLAUDE.md")
    personal = remember(RULES[0])
    filesync.link_file(mnemo, file.path)
    filesync.link_file(mnemo, file.path, user_level=user_level)
    git(file.path.parent, "init")
    file.type(RULES[1])
    scope, bullets = ("global", RULES[:2]) if user_level else ("api", RULES[1:2])
    assert filesync.links(mnemo)[0].scope == file.sync().scope == scope
    assert tuple(file.bullets) == bullets
    assert (queries.get(mnemo, 1), queries.get(mnemo, 2).scope) == (personal, scope)


def test_global_memories_leave_a_file_that_was_moved_into_a_repository(
    mnemo, linked, remember, make_repo
):
    remember(RULES[0])
    linked.sync()
    linked.path.symlink_to(linked.path.rename(make_repo("api") / "CLAUDE.md"))
    assert filesync.release(mnemo, linked.path).scope == "api"
    assert (linked.bullets, active(mnemo)) == ([], [RULES[0]])


def test_two_spellings_are_one_link_where_the_disk_takes_them_for_one_file(mnemo, write):
    upper = write("notes/CLAUDE.md", "# Rules\n")
    lower = upper.with_name("claude.md")
    is_one_file = lower.exists()

    filesync.link_file(mnemo, lower)
    filesync.link_file(mnemo, upper)

    linked = sorted(each.path.name for each in filesync.links(mnemo))
    assert linked == (["CLAUDE.md"] if is_one_file else ["CLAUDE.md", "claude.md"])
    assert sorted(each.name for each in upper.parent.iterdir()) == linked
