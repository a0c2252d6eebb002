"""The graph toolset against the real `@modelcontextprotocol/server-memory`."""

import pytest

from benchmarks.harness import scratch, server_memory_command

pytestmark = pytest.mark.external

LIN = {"name": "Lin Qiao", "entityType": "person", "observations": ["我叫林乔", 'Says "hi"\n\t🙂']}
TIDEPOOL = {
    "name": "tidepool",
    "entityType": "project",
    "observations": ["[2026-05-14] On Go", "x"],
}
KILN = {"name": "Kiln", "entityType": "tool", "observations": []}
OWNS = {"from": "Lin Qiao", "to": "tidepool", "relationType": "owns"}
DANGLING = {"from": "Kiln", "to": "nowhere", "relationType": "builds"}

SCRIPT = [
    ("create_entities", {"entities": [LIN, TIDEPOOL | {"extra": 1}, KILN]}),
    ("create_entities", {"entities": [LIN, KILN | {"name": "kiln"}]}),
    ("create_entities", {"entities": []}),
    ("create_relations", {"relations": [OWNS, DANGLING]}),
    ("create_relations", {"relations": [OWNS, OWNS | {"relationType": "wrote"}]}),
    ("add_observations", {"observations": [{"entityName": "tidepool", "contents": ["x", "X "]}]}),
    (
        "add_observations",
        {"observations": [{"entityName": n, "contents": ["lost"]} for n in ("Kiln", "ghost")]},
    ),
    *(("search_nodes", {"query": query}) for query in ("", "KILN", "person", "林", "n g", "qzqzq")),
    ("open_nodes", {"names": ["kiln", "tidepool", "ghost", "Lin Qiao"]}),
    ("open_nodes", {"names": ["nowhere"]}),
    (
        "delete_observations",
        {"deletions": [{"entityName": "tidepool", "observations": ["x", "["]}]},
    ),
    ("delete_observations", {"deletions": [{"entityName": "ghost", "observations": ["x"]}]}),
    ("add_observations", {"observations": [{"entityName": "tidepool", "contents": ["x"]}]}),
    ("delete_relations", {"relations": [OWNS, OWNS | {"to": "ghost"}]}),
    ("create_relations", {"relations": [OWNS]}),
    ("delete_entities", {"entityNames": ["nowhere", "Lin Qiao"]}),
    ("create_entities", {"entities": [LIN]}),
    ("no_such_tool", {}),
]


@pytest.fixture(scope="module", autouse=True)
def _installed():
    """Before HOME becomes a scratch folder, in which npm would not find its settings."""
    server_memory_command()


@pytest.fixture
def servers():
    with (
        scratch() as home,
        home.serve("--tools", "graph") as ours,
        home.serve_server_memory() as real,
    ):
        yield ours, real


def shape(schema):
    """A schema without its prose, and without our one extra argument."""
    if not isinstance(schema, dict):
        return schema
    ignored = ("description", "$schema", "additionalProperties", "confirm")
    return {key: shape(value) for key, value in schema.items() if key not in ignored}


def test_the_tools_are_listed_alike(servers):
    compared = ("name", "title", "annotations", "inputSchema", "outputSchema")
    ours, real = ([shape({key: t[key] for key in compared}) for t in s.tools] for s in servers)
    assert ours == real


def test_every_reply_and_the_graph_after_it_are_the_same(servers):
    for tool, arguments in SCRIPT:
        for method, params in (
            ("tools/call", {"name": tool, "arguments": arguments}),
            ("tools/call", {"name": "read_graph"}),
            ("resources/read", {"uri": "memory://knowledge-graph"}),
        ):
            ours, real = (server.request(method, **params) for server in servers)
            assert ours == real, (tool, arguments)
