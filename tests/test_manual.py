"""The manual names everything that a user can call or set."""

import re
from pathlib import Path

import click
import pytest

from mnemo_tui.cli.main import root
from mnemo_tui.core.config import Config, flatten

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def headings(path):
    """A page's headings, as links spell them."""
    titles = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def commands(group=root, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def test_every_command_and_option_is_documented():
    rows = [line for line in page("commands.md").splitlines() if line.startswith("| `mnemo")]
    for name, command in commands():
        documented = " ".join(row for row in rows if re.match(rf"\| `mnemo {name}\b", row))
        assert documented, name
        for option in command.params:
            if isinstance(option, click.Option) and not option.hidden and option.name != "as_json":
                assert any(flag in documented for flag in option.opts), (name, option.opts)


def test_every_command_has_help_with_an_example():
    for name, command in commands():
        assert command.help, name
        assert " " in name or "Example" in command.help, name


def test_every_setting_is_documented():
    for key in flatten(Config()):
        assert f"`{key}`" in page("configuration.md")


def test_every_tool_and_argument_is_documented(serve):
    for tool in serve("--tools", "core,facts,graph,admin").tools:
        for name in (tool["name"], *tool["inputSchema"].get("properties", ())):
            assert re.search(rf"\b{name}\b", page("tools.md")), (tool["name"], name)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8"))
    for name, heading in links:
        target = path.parent / name if name else path
        assert target.exists(), name
        assert not heading or heading in headings(target), (name, heading)


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in PAGES[2:] if f"docs/{path.name}" not in readme] == []
