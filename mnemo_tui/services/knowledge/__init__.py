"""The knowledge graph as the graph tools see it: entities, their observations, and relations."""

from mnemo_tui.services.knowledge.reading import open_nodes, read, search_nodes
from mnemo_tui.services.knowledge.writing import (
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
    "read",
    "search_nodes",
]
