"""The knowledge graph as the graph tools see it: entities, their observations, and relations."""

from mnemo_tui.services.graph.read import open_nodes, read_graph, search_nodes
from mnemo_tui.services.graph.write import (
    add_observations,
    create_entities,
    create_relations,
    delete_entities,
    delete_observations,
    delete_relations,
)

__all__ = [
    "add_observations",
    "create_entities",
    "create_relations",
    "delete_entities",
    "delete_observations",
    "delete_relations",
    "open_nodes",
    "read_graph",
    "search_nodes",
]
