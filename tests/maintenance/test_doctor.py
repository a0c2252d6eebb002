from mnemo_tui.services import filesync
from mnemo_tui.services.maintenance import doctor
from mnemo_tui.services.search import explicit


def faults(mnemo):
    return {check.name: check for check in doctor.examine(mnemo) if check.status == "fault"}


def test_a_missing_model_is_a_warning_with_a_remedy(add, cli):
    add("Anything")
    report = cli.json("doctor")
    model = next(check for check in report["checks"] if check["name"] == "model")
    assert (report["healthy"], model["status"]) == (True, "warning")
    assert "mnemo model download" in model["remedy"]


def test_a_broken_index_is_found_and_rebuilt(mnemo, add, cli):
    memory = add("Invoices are retried nightly")
    mnemo.db.run("DELETE FROM search_index")
    mnemo.db.run("DELETE FROM prefix_index_content")
    assert "doctor --fix" in cli("doctor", code=1).stdout
    cli("doctor", "--fix")
    assert [hit.memory.id for hit in explicit.search(mnemo, "invoice")] == [memory.id]


def test_a_memory_changed_behind_the_gate_is_a_fault(mnemo, add):
    add("Original")
    mnemo.db.run("UPDATE memories SET text = 'Tampered'")
    assert "backup restore" in faults(mnemo)["database"].remedy


def test_a_held_file_is_a_fault(mnemo, home):
    filesync.link_file(mnemo, home / "CLAUDE.md")
    assert faults(mnemo) == {}
    (home / "CLAUDE.md").unlink()
    assert "CLAUDE.md" in faults(mnemo)["files"].detail


def test_a_failing_hook_shows_up(mnemo, cli):
    cli("hook", stdin="{not json")
    assert "hook" in next(line for line in cli("doctor").stdout.splitlines() if " log " in line)
