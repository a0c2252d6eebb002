from tests.remote.machines import sync


def test_a_conflict_from_setup_to_resolution(cli, hub, laptop):
    assert "remote add" in cli("remote", "sync", code=1).stderr
    laptop.add("Staging listens on 8000")
    sync(laptop)
    cli("remote", "add", hub.path)
    assert cli.json("remote", "sync")["received"] == 1

    laptop.edit(text="Staging listens on 8001")
    sync(laptop)
    cli("edit", 1, "--text", "Staging listens on 8002")
    assert "1 conflict to resolve" in cli("remote", "sync").stderr
    shown = cli("remote", "status").stdout
    assert "on 8001" in shown
    assert "on 8002" in shown

    cli("remote", "resolve", 1, "--text", "Staging listens on 8443")
    cli("remote", "clean-history", "--yes")
    sync(laptop)
    assert (laptop.texts(), laptop.conflicts()) == (["Staging listens on 8443"], [])

    cli("remote", "remove")
    assert cli.json("remote", "status") is None
