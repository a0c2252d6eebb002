import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemo_tui.agents import jsonc, toml
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.core.errors import InvalidError

ENTRY = {"command": "/opt/记忆 app/mnemo", "args": ["serve"], "env": {"A": "b"}}

keys = st.text('ab/"*, ', max_size=3)
values = st.recursive(
    st.none() | st.integers() | keys,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
objects = st.dictionaries(keys, values, max_size=4)
gaps = st.sampled_from(["", " ", "\n", "\r\n\t", " // note, }\n", "/* note ] */"])


@st.composite
def untidy_json(draw):
    def spell(value):
        if not isinstance(value, dict):
            return draw(gaps) + json.dumps(value) + draw(gaps)
        members = [f"{spell(key)}:{spell(item)}" for key, item in value.items()]
        trailing = draw(st.sampled_from(["", ","])) if members else ""
        return f"{{{','.join(members)}{trailing}{draw(gaps)}}}"

    value = draw(objects)
    return spell(value), value


@given(untidy_json())
def test_adding_and_removing_keeps_every_value_and_comment(case):
    text, value = case

    added = jsonc.put(text, ["servers", "mnemo"], ENTRY)
    removed = jsonc.remove(added, ["servers"])

    assert jsonc.parse(added) == value | {"servers": {"mnemo": ENTRY}}
    assert jsonc.parse(removed) == value
    assert added.count("note") == removed.count("note") == text.count("note")


@given(untidy_json())
def test_any_member_can_be_removed(case):
    text, value = case

    for key in value:
        assert jsonc.parse(jsonc.remove(text, [key])) == {
            k: v for k, v in value.items() if k != key
        }


@given(objects.filter(bool), st.sampled_from([None, 2, 4, "\t"]))
def test_an_addition_follows_the_layout_of_the_file(value, indent):
    def spell(content):
        return json.dumps(content, indent=indent, ensure_ascii=False)

    added = jsonc.put(spell(value), ["mnemo"], ENTRY)

    assert added == spell(value | {"mnemo": ENTRY})
    assert jsonc.remove(added, ["mnemo"]) == spell(value)


@pytest.mark.parametrize(
    "text",
    [
        "",
        '# mine\nmodel = "o"  # why\n',
        '[mcp_servers.a]\r\ncommand = "a"\r\n\r\n# profiles\r\n[profiles.b]\r\nx = 1\r\n',
        'mcp_servers = { a = { command = "a" } }\n',
        'mcp_servers.a.command = "a"\n\n[tui]\ntheme = "x"\n',
        '[mcp_servers]\na = { command = "a" }\n',
    ],
)
def test_toml_takes_an_entry_however_it_spells_its_tables(text):
    servers = tomllib.loads(text).get("mcp_servers", {})

    added = toml.put(text, ["mcp_servers", "mnemo"], ENTRY)
    moved = toml.put(added, ["mcp_servers", "mnemo", "env", "A"], "c")
    removed = toml.remove(moved, ["mcp_servers", "mnemo"])

    assert tomllib.loads(added)["mcp_servers"] == servers | {"mnemo": ENTRY}
    assert moved == added.replace('"b"', '"c"')
    assert removed.replace(" ", "") == text.replace(" ", "")


def test_a_comment_below_our_toml_table_outlives_it():
    text = toml.put("", ["mcp_servers", "mnemo"], ENTRY) + "\n# for work\n[profiles.a]\nx = 1\n"

    assert toml.remove(text, ["mcp_servers", "mnemo"]).strip() == "# for work\n[profiles.a]\nx = 1"


@pytest.mark.parametrize(
    "data",
    [
        b'{"a": ',
        b'{"a": 1} x',
        b"{'a': 1}",
        b'{"a": 1, "a": 2}',
        b"/* open",
        b"\xff{}",
        b"[" * 5000,
    ],
)
def test_broken_json_is_refused_by_name(data):
    with pytest.raises(InvalidError, match=r"settings\.json"):
        AgentConfig(Path("settings.json"), data).put(["mnemo"], ENTRY)
