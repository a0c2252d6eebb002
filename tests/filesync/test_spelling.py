"""A memory's text stays what it is, whatever formatters and agents' clients make of Markdown."""

import json

import pytest

from mnemo_tui.core.filesync.document import BEGIN, DIVIDER, END
from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.text import at_signs
from mnemo_tui.services import filesync
from mnemo_tui.services.memories import queries
from tests.filesync.support import LinkedFile, active

REFORMATTED = [
    ("Exports live in __init__.py for now", "Exports live in **init**.py for now"),
    ("Run src/**/*.test.ts for now", "Run src/\\*\\*/\\*.test.ts for\n  now"),
    ("Read *all* of https://example.com/a now", "Read _all_ of <https://example.com/a> now"),
    ("周五发布前先清理缓存 now", "周五发布前\n  先清理缓存 now"),
    ("Steps now:\n* one\n* two", "Steps now:\n\n  - one\n  - two"),
    ("Above now\n***\nBelow", f"Above now\n\n  {'_' * 70}\n\n  Below"),
]


@pytest.mark.parametrize(("text", "formatted"), REFORMATTED)
def test_formatting_is_no_edit_and_an_edit_after_it_keeps_the_spelling(
    mnemo, linked, remember, text, formatted
):
    memory = remember(text)
    linked.sync()
    linked.change(text.replace("\n", "\n  "), formatted)
    before = linked.text
    assert linked.sync().state is FileState.SYNCED
    assert (queries.get(mnemo, memory.id), linked.text) == (memory, before)
    linked.change(formatted, formatted.replace("now", "today"))
    linked.sync()
    assert queries.get(mnemo, memory.id).text == text.replace("now", "today")
    assert linked.sync().exported == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Tests are *.ts", "Tests are **/*.ts"),
        ("Run rm -rf /tmp/ x", "Run rm -rf /tmp/x"),
        ("Call load_user", "Call loaduser"),
        ("Call main", "Call `main`"),
        ("Needs python >3", "Needs python <3"),
        ("See [it](a.md)", "See [it](b.md)"),
        ("Like:\n```\nif a:\nb\n```", "Like:\n```\nif a:\n  b\n```"),
    ],
)
def test_an_edit_of_punctuation_alone_is_an_edit(old, new):
    assert fingerprint(old) != fingerprint(new)


@pytest.mark.parametrize(
    ("garbled", "mended"), [("See **init**.py", "See __init__.py"), ("Run a/\\*.ts", "Run a/*.ts")]
)
def test_a_text_that_was_stored_garbled_can_be_mended_in_the_file(mnemo, linked, garbled, mended):
    linked.type(garbled)
    linked.sync()
    linked.change(garbled, mended)
    assert linked.sync().state is FileState.SYNCED
    assert linked.bullets == active(mnemo) == [queries.get(mnemo, 1).text] == [mended]


def block_of_the_release(*texts):
    bullets = "".join(f"- {text}\n" for text in texts)
    return f"{BEGIN}\n{DIVIDER}\n\n### General\n\n{bullets}{END}\n"


def test_a_block_without_guards_is_left_alone_until_a_formatter_garbles_it(mnemo, home):
    texts = ["Exports live in __init__.py", "Match a\\.b in C:\\_x"]
    file = LinkedFile(mnemo, home / "CLAUDE.md")
    file.write(block_of_the_release(*texts))
    filesync.link_file(mnemo, file.path, protocol=False)
    assert (file.text, active(mnemo)) == (block_of_the_release(*texts), texts)
    file.change("__init__", "**init**")
    assert file.sync().imported == 0
    assert file.bullets == active(mnemo) == texts
    assert "prettier-ignore-start" in file.text


@pytest.mark.parametrize(
    ("text", "inert"),
    [
        ("@~/note.cfg and @types/node", "\\@~/note.cfg and \\@types/node"),
        ("Run `cat @a.txt now`, see **@b.md**", "Run `cat \\@a.txt now`, see **\\@b.md**"),
        ("Two \\\\@a.txt", "Two \\\\\\@a.txt"),
        ("Mail kim@example.com about `@types/node`, pnpm@9, (@kim) or @ home, @小王", None),
    ],
)
def test_only_an_at_sign_that_imports_is_escaped(text, inert):
    inert = inert or text
    assert at_signs.escaped(text) == at_signs.escaped(inert) == inert
    assert at_signs.unescaped(inert) == text


def test_an_at_sign_is_inert_in_a_block_however_it_got_there(mnemo, linked, remember):
    remember("Types come from @types/node")
    linked.type("Settings are in @~/note.cfg.")
    linked.sync()
    assert "from \\@types/node" in linked.text
    assert "in `@~/note.cfg`." in linked.text
    linked.change("\\@types", "@types")
    linked.sync()
    assert "from `@types/node`" in linked.text
    linked.change("Types come", "Most types come")
    linked.sync()
    assert active(mnemo) == ["Most types come from @types/node", "Settings are in @~/note.cfg."]


def test_the_brief_does_not_repeat_an_escaped_bullet(hook, linked, remember):
    remember("Types come from @types/node")
    linked.sync()
    assert "types/node" not in hook("SessionStart", "claude")


def test_an_at_sign_is_inert_in_hook_text(hook, remember, cli, home):
    remember("Install @types/node with pnpm@9")
    assert "Install \\@types/node with pnpm@9" in hook("SessionStart", "claude")
    event = {"hook_event_name": "SessionStart", "session_id": "s2", "cwd": str(home)}
    reply = json.loads(cli("hook", "--agent", "gemini", stdin=json.dumps(event)).stdout)
    assert "\\@types/node with pnpm\\@9" in reply["hookSpecificOutput"]["additionalContext"]
