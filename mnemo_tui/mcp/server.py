"""The MCP methods. Lines come in through `receive` and messages leave through `send`."""

import threading
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from mnemo_tui.agents.base import HOOK_TOOL
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.mcp import jsonrpc, protocol_versions
from mnemo_tui.mcp.client import Client
from mnemo_tui.mcp.exchange import Batch, Cancelled, Exchange, Respond, Send
from mnemo_tui.mcp.jsonrpc import Json, Notification, Request, RequestId, Response, RpcError
from mnemo_tui.mcp.registry import Registry
from mnemo_tui.mcp.subscriptions import Subscriptions
from mnemo_tui.mcp.tool import Toolset
from mnemo_tui.mcp.worker import Turns
from mnemo_tui.services.context import Mnemo

Method = Callable[[Exchange], Json | None]
"""Returns the result, or None to leave the request open."""

_UPDATED = "notifications/resources/updated"
IDLE_AFTER = timedelta(minutes=5)


class Server:
    """One connection. Only what needs the store leaves the thread that calls `receive`."""

    def __init__(self, mnemo: Mnemo, toolsets: Sequence[Toolset], send: Send) -> None:
        self.greeted = threading.Event()
        """Set once the client's first request has been taken, or it has left without one."""
        self._mnemo = mnemo
        self._send = send
        self._registry = registry = Registry(toolsets)
        self._client = Client(mnemo, send)
        self._turns = Turns()
        # The agent stands still while a hook runs, so one waits neither for a tool nor for another.
        self._hooks = Turns(turn_seconds=0)
        self._subscriptions = Subscriptions()
        self._open: dict[RequestId, Exchange] = {}
        self._revision: str | None = None
        self._heard_at = mnemo.now()
        self._at_once: dict[str, Method] = {
            "initialize": self._initialize,
            "server/discover": lambda _: protocol_versions.discovery(registry.instructions),
            "ping": lambda _: {},
            "tools/list": lambda _: {"tools": registry.tool_listing()},
            "resources/list": lambda _: {"resources": registry.resource_listing()},
            "resources/templates/list": lambda _: {"resourceTemplates": []},
        }
        self._in_turn: dict[str, Method] = {
            "tools/call": self._call_tool,
            "resources/read": self._read_resource,
            "resources/subscribe": self._subscribe,
            "resources/unsubscribe": self._unsubscribe,
            "subscriptions/listen": self._listen,
        }

    def receive(self, line: bytes) -> None:
        try:
            value = jsonrpc.decode(line)
        except RpcError as error:
            self._send(jsonrpc.failure(error.request_id, error))
            return
        if value and isinstance(value, list) and self._revision == protocol_versions.WITH_BATCHES:
            batch = Batch(len(value), self._send)
            for each in value:
                self._take(each, batch.respond)
        else:
            self._take(value, lambda answer: self._send(answer) if answer else None)

    def rest_if_idle(self) -> None:
        """Give back the memory of the model and the index, once the client has long been quiet."""
        if self._mnemo.now() - self._heard_at >= IDLE_AFTER:
            from mnemo_tui.files.process_memory import return_to_system

            self._heard_at = self._mnemo.now()
            self._mnemo.drop_cached()
            return_to_system()

    def finish(self) -> None:
        """Answer all that was received. What is still open after that is a subscription."""
        self.greeted.set()
        self._turns.finish()
        self._hooks.finish()
        self._subscriptions.close()
        for exchange in list(self._open.values()):
            exchange.succeed({"_meta": {protocol_versions.SUBSCRIPTION_ID: exchange.id}})

    def _take(self, value: Any, respond: Respond) -> None:
        try:
            message = jsonrpc.classify(value)
        except RpcError as error:
            respond(jsonrpc.failure(error.request_id, error))
            return
        match message:
            case Request():
                self._begin(message, respond)
                return
            case Response():
                self._client.hear(message)
            case Notification("notifications/initialized" | "notifications/roots/list_changed"):
                self._client.ask_for_roots()
            case Notification("notifications/cancelled", {"requestId": int() | str() as cancelled}):
                self._cancel(cancelled)
        respond(None)

    def _begin(self, request: Request, respond: Respond) -> None:
        stateless = protocol_versions.is_stateless(request.method, request.params) or (
            self._revision == protocol_versions.STATELESS
            and request.method not in ("initialize", "ping")
        )
        exchange = Exchange(request, stateless=stateless, respond=respond, send=self._send)
        try:
            method = self._method_for(exchange)
        except RpcError as error:
            exchange.fail(error)
            return
        if request.method in self._in_turn:
            self._open[request.id], self._heard_at = exchange, self._mnemo.now()
            lane = self._hooks if _is_hook(exchange) else self._turns
            lane.add(partial(self._run, method, exchange))
        else:
            self._run(method, exchange)
        self.greeted.set()

    def _method_for(self, exchange: Exchange) -> Method:
        name = exchange.method
        if exchange.stateless:
            protocol_versions.check_envelope(exchange.params)
            self._revision = self._revision or protocol_versions.STATELESS
        method = self._at_once.get(name) or self._in_turn.get(name)
        if method is None or not protocol_versions.has_method(name, stateless=exchange.stateless):
            raise RpcError(jsonrpc.METHOD_NOT_FOUND, f"there is no method {name[:60]!r}")
        return method

    def _run(self, method: Method, exchange: Exchange) -> None:
        try:
            result = None if exchange.is_over else method(exchange)
            if result is not None:
                exchange.succeed(result)
        except Cancelled:
            pass
        except RpcError as error:
            exchange.fail(error)
        except Exception as error:
            if not isinstance(error, MnemoError | OSError):
                self._mnemo.log_failure(exchange.method, error)
            exchange.fail(RpcError(jsonrpc.INTERNAL_ERROR, describe(error)))
        if exchange.is_over and self._open.get(exchange.id) is exchange:
            self._open.pop(exchange.id, None)

    def _cancel(self, request_id: RequestId) -> None:
        if exchange := self._open.pop(request_id, None):
            exchange.cancel()
            self._turns.add(partial(self._subscriptions.remove, exchange))

    def _initialize(self, exchange: Exchange) -> Json:
        result = protocol_versions.handshake(exchange.params, self._registry.instructions)
        self._revision = result["protocolVersion"]
        self._client.introduce(exchange.params)
        return result

    def _call_tool(self, exchange: Exchange) -> Json:
        name = jsonrpc.required_text(exchange.params, "name")
        arguments = exchange.params.get("arguments")
        if not isinstance(arguments, dict | None):
            raise RpcError(jsonrpc.INVALID_PARAMS, "arguments must be an object")
        if _is_hook(exchange):
            from mnemo_tui.mcp import hook_tool

            return hook_tool.call(self._mnemo, self._client, arguments or {}, exchange.meta)
        mnemo = self._client.store(exchange.meta)
        return self._registry.call(name, mnemo, arguments or {}, exchange.progress)

    def _read_resource(self, exchange: Exchange) -> Json:
        resource = self._registry.resource(jsonrpc.required_text(exchange.params, "uri"))
        text = resource.read(self._client.store(exchange.meta))
        return {"contents": [{"uri": resource.uri, "mimeType": resource.mime_type, "text": text}]}

    def _subscribe(self, exchange: Exchange) -> Json:
        def tell(uri: str) -> None:
            self._send(jsonrpc.notification(_UPDATED, {"uri": uri}))

        resource = self._registry.resource(jsonrpc.required_text(exchange.params, "uri"))
        self._subscriptions.add(resource.uri, self._client.store(exchange.meta), [resource], tell)
        return {}

    def _unsubscribe(self, exchange: Exchange) -> Json:
        self._subscriptions.remove(jsonrpc.required_text(exchange.params, "uri"))
        return {}

    def _listen(self, exchange: Exchange) -> None:
        """Subscribe in the stateless way: the request stays open, and the updates refer to it."""
        uris = jsonrpc.member(exchange.params, "notifications").get("resourceSubscriptions")
        resources = self._registry.resources_among(uris if isinstance(uris, list) else [])
        honoured = {"resourceSubscriptions": [each.uri for each in resources]} if resources else {}
        stamp = {"_meta": {protocol_versions.SUBSCRIPTION_ID: exchange.id}}
        acknowledged = threading.Event()

        def tell(uri: str) -> None:
            acknowledged.wait()
            exchange.notify(_UPDATED, {"uri": uri} | stamp)

        self._subscriptions.add(exchange, self._client.store(exchange.meta), resources, tell)
        exchange.notify(
            "notifications/subscriptions/acknowledged", {"notifications": honoured} | stamp
        )
        acknowledged.set()


def _is_hook(exchange: Exchange) -> bool:
    return exchange.method == "tools/call" and exchange.params.get("name") == HOOK_TOOL
