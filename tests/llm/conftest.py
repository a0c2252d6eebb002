import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mnemo_tui.services import settings


class Endpoint(ThreadingHTTPServer):
    """Plays `script`: text is a completion, a number a status, bytes a raw body, None a stall."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests, self.released = [], [], threading.Event()

    @property
    def received(self):
        return json.dumps([body for _, body in self.requests], ensure_ascii=False)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, body))
        answer = self.server.script.pop(0) if self.server.script else 500
        if answer is None:
            self.server.released.wait()
            return
        if isinstance(answer, str):
            answer = json.dumps({"choices": [{"message": {"content": answer}}]}).encode()
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else b"")

    def do_GET(self):
        self.server.requests.append((self.headers, "redirected"))

    def log_message(self, *_):
        pass


@pytest.fixture
def llm(mnemo):
    with Endpoint() as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=(0.01,)).start()
        settings.change(mnemo, "llm.base_url", f"http://127.0.0.1:{endpoint.server_port}/v1")
        settings.change(mnemo, "llm.model", "small")
        yield endpoint
        endpoint.released.set()
        endpoint.shutdown()
