"""What the benchmarks share: a scratch home, a bare MCP client, and the server we compare with."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from mnemo_tui.files.paths import Paths
from mnemo_tui.services.context import Mnemo
from tests.support import clean_environment

MNEMO = str(Path(sys.executable).with_name("mnemo"))
CACHE = Path(os.environ.get("MNEMO_BENCH_CACHE") or Path(tempfile.gettempdir(), "mnemo-bench"))
"""Keeps server-memory and the generated stores between runs."""

_MODEL_CACHE = Paths.locate().model_cache


class Client:
    """Speaks MCP over pipes with no SDK, so that only the server's time is measured."""

    def __init__(
        self,
        command: Sequence[str],
        environment: dict[str, str],
        cwd: Path,
        name: str = "benchmark",
    ) -> None:
        started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            env=environment,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._requests = 0
        client = {"name": name, "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})
        self.tools = self.request("tools/list")["tools"]
        self.start_seconds = time.perf_counter() - started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.communicate()

    def request(self, method: str, **params: Any) -> Any:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        for message in map(json.loads, self.process.stdout or ()):
            if message.get("id") == self._requests and "method" not in message:
                if "error" in message:
                    raise RuntimeError(message["error"])
                return message["result"]
        raise ConnectionError(f"the server ended during {method}")

    def call(self, tool: str, **arguments: Any) -> Any:
        """The tool's JSON reply."""
        result = self.request("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(result["content"][0]["text"])
        return json.loads(result["content"][0]["text"])

    def megabytes(self) -> float:
        """The server's resident memory."""
        command = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.run(command, capture_output=True, check=True).stdout) / 1024

    def _send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self.process.stdin.flush()


@dataclass(frozen=True)
class Scratch:
    """An empty HOME with a store of its own, and the user's downloaded models."""

    home: Path

    @property
    def environment(self) -> dict[str, str]:
        return clean_environment(self.home) | {"HF_HUB_CACHE": str(_MODEL_CACHE)}

    @property
    def paths(self) -> Paths:
        data = self.home / "mnemo"
        return Paths(data, data / "config.toml", _MODEL_CACHE)

    def open(self) -> Mnemo:
        return Mnemo.open(self.paths, cwd=self.home)

    def run(self, *arguments: object, stdin: str = "", cwd: Path | None = None) -> str:
        """Run `mnemo` and return its standard output."""
        return subprocess.run(
            [MNEMO, *map(str, arguments)],
            input=stdin,
            env=self.environment,
            cwd=cwd or self.home,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            check=True,
        ).stdout

    def serve(self, *arguments: str) -> Client:
        return Client([MNEMO, "serve", *arguments], self.environment, self.home)

    def serve_server_memory(self, texts: Sequence[str] = (), to_an_entity: int = 1) -> Client:
        """Start server-memory on a graph that holds `texts`."""
        graph = self.home / f"memory-{to_an_entity}.jsonl"
        entities = (
            {
                "type": "entity",
                "name": f"e{n}",
                "entityType": "note",
                "observations": texts[n : n + to_an_entity],
            }
            for n in range(0, len(texts), to_an_entity)
        )
        lines = (json.dumps(each, ensure_ascii=False) for each in entities)
        graph.write_text("\n".join(lines), encoding="utf-8")
        environment = self.environment | {"MEMORY_FILE_PATH": str(graph)}
        return Client(server_memory_command(), environment, self.home)


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="mnemo-") as home:
        yield Scratch(Path(home))


def server_memory_command() -> list[str]:
    """Installs `@modelcontextprotocol/server-memory` into the cache on first use."""
    package = "@modelcontextprotocol/server-memory"
    script = CACHE / "npm" / "node_modules" / package / "dist" / "index.js"
    if not script.exists():
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", CACHE / "npm", package], check=True
        )
    return ["node", str(script)]


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_ms(samples: Sequence[float]) -> float:
    """The median of times given in seconds."""
    return round(1000 * statistics.median(samples), 1)
