"""Which agent is calling, and from which folder."""

import os
import re
import threading
from collections.abc import Iterable
from pathlib import Path

from mnemo_tui.agents.catalog import AGENTS, NAMES
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.files.paths import from_address
from mnemo_tui.mcp import jsonrpc, protocol_versions
from mnemo_tui.mcp.exchange import Send
from mnemo_tui.mcp.jsonrpc import Json, Response, member
from mnemo_tui.services.context import Mnemo

_MAX_NAME = 60
_ROOTS_REQUEST = "roots"
_ROOTS_TIMEOUT_SECONDS = 1.0


class Client:
    """What the other end has told us about itself."""

    def __init__(self, mnemo: Mnemo, send: Send) -> None:
        self._launched = mnemo.awaited()
        self._send = send
        self._own_session = os.urandom(8).hex()
        """Stands in for the id of a client that tells its server none."""
        self._session = _inherited(each.session_variable for each in AGENTS) or self._own_session
        self._info: Json = {}
        self._has_roots = False
        self._root_uris: list[str] = []
        self._roots_known = threading.Event()
        self._roots_known.set()

    def introduce(self, handshake: Json) -> None:
        self._info = member(handshake, "clientInfo")
        self._has_roots = "roots" in member(handshake, "capabilities")

    def ask_for_roots(self) -> None:
        if self._has_roots:
            self._roots_known.clear()
            self._send(jsonrpc.request(_ROOTS_REQUEST, "roots/list"))

    def hear(self, response: Response) -> None:
        if response.id != _ROOTS_REQUEST:
            return
        roots = response.result.get("roots")
        listed = roots if isinstance(roots, list) else []
        self._root_uris = [str(each.get("uri")) for each in listed if isinstance(each, dict)]
        self._roots_known.set()

    def agent(self, meta: Json) -> str | None:
        """The name of the request's sender, if it is an agent that we know."""
        return name if (name := self._actor(meta).name) in NAMES else None

    def store(self, meta: Json) -> Mnemo:
        """The store as the sender of a request with this `_meta` may see it."""
        handle = self._handle(self._actor(meta), self._folder(meta), self._session)
        if self._session != self._own_session:
            return handle
        from mnemo_tui.services.sessions import notes

        try:
            session = notes.running_here(handle) or self._session
        except (MnemoError, OSError):
            return handle  # The tool will meet the same fault, and explain it.
        return self._handle(handle.actor, handle.cwd, session)

    def store_for_hook(self, meta: Json, folder: Path, session: str | None) -> Mnemo:
        """A hook names the client's session, which the tool calls that follow belong to."""
        self._session = session or self._session
        return self._handle(self._actor(meta), folder, session)

    def _handle(self, actor: Actor, folder: Path, session: str | None) -> Mnemo:
        """Make a handle for one request, since a handle remembers what git told it."""
        return self._launched.acting_as(actor, session).at(folder)

    def _actor(self, meta: Json) -> Actor:
        info = member(meta, protocol_versions.CLIENT_INFO) or self._info
        name = "-".join(re.findall(r"[\w.]+", str(info.get("name") or "")[:_MAX_NAME]))
        known = (agent.name for agent in AGENTS if agent.mcp_client_name == name)
        return Actor("agent", next(known, name))

    def _folder(self, meta: Json) -> Path:
        """The launch folder, unless the client says that it works somewhere else."""
        self._roots_known.wait(_ROOTS_TIMEOUT_SECONDS)
        self._roots_known.set()
        launch = self._launched.cwd
        workspaces = (folder for agent in AGENTS for folder in agent.workspaces(meta))
        told = _existing([*workspaces, *map(_path_of, self._root_uris)])
        # Any descendant of an agent inherits its variable, so it is only a last resort.
        if not told and self._launched.checkout is None:
            told = _existing([_inherited(each.project_variable for each in AGENTS)])
        return told[0] if told and not any(map(launch.is_relative_to, told)) else launch


def _inherited(variables: Iterable[str | None]) -> str:
    """The value of the first of these variables that is set."""
    return next(filter(None, map(os.getenv, filter(None, variables))), "")


def _existing(paths: Iterable[str]) -> list[Path]:
    # Path.is_dir would raise on a name that is too long.
    return [Path(each).resolve() for each in paths if os.path.isdir(each)]  # noqa: PTH112


def _path_of(uri: str) -> str:
    from urllib.parse import unquote

    local = re.match(r"file://(?:localhost)?(/.*)", uri)
    return from_address(unquote(local[1])) if local else ""
