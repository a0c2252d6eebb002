import json
import re

import pytest

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.services import forget
from mnemo_tui.services.graph import page as graph_page


def links(picture, kind):
    return {(each.source, each.target) for each in picture.edges if each.kind == kind}


def test_every_kind_of_edge_is_drawn(mnemo, add, bring):
    new = add("Jobs go to Maya Chen", scope="api")
    add("Old", scope="global", status=Status.SUPERSEDED, successor=new.uuid)
    add("Twin", scope="web", status=Status.CONSOLIDATED, successor=new.uuid)
    add("Ask Maya Chen about backups", scope="api")
    entity = {"type": "entity", "name": "ada", "entityType": "person", "observations": ["Is tall"]}
    relation = {"type": "relation", "from": "ada", "to": "api", "relationType": "owns"}
    bring("memory.jsonl", [entity, relation])

    picture = graph_page.picture(mnemo)

    assert links(picture, "supersede") == {("memory:2", "memory:1")}
    assert links(picture, "consolidation") == {("memory:3", "memory:1")}
    assert links(picture, "cluster") == {("memory:1", "memory:4")}
    assert links(picture, "narrative") == {("memory:1", "memory:4"), ("memory:2", "memory:5")}
    assert links(picture, "observation") == {("memory:5", "entity:ada")}
    assert links(picture, "relation") == {("entity:ada", "entity:api")}
    assert ("memory:3", "scope:web") in links(picture, "scope")
    ends = {end for each in picture.edges for end in (each.source, each.target)}
    assert ends == {each.id for each in picture.nodes}


@pytest.mark.usefixtures("with_model")
def test_memories_close_in_meaning_form_a_cluster(mnemo, add):
    for text in ("run the tests before a commit", "the cat sleeps", "test before you commit"):
        add(text)
    assert links(graph_page.picture(mnemo), "cluster") == {("memory:1", "memory:3")}


def test_only_what_may_leave_is_on_the_page(mnemo, add):
    hidden = add("hidden private", privacy=Privacy.PRIVATE)
    add("hidden ephemeral", privacy=Privacy.EPHEMERAL)
    add("hidden pending", status=Status.PENDING_REVIEW)
    add("hidden archived", status=Status.ARCHIVED)
    add("on show", status=Status.SUPERSEDED, successor=hidden.uuid)
    page = graph_page.write(mnemo).read_text(encoding="utf-8")
    assert "on show" in page
    assert not re.search("hidden (private|ephemeral|pending|archived)", page)


def test_the_most_important_are_chosen_within_reach(mnemo, agent, add):
    for importance, scope in ((0.1, "global"), (0.9, "api"), (0.7, "global")):
        add(f"Worth {importance}", importance=importance, scope=scope)

    def shown(store, **options):
        return [each.text for each in graph_page.picture(store, **options).nodes if each.category]

    assert shown(mnemo, limit=2) == ["Worth 0.9", "Worth 0.7"]
    assert shown(mnemo, scope="api") == ["Worth 0.9"]
    assert shown(agent) == ["Worth 0.7", "Worth 0.1"]


def test_the_page_is_self_contained_and_text_stays_text(mnemo, add):
    text = "</script><!-- $data <img src=x>"
    add(text)
    page = graph_page.write(mnemo).read_text(encoding="utf-8")
    data = re.search('application/json">(.*?)</script>', page)[1]
    assert json.loads(data)["nodes"][0]["text"] == text
    assert not re.search(r"https?:|<img|<link|innerHTML", page)


def test_forgetting_removes_the_page(mnemo, add):
    memory = add("To be forgotten")
    path = graph_page.write(mnemo)
    forget.forget(mnemo, [memory.id], confirm=True)
    assert not path.exists()
