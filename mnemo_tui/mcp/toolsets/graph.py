"""In place of `@modelcontextprotocol/server-memory`: its nine tools and its resource.

The names of arguments and keys are that server's, and so are in camelCase.
"""

import json
from typing import Annotated, Any, TypedDict

from mnemo_tui.core.model.graph import Edge, Graph, Node
from mnemo_tui.mcp import schemas
from mnemo_tui.mcp.replies import MAX_CHARACTERS, Reply, fitted
from mnemo_tui.mcp.schemas import Field, Sentence
from mnemo_tui.mcp.tool import Effect, Resource, Toolset
from mnemo_tui.services.context import Mnemo

# ruff: noqa: N803


class Entity(TypedDict):
    name: Annotated[str, "Unique. Begin it with public_ if every project is to share it"]
    entityType: Annotated[str, "Such as project, pattern, preference or profile"]
    observations: Annotated[list[Sentence], "One fact each; [YYYY-MM-DD] in front dates it"]


Relation = TypedDict(
    "Relation",
    {
        "from": Annotated[str, "The name of an entity"],
        "to": Annotated[str, "The name of an entity"],
        "relationType": Annotated[str, "In the active voice, such as depends_on"],
    },
)


class Addition(TypedDict):
    entityName: str
    contents: list[Sentence]


class Added(TypedDict):
    entityName: str
    addedObservations: list[Sentence]


class Deletion(TypedDict):
    entityName: str
    observations: Annotated[list[Sentence], "Each one whole, with its date if it has one"]


Confirm = Annotated[bool, "Needed for public_ entities: true once the user has agreed"]


def _whole_graph(mnemo: Mnemo) -> str:
    from mnemo_tui.services import graph

    return _indented(_graph_view(graph.read_graph(mnemo)))


toolset = Toolset(
    "mnemo keeps a knowledge graph that lasts across sessions. Read it with search_nodes and "
    "open_nodes before exploring a project. Record lasting facts with add_observations, or "
    "create_entities for a new subject. Never store secrets.",
    is_drop_in=True,
    resources=(
        Resource("memory://knowledge-graph", "knowledge-graph", "The whole graph", _whole_graph),
    ),
)


def _returns(**members: Any) -> dict[str, Any]:
    fields = [Field(name, annotation) for name, annotation in members.items()]
    return schemas.of_fields(fields) | {"additionalProperties": False}


_GRAPH = _returns(entities=list[Entity], relations=list[Relation])
_DONE = _returns(success=bool, message=str)


@toolset.tool(Effect.WRITES, title="Create Entities", outputSchema=_returns(entities=list[Entity]))
def create_entities(mnemo: Mnemo, entities: list[Entity]) -> Reply:
    """Add entities to the knowledge graph. One that exists gains the new observations."""
    from mnemo_tui.services import graph

    nodes = [Node(e["name"], e["entityType"], tuple(e["observations"])) for e in entities]
    return _listed("entities", [_entity(each) for each in graph.create_entities(mnemo, nodes)])


@toolset.tool(
    Effect.WRITES, title="Create Relations", outputSchema=_returns(relations=list[Relation])
)
def create_relations(mnemo: Mnemo, relations: list[Relation]) -> Reply:
    """Join entities of the knowledge graph by directed relations."""
    from mnemo_tui.services import graph

    created = graph.create_relations(mnemo, [_edge(each) for each in relations])
    return _listed("relations", [_relation(each) for each in created])


@toolset.tool(Effect.WRITES, title="Add Observations", outputSchema=_returns(results=list[Added]))
def add_observations(mnemo: Mnemo, observations: list[Addition]) -> Reply:
    """Add facts to entities that exist."""
    from mnemo_tui.services import graph

    additions = [(each["entityName"], each["contents"]) for each in observations]
    results = graph.add_observations(mnemo, additions)
    return _listed(
        "results", [{"entityName": name, "addedObservations": added} for name, added in results]
    )


@toolset.tool(Effect.DELETES, title="Delete Entities", outputSchema=_DONE)
def delete_entities(mnemo: Mnemo, entityNames: list[str], confirm: Confirm = False) -> Reply:
    """Take entities out of the knowledge graph, with their observations and relations."""
    from mnemo_tui.services import graph

    graph.delete_entities(mnemo, entityNames, confirm=confirm)
    return _deleted("Entities")


@toolset.tool(Effect.DELETES, title="Delete Observations", outputSchema=_DONE)
def delete_observations(mnemo: Mnemo, deletions: list[Deletion], confirm: Confirm = False) -> Reply:
    """Take facts off their entities."""
    from mnemo_tui.services import graph

    unwanted = [(each["entityName"], each["observations"]) for each in deletions]
    graph.delete_observations(mnemo, unwanted, confirm=confirm)
    return _deleted("Observations")


@toolset.tool(Effect.DELETES, title="Delete Relations", outputSchema=_DONE)
def delete_relations(mnemo: Mnemo, relations: list[Relation]) -> Reply:
    """Take relations out of the knowledge graph."""
    from mnemo_tui.services import graph

    graph.delete_relations(mnemo, map(_edge, relations))
    return _deleted("Relations")


@toolset.tool(Effect.READS, title="Read Graph", outputSchema=_GRAPH)
def read_graph(mnemo: Mnemo) -> Reply:
    """Read the whole knowledge graph. When it is large, prefer search_nodes."""
    from mnemo_tui.services import graph

    return _graph_reply(graph.read_graph(mnemo))


@toolset.tool(Effect.READS, title="Search Nodes", outputSchema=_GRAPH)
def search_nodes(mnemo: Mnemo, query: Annotated[str, "A word, a phrase or a question"]) -> Reply:
    """Find the entities whose name, type or observations contain the query. If none does, find
    the closest by meaning and keywords."""
    from mnemo_tui.services import graph

    return _graph_reply(graph.search_nodes(mnemo, query))


@toolset.tool(Effect.READS, title="Open Nodes", outputSchema=_GRAPH)
def open_nodes(mnemo: Mnemo, names: list[str]) -> Reply:
    """Read entities by their exact names, with their relations."""
    from mnemo_tui.services import graph

    return _graph_reply(graph.open_nodes(mnemo, names))


def _edge(relation: Relation) -> Edge:
    return Edge(relation["from"], relation["to"], relation["relationType"])


def _entity(node: Node) -> dict[str, Any]:
    return {"name": node.name, "entityType": node.kind, "observations": list(node.observations)}


def _relation(edge: Edge) -> dict[str, Any]:
    return {"from": edge.source, "to": edge.target, "relationType": edge.kind}


def _graph_view(graph: Graph) -> dict[str, Any]:
    return {
        "entities": [_entity(each) for each in graph.nodes],
        "relations": [_relation(each) for each in graph.edges],
    }


def _graph_reply(graph: Graph) -> Reply:
    view = _graph_view(graph)
    return Reply(_text(view), view)


def _listed(key: str, items: list[dict[str, Any]]) -> Reply:
    return Reply(_text(items), {key: items})


def _deleted(what: str) -> Reply:
    message = f"{what} deleted successfully"
    return Reply(message, {"success": True, "message": message})


def _text(value: object) -> str:
    """Give a reply's text, indented if that fits.

    Only the text is ever cut. Programs read the structured content, which stays whole.
    """
    compact = fitted(value)
    # Indenting is slow, so it is tried only on what is left after the cut.
    indented = _indented(json.loads(compact))
    return indented if len(indented) <= MAX_CHARACTERS else compact


def _indented(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
