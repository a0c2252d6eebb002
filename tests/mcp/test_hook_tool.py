import json
import threading
import weakref

from mnemo_tui.agents.base import HOOK_TOOL
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.files import error_log
from mnemo_tui.mcp import toolsets
from mnemo_tui.mcp.server import Server
from mnemo_tui.mcp.tool import Effect, Toolset
from mnemo_tui.services import embeddings
from mnemo_tui.services.sessions import lifecycle, log
from tests.support import eventually

FACT = "Invoices are retried by the nightly billing worker"
QUESTION = "Which worker retries the invoices in billing?"


class Connection:
    def __init__(self, mnemo, client, *extra):
        self.answers, self.folder = {}, str(mnemo.cwd)
        self.server = Server(mnemo, [*toolsets.load(["core"]), *extra], self._hear)
        self.ask("initialize", protocolVersion="2025-11-25", clientInfo={"name": client})

    def _hear(self, message):
        self.answers[message["id"]] = message

    def send(self, method, **params):
        number = len(self.answers)
        self.answers[number] = None
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        self.server.receive(json.dumps(request).encode())
        return number

    def ask(self, method, **params):
        number = self.send(method, **params)
        return eventually(lambda: self.answers[number])["result"]

    def call(self, name, meta=None, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments, _meta=meta or {})
        assert not result.get("isError")
        return result["content"][0]["text"]

    def hook(self, name, meta=None, **fields):
        event = {"hook_event_name": name, "session_id": "s1", "cwd": self.folder} | fields
        return self.call(HOOK_TOOL, meta, **event)


def test_the_server_answers_a_hook_as_the_command_does_but_lists_no_tool_for_it(mnemo, add, hook):
    add(FACT)
    codex = Connection(mnemo, "codex-mcp-client")

    reply = json.loads(codex.hook("UserPromptSubmit", prompt=QUESTION))

    assert FACT in reply["hookSpecificOutput"]["additionalContext"]
    assert hook("UserPromptSubmit", prompt=QUESTION) == ""
    assert HOOK_TOOL not in json.dumps(codex.ask("tools/list"))


def test_a_hook_is_answered_while_slow_calls_fill_the_queue(mnemo):
    slow, released = Toolset(""), threading.Event()

    @slow.tool(Effect.READS)
    def stall(mnemo) -> bool:
        return released.wait()

    claude = Connection(mnemo, "claude-code", slow)
    waiting = [claude.send("tools/call", name="stall") for _ in range(30)]
    try:
        assert claude.hook("Stop", last_assistant_message="Done") == ""
        assert not any(claude.answers[each] for each in waiting)
    finally:
        released.set()
        claude.server.finish()


def test_a_failing_hook_says_nothing_and_is_logged(mnemo):
    mnemo.paths.home.mkdir()
    mnemo.paths.config.write_text("= damaged =")

    assert Connection(mnemo, "claude-code").hook("UserPromptSubmit", prompt=QUESTION) == ""
    assert "hook" in [each.source for each in error_log.read(mnemo.paths.log)]


def test_what_an_agent_stores_belongs_to_the_session_that_its_hooks_name(mnemo):
    codex, gemini = (
        Connection(mnemo, name) for name in ("codex-mcp-client", "gemini-cli-mcp-client")
    )
    codex.hook("UserPromptSubmit", session_id="by-server", prompt="hello")
    lifecycle.start(mnemo.acting_as(Actor("agent", "gemini"), "by-command"), "gemini")

    codex.call("store_memory", text=FACT)
    gemini.call("store_memory", text="The queue is NATS")

    assert [each.text for each in log.report(mnemo, "by-server").stored] == [FACT]
    assert [each.text for each in log.report(mnemo, "by-command").stored] == ["The queue is NATS"]


def test_a_sessions_searches_are_in_its_log_and_can_be_called_irrelevant(mnemo, add):
    memory, claude = add(FACT), Connection(mnemo, "claude-code")
    claude.hook("UserPromptSubmit", prompt="hello")
    claude.call("search_memory", query="invoices")
    [delivery] = log.deliveries_of(mnemo, memory.id)
    assert (delivery.moment, delivery.trigger) == ("search", "invoices")

    log.set_irrelevant(mnemo, delivery.id, memory.id)

    assert FACT not in claude.call("search_memory", query="invoices")
    assert FACT in claude.call("search_memory", query="nightly invoices")


def test_an_idle_server_lets_the_model_go_and_loads_it_again(with_model, mnemo, add, clock):
    add(FACT)
    claude = Connection(mnemo, "claude-code")
    claude.hook("UserPromptSubmit", prompt=QUESTION)
    embedder = weakref.ref(embeddings.model(mnemo).embedder)

    clock.advance(minutes=4)
    claude.server.rest_if_idle()
    assert embedder()
    clock.advance(minutes=1)
    claude.server.rest_if_idle()
    assert embedder() is None

    assert FACT in claude.hook("UserPromptSubmit", session_id="s2", prompt=QUESTION)


def test_what_codex_tells_a_subagent_is_not_the_users_task(mnemo):
    codex = Connection(mnemo, "codex-mcp-client")

    codex.hook("UserPromptSubmit", {"threadId": "s1"}, prompt="Add partial refunds")
    codex.hook("UserPromptSubmit", {"threadId": "child"}, prompt="Count the marmots")

    assert log.report(mnemo, "s1").note.texts == ("Add partial refunds", "", "", "")
