"""Other tools' memory on this machine."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mnemo_tui.services.context import Mnemo

_SERVER_MEMORY = "node_modules/@modelcontextprotocol/server-memory/dist/memory.json*"
_NPM_FOLDERS = (".npm/_npx/*", "AppData/Local/npm-cache/_npx/*", ".nvm/versions/node/*/lib")


@dataclass(frozen=True)
class Found:
    path: Path
    format: str
    description: str


def discover(mnemo: Mnemo) -> list[Found]:
    """Looks only where each tool keeps its files by default, and opens none of them."""
    return list(_stores(Path.home()))


def _stores(home: Path) -> Iterator[Found]:
    if (facts := home / ".mnemo" / "facts.db").is_file():
        yield Found(facts, "npm-mnemo", "facts of the npm package mnemo")
    graphs = [path for each in _NPM_FOLDERS for path in home.glob(f"{each}/{_SERVER_MEMORY}")]
    for path in (*graphs, Path(os.environ.get("MEMORY_FILE_PATH", ""))):
        if path.is_file():
            yield Found(path, "server-memory", "the knowledge graph of server-memory")
