"""A model on loopback that speaks three vendors' streaming APIs, and calls tools if told to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# The clients' own tools. Any other name is one of mnemo's.
_BUILT_IN = {"exec_command", "apply_patch", "read_file", "write_file", "run_shell_command"}
_BUILT_IN |= {"read", "write", "bash", "task"}


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.expect()
        self.is_nearly_full = False
        """Makes the next answer to an Anthropic client report a context that needs compacting."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def expect(self, *calls, answer="Done."):
        """Start a new conversation, which makes these (tool, arguments) calls and then answers."""
        self.requests, self.calls, self.answer = [], list(calls), answer

    def take_call(self):
        return self.calls.pop(0) if self.calls else None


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
        for event in api(call, self.server.answer, len(self.server.requests)):
            if event.get("type") == "message_start" and call and self.server.is_nearly_full:
                event["message"]["usage"]["input_tokens"] = 5_000_000
                self.server.is_nearly_full = False
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        """Keep the test's output clean."""


def _named(tool, prefix):
    return tool if tool[0].isupper() or tool in _BUILT_IN or "mnemo_" in tool else prefix + tool


def _anthropic(call, answer, number):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock"}
    if call:
        tool, arguments = call
        name = _named(tool, "mcp__mnemo__")
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(call, answer, number):
    if call:
        # Codex offers tools only as functions inside a script.
        script = f"text(await tools.{_named(call[0], 'mcp__mnemo__')}({json.dumps(call[1])}))"
        item = {
            "type": "custom_tool_call",
            "call_id": f"call_{number}",
            "name": "exec",
            "input": script,
        }
    else:
        content = [{"type": "output_text", "text": answer}]
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def _google(call, answer, _number):
    part = {"text": answer}
    if call:
        part = {"functionCall": {"name": _named(call[0], "mcp_mnemo_"), "args": call[1]}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


_APIS = {"/v1/messages": _anthropic, "/v1/responses": _openai, ":streamGenerateContent": _google}
