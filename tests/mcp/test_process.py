"""`mnemo serve` as a real subprocess."""

import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, ClientSession, StdioServerParameters, stdio_client
from mcp.client import session
from mcp_types import methods, version

from mnemo_tui.mcp import jsonrpc, toolsets
from mnemo_tui.services.memories import editing, queries
from tests.mcp.support import ENVELOPE, Process, text_of
from tests.support import MNEMO, eventually

TEXT = "周五发布前先清理缓存 🧹"
URI = "mnemo://global/workflow"


def launch():
    arguments = [*MNEMO[1:], "serve", "--tools", ",".join(toolsets.NAMES)]
    return StdioServerParameters(command=MNEMO[0], args=arguments, env=dict(os.environ))


def patched(prelude):
    return [
        sys.executable,
        "-c",
        f"{prelude}\nfrom mnemo_tui.cli.main import main; main()",
        "serve",
    ]


async def use(client):
    assert len((await client.list_tools()).tools) == 29
    await client.call_tool("store_memory", {"text": TEXT, "category": "workflow"})
    assert TEXT in (await client.read_resource(URI)).contents[0].text
    graph = await client.call_tool("read_graph")
    assert graph.structured_content == {"entities": [], "relations": []}
    assert (await client.call_tool("forget_memory", {"memory_id": 99})).is_error


@pytest.mark.parametrize("revision", version.HANDSHAKE_PROTOCOL_VERSIONS)
async def test_the_sdk_client_works_after_a_handshake(revision, monkeypatch):
    monkeypatch.setattr(session, "LATEST_HANDSHAKE_VERSION", revision)
    async with stdio_client(launch()) as streams, ClientSession(*streams) as client:
        assert (await client.initialize()).protocol_version == revision
        await use(client)


async def test_the_sdk_client_works_and_listens_without_a_handshake(add):
    async with Client(launch()) as client:
        assert client.protocol_version == version.LATEST_MODERN_VERSION
        assert client.server_info.name == "mnemo"
        await use(client)
        async with client.listen(resource_subscriptions=[URI]) as updates:
            add("Rebase before merging", category="workflow")
            with anyio.fail_after(60):
                assert (await anext(updates)).uri == URI
        assert "Rebase" in (await client.read_resource(URI)).contents[0].text


@pytest.mark.parametrize("revision", version.KNOWN_PROTOCOL_VERSIONS)
def test_every_result_has_the_wire_type_of_its_revision(connect, revision):
    client = connect(*toolsets.load(["facts", "graph", "admin"]))
    stateless = revision in version.MODERN_PROTOCOL_VERSIONS
    if not stateless:
        methods.validate_server_result("initialize", revision, client.greet(revision))
    requests = [
        ("server/discover" if stateless else "ping", {}),
        ("tools/list", {}),
        ("resources/list", {}),
        ("resources/templates/list", {}),
        ("resources/read", {"uri": URI}),
        ("tools/call", {"name": "read_graph"}),
        ("tools/call", {"name": "store_memory"}),
    ]
    for method, params in requests:
        answer = client.ask(method, **params, _meta=ENVELOPE if stateless else {})
        methods.validate_server_result(method, revision, answer["result"])


def test_twenty_calls_in_flight_are_all_kept_and_answered_before_the_exit(mnemo):
    with Process() as server:
        server.begin("initialize", protocolVersion="2025-11-25")
        server.write(b"{broken")
        server.write(b'{"id":"big","params":"' + b"x" * jsonrpc.MAX_LINE_BYTES + b'"}')
        for port in range(8400, 8420):
            arguments = {"text": f"Service {port - 8400} listens on port {port}"}
            server.begin("tools/call", name="store_memory", arguments=arguments)
        assert server.close() == 0
        answers = {answer["id"]: answer for answer in (server.next() for _ in range(23))}
    assert answers.pop(None)["error"]["code"] == -32700
    assert "8 MiB" in answers.pop("big")["error"]["message"]
    stored = {json.loads(text_of(answers[each]["result"]))["id"] for each in range(2, 22)}
    assert len({queries.get(mnemo, each).text for each in stored}) == 20


def test_utf8_in_any_locale_and_no_stale_cache_with_no_model(mnemo):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with Process(env=os.environ | ascii_only) as server:
        server.greet()
        params = {"name": "store_memory", "arguments": {"text": TEXT}}
        request = {"jsonrpc": "2.0", "id": "缓存", "method": "tools/call", "params": params}
        server.write(json.dumps(request, ensure_ascii=False).encode())
        assert server.next()["id"] == "缓存"
        (hit,) = server("search_memory", query="缓存")["results"]
        assert hit["text"] == TEXT
        editing.archive(mnemo, [hit["id"]])
        assert server("search_memory", query="缓存")["results"] == []


def test_noise_on_standard_output_never_reaches_the_client():
    noisy = patched(
        "import os; from mnemo_tui.services.overview import stats\n"
        "stats.summary = lambda _: [print('from Python'), os.write(1, b'from a library')]"
    )
    with Process(noisy, stderr=subprocess.PIPE) as server:
        assert server("memory_stats") == [None, 14]
        server.close()
        server.reader.join()
        assert server.received.empty()
        assert b"from a library" in server.process.stderr.read()


def test_background_work_that_hangs_delays_no_reply_and_no_exit(home):
    stuck = patched(
        "import pathlib, time; from mnemo_tui.services.maintenance import background\n"
        "background.running = lambda _: [pathlib.Path('begun').touch(), time.sleep(600)]"
    )
    with Process(stuck) as server:
        server.greet()
        eventually((home / "begun").exists)
        assert server("memory_stats")["total"] == 0
        assert server.close() == 0


@pytest.mark.skipif(os.name != "posix", reason="elsewhere a process keeps its parent's id")
def test_no_leftover_process_when_the_parent_is_killed():
    parent = [sys.executable, "-c", f"import subprocess; subprocess.run({[*MNEMO, 'serve']})"]
    with Process(parent) as server:
        server.greet()
        server.process.kill()
        # We still hold the server's input open, so only its exit can close its output.
        eventually(lambda: not server.reader.is_alive())


def test_starting_loads_nothing_heavy_and_opens_no_store(mnemo):
    command = [MNEMO[0], "-X", "importtime", *MNEMO[1:], "serve", "--tools", "core,facts,graph"]
    run = subprocess.run(command, input=b"", capture_output=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "mnemo_tui.mcp.server" in loaded
    assert not loaded & {
        "numpy",
        "textual",
        "asyncio",
        "pydantic",
        "mnemo_tui.services.memories.gate",
    }
    assert not mnemo.paths.database.exists()


def test_an_unknown_toolset_is_bad_usage(cli):
    assert "core, facts, graph, admin" in cli("serve", "--tools", "core,grpah", code=2).stderr
