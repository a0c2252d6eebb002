"""A model on loopback that speaks three vendors' streaming APIs, and calls one tool if told to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.call = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def expect(self, tool=None, **arguments):
        """Start a new conversation, whose first answer calls `tool`."""
        self.requests = []
        self.call = tool and (tool, arguments)

    def take_call(self):
        call, self.call = self.call, None
        return call


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.send_error(404)
            return
        self.server.requests.append(json.dumps(request, ensure_ascii=False))
        # Side requests, such as for a title, offer no tools.
        call = self.server.take_call() if '"tools"' in self.server.requests[-1] else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in api(call):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        """Keep the test's output clean."""


def _anthropic(call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock"}
    if call:
        tool, arguments = call
        name = tool if tool[0].isupper() else f"mcp__mnemo__{tool}"
        block = {"type": "tool_use", "id": "toolu_1", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(call):
    if call:
        # Codex offers MCP tools only as functions inside a script.
        script = f"text(await tools.mcp__mnemo__{call[0]}({json.dumps(call[1])}))"
        item = {"type": "custom_tool_call", "call_id": "call_1", "name": "exec", "input": script}
    else:
        content = [{"type": "output_text", "text": "Done."}]
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def _google(call):
    part = {"text": "Done."}
    if call:
        part = {"functionCall": {"name": f"mcp_mnemo_{call[0]}", "args": call[1]}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


_APIS = {"/v1/messages": _anthropic, "/v1/responses": _openai, ":streamGenerateContent": _google}
