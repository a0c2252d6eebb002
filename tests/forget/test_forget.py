import os
import subprocess
import sys

import pytest

from mnemo_tui.core.errors import NotFoundError, RefusedError
from mnemo_tui.core.model.choices import Privacy, Status, Tier
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import backup, filesync, forget, projects, reminders
from mnemo_tui.services.maintenance import chores, doctor
from mnemo_tui.services.memories import admission, checkpoints, editing, history, queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.transfer import run_import
from mnemo_tui.store import checkpoints as checkpoint_rows
from mnemo_tui.store.database import Database
from tests.support import add_memory, files_holding

WORDS = ("zanzibarq", "quokkaz", "霹雳虎")


def everything(mnemo):
    return queries.find(mnemo, Selection(statuses=None))


def test_forgetting_leaves_no_trace_while_another_process_has_the_store_open(
    with_model, mnemo, add, home, serve
):
    with ChangeWriter(mnemo, "import") as change:
        for number in range(150):
            change.create(Draft(text=f"Filler note {number} " * 8))
    memory = add('The clinic on "Zanzibarq Street" treats 霹雳虎', tags=("quokkaz",))
    memory = editing.edit(mnemo, memory.id, text='The clinic on "Zanzibarq Road" treats 霹雳虎')
    editing.pin(mnemo, [memory.id])
    add("Prefers the Zanzibarq clinic", derived_from=memory.uuid)
    add("Zanzibarq has the clinic", status=Status.CONSOLIDATED, successor=memory.uuid)
    checkpoints.save(mnemo, f"Learnt that: {memory.text}")
    reminders.set_reminder(mnemo, "appointment", memory.text)
    filesync.link_file(mnemo, home / "CLAUDE.md")
    server = serve()
    assert server.call("search_memory", query="clinic")["results"]
    backup.create(mnemo)
    assert len(files_holding(home, *WORDS)) >= 3

    forgotten = forget.forget(mnemo, [memory.id], confirm=True, reason=f"wrong: {memory.text}")

    assert (len(forgotten.ids), forgotten.evidence, forgotten.notes) == (3, None, ())
    assert files_holding(home, *WORDS) == []
    assert "clinic" not in str(server.call("search_memory", query="clinic")["results"])
    assert len(everything(mnemo)) == 150
    assert [each for each in doctor.examine(mnemo) if each.status == "fault"] == []
    entry = next(each for each in history.activity(mnemo) if each.action == "forget")
    assert f"memory {memory.id}" in entry.note


def test_confirmation_is_needed_for_what_was_meant_to_last_and_from_any_agent(mnemo, agent, add):
    durable, private = add("A lasting fact"), add("A private fact", privacy=Privacy.PRIVATE)
    for actor, memory in ((mnemo, durable), (agent, private)):
        with pytest.raises(RefusedError, match="confirm"):
            forget.forget(actor, [memory.id])
    assert forget.forget(mnemo, [private.id]).ids == (private.id,)
    assert everything(mnemo) == [durable]


def test_an_agents_mistake_can_be_mended_from_evidence_for_thirty_days(mnemo, agent, add, clock):
    memory = add("Deploys need two approvals", tags=("release",))
    evidence = forget.forget(agent, [memory.id], confirm=True).evidence
    clock.advance(days=29)
    chores.run_due(mnemo)
    run_import.run(mnemo, evidence)
    (back,) = everything(mnemo)
    assert back.state == memory.state
    assert back.id > memory.id
    clock.advance(days=2)
    chores.run_due(mnemo)
    assert not evidence.exists()


def test_what_was_private_leaves_no_evidence_and_old_evidence_goes_too(mnemo, agent, add, home):
    private = add("Visits Zanzibarq weekly", privacy=Privacy.PRIVATE)
    assert forget.forget(agent, [private.id], confirm=True).evidence is None
    run_import.run(mnemo, forget.forget(agent, [add("Keeps a quokkaz").id], confirm=True).evidence)
    forget.forget(mnemo, [everything(mnemo)[0].id], confirm=True)
    assert files_holding(home, *WORDS) == []


def test_close_neighbours_count_less_and_others_are_untouched(mnemo, add):
    memory = add("The user sees a therapist every Tuesday evening in town")
    close = add("The user sees a therapist every Tuesday evening", tier=Tier.WORKING)
    far = add("The build runs every Tuesday")
    forget.forget(mnemo, [memory.id], confirm=True)
    demoted = queries.get(mnemo, close.id)
    assert (demoted.importance < close.importance, demoted.tier) == (True, Tier.PERIPHERAL)
    assert queries.get(mnemo, far.id).state == far.state


def test_what_it_had_replaced_stays_out_of_use(mnemo, add):
    old = add("The queue is Redis")
    new = admission.store(mnemo, Draft(text="The queue is NATS"), replaces=old.id).memory
    forget.forget(mnemo, [new.id], confirm=True)
    assert [(each.id, each.status, each.successor) for each in everything(mnemo)] == [
        (old.id, Status.ARCHIVED, None)
    ]
    with pytest.raises(RefusedError, match="cannot be undone"):
        history.undo(mnemo)


def test_a_whole_scope_goes_with_its_checkpoints(mnemo, add, home, make_repo, cli):
    client = mnemo.at(make_repo("client"))
    add_memory(client, Draft(text="This repo bills Zanzibarq", status=Status.ARCHIVED))
    checkpoints.save(client, "Working for quokkaz")
    kept = add("Uses pnpm")
    backup.create(mnemo)
    assert "not confirmed" in cli("forget", "--scope", "client", code=1).stderr
    cli("forget", "--scope", "client", stdin="y\n")
    assert everything(mnemo) == [kept]
    assert files_holding(home, *WORDS) == []
    assert "one scope" in cli("forget", "--scope", "all", "--yes", code=1).stderr


def test_a_restored_backup_does_not_bring_it_back(mnemo, add):
    memory = add("Visits Zanzibarq weekly")
    made = backup.create(mnemo)
    forget.forget(mnemo, [memory.id], confirm=True)
    backup.restore(mnemo, made.path)
    with pytest.raises(NotFoundError):
        queries.get(mnemo, memory.id)


def test_a_reader_that_blocks_the_clean_up_is_reported_and_it_is_finished_later(mnemo, add, home):
    mnemo.db.timeout = 0.2
    mnemo.close()
    memory = add("Visits Zanzibarq weekly")
    with Database(mnemo.paths.database) as reader, reader.read():
        reader.value("SELECT count(*) FROM memories")
        (note,) = forget.forget(mnemo, [memory.id], confirm=True).notes
    assert "doctor --fix" in note
    assert files_holding(home, *WORDS)
    chores.run_due(mnemo)
    assert files_holding(home, *WORDS) == []


def summaries(mnemo):
    return [each.summary for each in checkpoint_rows.all_checkpoints(mnemo.db)]


def test_quotes_go_whatever_their_case_or_wrapping_and_so_do_those_of_the_summary(mnemo, add, home):
    memory = add("Visits the Zanzibarq clinic.", summary="Goes to Quokkaz")
    checkpoints.save(mnemo, "The user visits the\nZanzibarq clinic, and goes to Quokkaz too")
    backup.create(mnemo)
    forget.forget(mnemo, [memory.id], confirm=True)
    assert summaries(mnemo) == ["The user [forgotten], and [forgotten] too"]
    assert files_holding(home, *WORDS) == []


def test_a_longer_word_or_number_is_no_quote(mnemo, add):
    checkpoints.save(mnemo, "Staging is on port 8410")
    forget.forget(mnemo, [add("Staging is on port 841").id], confirm=True)
    assert summaries(mnemo) == ["Staging is on port 8410"]


def test_the_same_rule_in_another_project_stays_with_its_quotes_and_is_named(mnemo, add):
    add("Run the tests first", scope="old")
    kept = add("Run the tests first", scope="new")
    checkpoints.save(mnemo, "Agreed: Run the tests first")
    made = backup.create(mnemo)
    (note,) = forget.forget_scope(mnemo, "old", confirm=True).notes
    assert note.endswith(f"did not name: {kept.id}.")
    backup.restore(mnemo, made.path)
    assert (everything(mnemo), summaries(mnemo)) == ([kept], ["Agreed: Run the tests first"])


def test_what_goes_along_is_shown_before_the_question_however_long_the_list(add, cli):
    sources = [add(f"Event number {number}", scope="old") for number in range(7)]
    add("Prefers tabs everywhere", scope="global", derived_from=sources[-1].uuid)
    asked = cli("forget", "--scope", "old", code=1).stderr
    assert "and 2 more" in asked
    assert "Prefers tabs everywhere" in asked


def test_a_scope_is_found_in_a_backup_from_before_its_renaming(mnemo, make_repo, home):
    client = mnemo.at(make_repo("client"))
    add_memory(client, Draft(text="This repo bills Zanzibarq"))
    checkpoints.save(client, "Working for quokkaz")
    backup.create(mnemo)
    projects.rename(mnemo, "client", "old-client")
    forget.forget_scope(mnemo, "old-client", confirm=True)
    assert files_holding(home, *WORDS) == []


def test_the_copy_that_a_killed_dry_run_left_is_erased_too(mnemo, add, home):
    memory = add("Visits Zanzibarq weekly")
    (home / "notes.md").write_text("- Anything")
    (temp := home / "temp").mkdir()
    dying = (
        "import os, pathlib\n"
        "from mnemo_tui.files.paths import Paths\n"
        "from mnemo_tui.services import context\n"
        "from mnemo_tui.services.transfer import run_import\n"
        "run_import.run(context.Mnemo.open(Paths.locate()), pathlib.Path('notes.md'),"
        " dry_run=True, progress=lambda *_: os._exit(0))"
    )
    subprocess.run([sys.executable, "-c", dying], env=os.environ | {"TMPDIR": temp}, check=True)
    assert any("dry-run" in each for each in files_holding(home, *WORDS))
    forget.forget(mnemo, [memory.id], confirm=True)
    assert files_holding(home, *WORDS) == []
