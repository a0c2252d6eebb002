"""The protocol text and the skills name only what exists where they are installed."""

import re
import shlex

import click
import pytest
import yaml

from mnemo_tui.cli.main import root
from mnemo_tui.core.filesync.link import PROTOCOL
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.files import packaged
from mnemo_tui.mcp import toolsets

SKILLS = packaged.skill_names()
GRAPH_SECTION = "## With the graph tools"
# Values and reply keys, which no schema lists.
OTHER_WORDS = {
    *Privacy,
    *Status,
    "conflicts",
    "findings",
    "health_score",
    "helpful",
    "unhelpful",
    "similar",
}


def code_spans(text):
    return re.findall(r"`([^`]+)`", " ".join(text.split()))


def vocabulary(*names):
    tools = [tool.listing() for each in toolsets.load(names) for tool in each.tools.values()]
    arguments = {name for tool in tools for name in tool["inputSchema"].get("properties", {})}
    return {tool["name"] for tool in tools} | arguments | OTHER_WORDS | {"mnemo"}


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_has_the_agent_skills_format(name):
    opening, frontmatter, body = packaged.read(name).split("---\n", 2)
    fields = yaml.safe_load(frontmatter)

    assert opening == ""
    assert fields["name"] == name
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
    assert len(name) <= 64
    assert 0 < len(fields["description"]) <= 1024
    assert fields.keys() <= {"name", "description", "license", "compatibility", "metadata"}
    assert len(body.splitlines()) < 500


@pytest.mark.parametrize("name", [PROTOCOL, *SKILLS])
def test_tools_and_arguments_exist_in_the_setup_they_are_meant_for(name):
    default, _, with_graph = packaged.read(name).partition(GRAPH_SECTION)

    for text, known in ((default, vocabulary("core")), (with_graph, vocabulary("core", "graph"))):
        assert {span for span in code_spans(text) if span.isidentifier()} <= known


@pytest.mark.parametrize("name", SKILLS)
def test_commands_and_their_options_exist(name):
    lines = [span for span in code_spans(packaged.read(name)) if span.startswith("mnemo ")]

    assert lines
    for _, subcommand, *words in map(shlex.split, lines):
        command = root.get_command(click.Context(root), subcommand)
        assert command, subcommand
        options = {option for each in command.params for option in each.opts}
        assert {word for word in words if word.startswith("-")} <= options


@pytest.mark.parametrize("name", [PROTOCOL, *SKILLS])
def test_triggers_are_in_chinese_too(name):
    assert "你还记得吗" in packaged.read(name)


def test_the_protocol_is_short_and_has_no_bullet_that_could_pass_for_a_memory():
    text = packaged.read(PROTOCOL)

    assert len(text) < 1800
    assert not re.search(r"^\s*([-*+]|\d+\.) ", text, re.MULTILINE)
