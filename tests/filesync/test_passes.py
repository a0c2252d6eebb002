from dataclasses import replace

import pytest

from mnemo_tui.core.filesync.document import BEGIN, END, parse_block
from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.core.model.choices import Category, Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.files.linked import Snapshot
from mnemo_tui.services import filesync, forget, settings
from mnemo_tui.services.memories import admission, editing, history, queries, usage
from tests.filesync.support import RULES, SECRET, LinkedFile, active, on_disk
from tests.support import add_memory


def test_an_edit_crosses_each_way_and_keeps_the_history(mnemo, linked, remember):
    memory = remember("Larkspur uses port 8410")
    assert linked.sync().exported == 1
    linked.change("8410", "8411")
    typed = linked.text
    assert linked.sync().imported == 1
    assert linked.text == typed
    editing.edit(mnemo, memory.id, text="Larkspur uses port 8412")
    linked.sync()
    assert linked.bullets == ["Larkspur uses port 8412"]
    authors = [revision.author for revision in history.of_memory(mnemo, memory.id)]
    assert authors == ["user", f"file:{linked.path}", "user"]


def test_a_removed_bullet_is_archived_and_revived_if_it_returns(mnemo, linked, remember):
    memory = remember(RULES[0])
    linked.sync()
    linked.remove(RULES[0])
    linked.sync()
    assert queries.get(mnemo, memory.id).status is Status.ARCHIVED
    linked.type(RULES[0])
    linked.sync()
    assert queries.get(mnemo, memory.id).status is Status.ACTIVE
    assert active(mnemo) == [RULES[0]]


def test_a_bullet_moved_under_another_heading_changes_category_and_back(mnemo, linked, remember):
    memory = remember(RULES[2], category=Category.GENERAL)
    linked.sync()
    linked.change("### General", "### Workflow")
    linked.sync()
    assert queries.get(mnemo, memory.id).category is Category.WORKFLOW
    editing.edit(mnemo, memory.id, category=Category.EVENT)
    linked.sync()
    assert f"### Events\n\n- {RULES[2]}\n" in linked.text
    assert "### Workflow" not in linked.text


def test_a_bullet_typed_into_one_file_reaches_the_others_in_one_run(mnemo, linked, home):
    filesync.link_file(mnemo, home / "AGENTS.md")
    LinkedFile(mnemo, home / "AGENTS.md").type(RULES[3])
    filesync.sync(mnemo)
    assert linked.bullets == [RULES[3]]


def test_undo_takes_back_an_import(mnemo, linked):
    linked.type(*RULES[:2])
    linked.sync()
    history.undo(mnemo)
    linked.sync()
    assert linked.bullets == active(mnemo) == []


def test_awkward_texts_survive_a_round_trip_unchanged(mnemo, linked, remember):
    texts = [f"Steps:\r\n\r\n### Cases\r\n- one  \r\n{END}\r\n```", f"{BEGIN} opens it", "# Hash\n"]
    stored = [remember(text) for text in texts]
    linked.sync()
    linked.change("# My rules", "# Rules")
    assert linked.sync().state is FileState.SYNCED
    assert [queries.get(mnemo, each.id) for each in stored] == stored
    assert len(linked.bullets) == 3


@pytest.mark.parametrize(
    "edits",
    [
        {"privacy": Privacy.PRIVATE},
        {"privacy": Privacy.EPHEMERAL},
        {"reviewed": False},
        {"scope": "elsewhere"},
        {"trust": 0.1},
        {"status": Status.PENDING_REVIEW},
    ],
)
def test_a_memory_that_may_no_longer_be_shown_leaves_the_file_only(mnemo, linked, remember, edits):
    memory = remember(RULES[0])
    linked.sync()
    changed = editing.edit(mnemo, memory.id, **edits)
    linked.sync()
    linked.sync()
    assert linked.bullets == []
    assert queries.get(mnemo, memory.id) == changed


def test_an_old_copy_of_the_file_does_not_make_a_private_memory_public(mnemo, linked, remember):
    memory = remember(RULES[0])
    linked.sync()
    stale = linked.text
    editing.edit(mnemo, memory.id, privacy=Privacy.PRIVATE)
    linked.sync()
    linked.write(stale)
    linked.sync()
    assert (linked.bullets, active(mnemo)) == ([], [RULES[0]])
    assert queries.get(mnemo, memory.id).privacy is Privacy.PRIVATE


def test_an_agents_memory_waits_for_review(mnemo, agent, linked):
    memory = add_memory(agent, Draft(text=RULES[0], scope="global"))
    assert "mnemo review" in filesync.link_file(mnemo, linked.path).notes[0]
    editing.approve(mnemo, [memory.id])
    linked.sync()
    assert linked.bullets == [RULES[0]]


def test_a_bullet_with_a_secret_is_reported_and_stays_only_in_the_file(mnemo, linked, remember):
    remember("The deploy key is kept in the vault")
    linked.sync()
    linked.change("in the vault", f"in {SECRET}")
    linked.type(f"Staging: {SECRET}", RULES[0])
    remember(RULES[1])
    linked.sync()
    report = linked.sync()
    assert report.state is FileState.REFUSED
    lines = [int(refusal.split()[1].rstrip(":")) for refusal in report.refusals]
    assert [SECRET in linked.text.split("\n")[line - 1] for line in lines] == [True, True]
    assert SECRET not in repr(report)
    assert SECRET.encode() not in on_disk(mnemo)
    assert active(mnemo) == sorted(["The deploy key is kept in the vault", *RULES[:2]])


def test_a_bullet_above_the_memories_is_not_passed_over_in_silence(mnemo, home):
    file = LinkedFile(mnemo, filesync.link_file(mnemo, home / "AGENTS.md", protocol=False).path)
    file.change(BEGIN, f"{BEGIN}\n- {RULES[0]}")
    assert "move them below" in file.sync().notes[0]


def test_a_repeated_bullet_is_one_memory_and_leaves_with_it(mnemo, linked):
    linked.type(RULES[0], RULES[0])
    linked.sync()
    assert (linked.bullets, active(mnemo)) == ([RULES[0]] * 2, [RULES[0]])
    editing.archive(mnemo, [1])
    linked.sync()
    linked.sync()
    assert linked.bullets == active(mnemo) == []


@pytest.fixture
def full(mnemo, linked, remember, clock):
    settings.change(mnemo, "sync.block_chars", "2400")
    for number in range(40):
        remember(f"Service number {number} listens on port {8000 + number}", importance=0.9)
        clock.advance(minutes=1)
    linked.sync()
    return linked


def test_overflow_does_not_drop_the_correction(mnemo, full):
    old = full.bullets[0]
    replaced = int(old.split()[2]) + 1
    correction = Draft(text="That service has moved to a Unix socket", scope="global")
    admission.store(mnemo, correction, replaces=replaced)
    report = full.sync()
    assert correction.text in full.bullets
    assert old not in full.bullets
    assert report.left_out == 40 - len(full.bullets) > 0
    assert "did not fit" in report.notes[0]
    assert len(parse_block(full.text).inside) <= 2400


def test_a_memory_that_falls_out_of_the_budget_stays_in_the_store(mnemo, full):
    before = set(full.bullets)
    full.type(*RULES[:3])
    full.sync()
    full.sync()
    assert set(RULES[:3]) <= set(full.bullets)
    assert before - set(full.bullets)
    assert len(active(mnemo)) == 43


def test_a_pinned_memory_always_has_a_place(mnemo, full):
    editing.pin(mnemo, [1])
    full.sync()
    assert queries.get(mnemo, 1).text in full.bullets


def test_use_and_age_rewrite_nothing(mnemo, full, clock):
    before = full.path.stat()
    usage.note_use(mnemo, [queries.get(mnemo, each) for each in range(1, 10)])
    clock.advance(days=400)
    full.sync()
    assert full.path.stat().st_ino == before.st_ino


def test_a_save_in_the_middle_of_a_pass_is_not_overwritten(mnemo, linked, remember, monkeypatch):
    write = Snapshot.write

    def save_first(snapshot, text):
        monkeypatch.setattr(Snapshot, "write", write)
        linked.type(RULES[1])
        return write(snapshot, text)

    remember(RULES[0])
    monkeypatch.setattr(Snapshot, "write", save_first)
    linked.sync()
    assert sorted(linked.bullets) == active(mnemo) == sorted(RULES[:2])


def test_looking_at_the_links_writes_nothing(mnemo, linked, remember):
    remember(RULES[0])
    linked.type(RULES[1])
    before = (linked.text, mnemo.db.commit_mark())
    [report] = filesync.links(mnemo)
    assert report.state is FileState.PENDING
    assert (linked.text, mnemo.db.commit_mark()) == before
    assert replace(linked.sync(), imported=0, exported=0) == filesync.links(mnemo)[0]


def test_forgetting_cleans_the_file_and_its_base_even_during_a_conflict(mnemo, linked, remember):
    memory, _ = remember("The vault is called Zanzibar"), remember(RULES[0])
    linked.sync()
    linked.change("called Zanzibar", "named Zanzibar")
    editing.edit(mnemo, memory.id, text="The vault is known as Zanzibar")
    assert linked.sync().conflicts
    forget.forget(mnemo, [memory.id], confirm=True)
    assert "Zanzibar" not in linked.text
    assert b"Zanzibar" not in on_disk(mnemo)
    linked.sync()
    assert linked.bullets == active(mnemo) == [RULES[0]]


def test_a_file_that_forgetting_could_not_clean_does_not_bring_the_memory_back(
    mnemo, linked, remember
):
    memory = remember(RULES[0])
    linked.sync()
    whole = linked.text
    linked.change(END, "")
    notes = forget.forget(mnemo, [memory.id], confirm=True).notes
    assert any(f"{linked.path} may still hold" in note for note in notes)
    linked.write(whole)
    linked.sync()
    assert active(mnemo) == []


def test_handwritten_text_keeps_its_line_numbers(mnemo, linked):
    linked.write(linked.text + "Last words\n")
    [(_, scope, text)] = filesync.handwritten(mnemo, ["global"])
    assert scope == "global"
    assert text.split() == ["#", "My", "rules", "-", "Answer", "briefly", "Last", "words"]
    assert text.count("\n") == linked.text.count("\n")
