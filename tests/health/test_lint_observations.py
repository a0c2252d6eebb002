import json

from mnemo_tui.services.health import lint
from mnemo_tui.services.transfer import run_import


def found(mnemo, home, **entities):
    lines = (
        json.dumps({"type": "entity", "name": name, "entityType": "person", "observations": texts})
        for name, texts in entities.items()
    )
    (source := home / "memory.jsonl").write_text("\n".join(lines), encoding="utf-8")
    run_import.run(mnemo, source)
    return [(each.check, sorted(each.memory_ids)) for each in lint.run(mnemo).findings]


def test_an_observation_is_compared_with_plain_memories_whatever_its_date(mnemo, add, home):
    add("Rebase feature branches onto main")
    observations = ["[2026-05-13] Rebase feature branches onto main"]
    assert found(mnemo, home, ada=observations) == [("duplicate", [1, 2])]


def test_a_later_observation_can_contradict_an_earlier_one_of_its_entity_only(mnemo, home):
    ada = ["[2026-05-01] Lives in Oslo", "[2026-05-20] Lives in Leeds"]
    assert found(mnemo, home, ada=ada, bo=["Lives in Lima"]) == [("contradiction", [1, 2])]
