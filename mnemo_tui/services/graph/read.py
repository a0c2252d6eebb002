"""The graph of this project and the global scope, in the order in which it was made."""

from collections import defaultdict
from dataclasses import replace

from mnemo_tui.core.model.graph import Edge, Graph, Node
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.text import tokens
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries, usage
from mnemo_tui.services.search import strong_matches
from mnemo_tui.store import graph as rows

_FALLBACK_HITS = 10
# A few words look up a name or a thing, and "not there" is the answer that the caller acts on.
# Any word lies near some observation in meaning, so a hit that shares none must come much nearer.
_LOOKUP_TERMS, _LOOKUP_MIN_SCORE = 3, 0.38
# A reply with more observations than this is a dump, and says nothing about what was needed.
_MOST_COUNTED_AS_USED = 100


def read_graph(mnemo: Mnemo) -> Graph:
    return _load(mnemo, None)


def open_nodes(mnemo: Mnemo, names: list[str]) -> Graph:
    graph = _load(mnemo, names)
    return _recalled(mnemo, graph, graph.nodes)


def search_nodes(mnemo: Mnemo, query: str) -> Graph:
    """The entities that contain the query, or failing that those whose observations rank for it."""
    graph = read_graph(mnemo)
    nodes = [node for node in graph.nodes if node.contains(query)]
    return _recalled(mnemo, graph, nodes or _ranked(mnemo, graph.nodes, query))


def _visible(mnemo: Mnemo) -> Selection:
    return access.recallable(mnemo, include_private=False)


def _load(mnemo: Mnemo, names: list[str] | None) -> Graph:
    visible = _visible(mnemo)
    scopes, wanted = visible.scopes or (), None if names is None else set(names)
    texts: dict[str, list[str]] = defaultdict(list)
    with mnemo.db.read():
        for each in rows.observed(mnemo.db, visible, names):
            texts[each.entity].append(each.text)
        entities, relations = rows.entities(mnemo.db), rows.relations(mnemo.db)
    nodes = [
        Node(each.name, each.kind, tuple(texts[each.name]))
        for each in entities
        if each.scope in scopes and not each.archived and (wanted is None or each.name in wanted)
    ]
    edges = [
        Edge(each.source, each.target, each.kind)
        for each in relations
        if each.scope in scopes and not each.archived
    ]
    return Graph(nodes, edges)


def _ranked(mnemo: Mnemo, nodes: list[Node], query: str) -> list[Node]:
    terms = tokens.terms(query)
    if not terms:
        return []
    visible = _visible(mnemo)
    ids = tuple(each.memory_id for each in rows.observed(mnemo.db, visible))
    hits = strong_matches.find(mnemo, query, replace(visible, ids=ids), _FALLBACK_HITS)
    bar = _LOOKUP_MIN_SCORE if len(terms) <= _LOOKUP_TERMS else 0
    close = (hit.memory.id for hit in hits if hit.score >= bar or "keywords" in hit.signals)
    names = (entity.name for each in close for entity in rows.entities_of(mnemo.db, each))
    by_name = {node.name: node for node in nodes}
    return [by_name[name] for name in dict.fromkeys(names) if name in by_name]


def _recalled(mnemo: Mnemo, graph: Graph, nodes: list[Node]) -> Graph:
    """These nodes with every relation that touches one. Their observations count as used."""
    names = {node.name for node in nodes}
    if sum(len(node.observations) for node in nodes) <= _MOST_COUNTED_AS_USED:
        shown = rows.observed(mnemo.db, _visible(mnemo), list(names))
        usage.note_use(mnemo, queries.load(mnemo, (each.memory_id for each in shown)))
    return Graph(nodes, [each for each in graph.edges if names & {each.source, each.target}])
