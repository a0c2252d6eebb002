import threading

import pytest
from mcp_types import methods, version

from mnemo_tui.core.progress import Progress
from mnemo_tui.mcp import exchange, protocol_versions, worker
from mnemo_tui.mcp.tool import Effect, Toolset
from mnemo_tui.services.memories import editing
from tests.mcp.support import ENVELOPE, text_of

URI = "mnemo://global/workflow"


@pytest.fixture
def slow():
    """A toolset whose one tool works until it is released or cancelled."""
    toolset = Toolset("")
    toolset.started, toolset.release, toolset.ended = (threading.Event() for _ in range(3))

    @toolset.tool(Effect.READS)
    def work(mnemo, progress: Progress):
        toolset.started.set()
        try:
            while not toolset.release.wait(0.01):
                progress("work", 1, 2)
        finally:
            toolset.ended.set()
        return {"done": True}

    return toolset


def test_the_revisions_are_those_of_the_sdk():
    assert (
        *protocol_versions.WITH_HANDSHAKE,
        protocol_versions.STATELESS,
    ) == version.KNOWN_PROTOCOL_VERSIONS


def test_an_unknown_revision_is_countered_with_the_newest(connect):
    assert connect().greet("1999-01-01")["protocolVersion"] == version.LATEST_HANDSHAKE_VERSION


def test_an_unknown_stateless_revision_is_told_what_we_speak(connect):
    meta = ENVELOPE | {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}
    error = connect().ask("server/discover", _meta=meta)["error"]
    assert error["code"] == -32022
    assert error["data"] == {"supported": ["2026-07-28"], "requested": "2099-01-01"}


def test_a_stateless_request_needs_its_whole_envelope(connect):
    client = connect()
    assert "result" in client.ask("tools/list", _meta=ENVELOPE)
    half = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
    assert client.ask("tools/list", _meta=half)["error"]["code"] == -32602
    assert client.ask("tools/list")["error"]["code"] == -32602
    assert client.ask("resources/subscribe", uri=URI, _meta=ENVELOPE)["error"]["code"] == -32601


def test_a_client_that_gave_up_on_discovery_can_still_shake_hands(connect):
    client = connect()
    client.ask("server/discover", _meta=ENVELOPE)
    client.greet()
    assert client.ask("ping")["result"] == {}


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("prompts/list", {}, -32601),
        ("no/such", {}, -32601),
        ("initialize", {}, -32602),
        ("tools/call", {}, -32602),
        ("tools/call", {"name": "no_such_tool"}, -32602),
        ("tools/call", {"name": "memory_stats", "arguments": [1]}, -32602),
        ("resources/read", {"uri": "mnemo://global/nothing"}, -32602),
    ],
)
def test_a_bad_request_gets_its_error_and_the_server_goes_on(connect, method, params, code):
    client = connect()
    client.greet()
    assert client.ask(method, **params)["error"]["code"] == code
    assert client.ask("ping")["result"] == {}


def test_notifications_and_stray_responses_get_no_answer(connect):
    client = connect()
    client.notify("no/such")
    client.notify("notifications/cancelled", requestId=[1])
    client.notify("notifications/cancelled", requestId=99)
    client.send({"jsonrpc": "2.0", "id": 5, "result": {}})
    assert client.ask("ping")["result"] == {}


def test_ping_and_other_calls_are_answered_during_a_slow_call(connect, slow, monkeypatch):
    monkeypatch.setattr(worker, "_TURN_SECONDS", 0.05)
    client = connect(slow)
    call = client.begin("tools/call", name="work")
    assert client.ask("ping")["result"] == {}
    assert client("memory_stats")["total"] == 0
    slow.release.set()
    assert client.next()["id"] == call


def test_cancelled_calls_stop_or_never_start_and_get_no_answer(connect, slow, monkeypatch):
    monkeypatch.setattr(worker, "_TURN_SECONDS", 60)
    client = connect(slow)
    running = client.begin("tools/call", name="work")
    arguments = {"text": "Larkspur uses port 8410"}
    waiting = client.begin("tools/call", name="store_memory", arguments=arguments)
    assert slow.started.wait(60)
    client.notify("notifications/cancelled", requestId=waiting)
    client.notify("notifications/cancelled", requestId=running)
    assert slow.ended.wait(60)
    assert client("memory_stats")["total"] == 0


def test_progress_rises_for_a_client_that_asks(connect, slow, monkeypatch):
    monkeypatch.setattr(exchange, "_PROGRESS_PAUSE_SECONDS", 0)
    client = connect(slow)
    client.begin("tools/call", name="work", _meta={"progressToken": "t"})
    first, second = client.next(), client.next()
    slow.release.set()
    methods.parse_server_notification(first["method"], "2025-11-25", first["params"])
    assert first["params"]["progress"] < second["params"]["progress"]


def test_a_batch_is_answered_as_one_where_the_revision_has_batches(connect):
    batch = [
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "memory_stats"}},
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        {"jsonrpc": "2.0", "id": 2, "method": "ping"},
        7,
    ]
    client = connect()
    client.greet("2025-03-26")
    client.send(batch[1:2])
    client.send(batch)
    assert {each["id"]: "result" in each for each in client.next()} == {
        1: True,
        2: True,
        None: False,
    }
    client.send([])
    assert client.next()["error"]["code"] == -32600

    later = connect()
    later.greet("2025-06-18")
    later.send(batch)
    assert later.next()["error"]["code"] == -32600


def test_a_bug_in_a_tool_is_logged_and_reported(connect, mnemo):
    broken = Toolset("")

    @broken.tool(Effect.READS)
    def divide(mnemo):
        return 1 / 0

    result = connect(broken).result("divide")
    assert result["isError"]
    assert str(mnemo.paths.log) in text_of(result)
    assert "ZeroDivisionError" in mnemo.paths.log.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [("config", "[recall\n", "config.toml"), ("database", "not a database" * 99, "damaged")],
)
def test_the_handshake_survives_a_broken_setup_and_tools_explain(
    connect, mnemo, file, content, cause
):
    mnemo.paths.home.mkdir()
    getattr(mnemo.paths, file).write_text(content, encoding="utf-8")
    client = connect()
    client.greet()
    assert client.ask("tools/list")["result"]["tools"]
    assert cause in client.refusal("search_memory", query="ports")
    assert getattr(mnemo.paths, file).read_text(encoding="utf-8") == content


def test_a_subscriber_hears_only_of_its_resource_and_only_until_it_leaves(connect, add, mnemo):
    client = connect()
    client.ask("resources/subscribe", uri=URI)
    add("Lives in Lisbon", category="identity")
    rule = add("Rebase before merging", category="workflow")
    assert client.next()["params"] == {"uri": URI}
    editing.rate(mnemo, [rule.id], helpful=True)
    assert client.next()["params"] == {"uri": URI}
    client.ask("resources/unsubscribe", uri=URI)
    editing.archive(mnemo, [rule.id])
    client.server.finish()
    assert client.received.empty()


def test_a_stateless_subscription_is_acknowledged_stamped_and_closed(connect, add):
    client = connect()
    wanted = {"resourceSubscriptions": [URI, "file:///other"], "toolsListChanged": True}
    cancelled, kept = (
        client.begin("subscriptions/listen", notifications=wanted, _meta=ENVELOPE) for _ in range(2)
    )
    for acknowledgement in client.next(), client.next():
        assert acknowledgement["params"]["notifications"] == {"resourceSubscriptions": [URI]}
    client.notify("notifications/cancelled", requestId=cancelled)
    add("Rebase before merging", category="workflow")
    assert client.next()["params"] == {
        "uri": URI,
        "_meta": {protocol_versions.SUBSCRIPTION_ID: kept},
    }
    client.server.finish()
    closing = client.next()
    assert closing["id"] == kept
    methods.validate_server_result("subscriptions/listen", "2026-07-28", closing["result"])
    assert client.received.empty()
