"""What differs between the revisions of the protocol."""

from mnemo_tui import __version__
from mnemo_tui.mcp.jsonrpc import INVALID_PARAMS, Json, RpcError, member, required_text

WITH_HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
WITH_BATCHES = "2025-03-26"
STATELESS = "2026-07-28"

SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId"
CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
_VERSION = "io.modelcontextprotocol/protocolVersion"
_CLIENT_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
_SERVER_INFO = "io.modelcontextprotocol/serverInfo"
_UNSUPPORTED_VERSION = -32022

_SERVER = {"name": "mnemo", "version": __version__}
_CAPABILITIES = {"tools": {}, "resources": {"subscribe": True}}
_ONLY_STATELESS = ("server/discover", "subscriptions/listen")
_ONLY_WITH_HANDSHAKE = ("initialize", "resources/subscribe", "resources/unsubscribe")
_CACHEABLE = (
    "server/discover",
    "tools/list",
    "resources/list",
    "resources/templates/list",
    "resources/read",
)


def handshake(params: Json, instructions: str) -> Json:
    """The answer to `initialize`. A revision that we do not know is countered with the newest."""
    requested = required_text(params, "protocolVersion")
    return {
        "protocolVersion": requested if requested in WITH_HANDSHAKE else WITH_HANDSHAKE[-1],
        "capabilities": _CAPABILITIES,
        "serverInfo": _SERVER,
        "instructions": instructions,
    }


def discovery(instructions: str) -> Json:
    return {
        "supportedVersions": [STATELESS],
        "capabilities": _CAPABILITIES,
        "instructions": instructions,
    }


def is_stateless(method: str, params: Json) -> bool:
    """Whether a request claims the revision in which each one carries its version."""
    claims_version = _VERSION in member(params, "_meta")
    return method in _ONLY_STATELESS or (claims_version and method != "initialize")


def has_method(method: str, *, stateless: bool) -> bool:
    return method not in (_ONLY_WITH_HANDSHAKE if stateless else _ONLY_STATELESS)


def check_envelope(params: Json) -> None:
    meta = member(params, "_meta")
    version = meta.get(_VERSION)
    if not isinstance(version, str) or _CLIENT_CAPABILITIES not in meta:
        raise RpcError(INVALID_PARAMS, f"_meta must hold {_VERSION} and {_CLIENT_CAPABILITIES}")
    if version != STATELESS:
        data = {"supported": [STATELESS], "requested": version}
        raise RpcError(_UNSUPPORTED_VERSION, "unsupported protocol version", data)


def stateless_result(method: str, result: Json) -> Json:
    """Add what the stateless revision requires. Any process may write, so nothing is cached."""
    caching = {"ttlMs": 0, "cacheScope": "private"} if method in _CACHEABLE else {}
    meta = member(result, "_meta") | {_SERVER_INFO: _SERVER}
    return result | caching | {"resultType": "complete", "_meta": meta}
