"""JSON-RPC 2.0 messages, one to a line."""

import json
import re
from dataclasses import dataclass
from typing import Any, NoReturn

Json = dict[str, Any]
RequestId = int | str

MAX_LINE_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 100

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

EDGE_BYTES = 256
_ID = rb'"id"\s*:\s*(0|-?[1-9]\d{0,18}|"[\w.:-]{0,100}")\s*'
_SHORT_MEMBER = rb'"\w+"\s*:\s*"[\w./]*"\s*'
_ID_AT_START = re.compile(rb"\s*\{\s*(?:" + _SHORT_MEMBER + rb",\s*)*" + _ID + rb",")
_ID_AT_END = re.compile(rb",\s*" + _ID + rb"(?:,\s*" + _SHORT_MEMBER + rb")*\}\s*$")


class RpcError(Exception):
    """A failure of the protocol, as opposed to a tool's refusal."""

    def __init__(
        self, code: int, message: str, data: Any = None, request_id: RequestId | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.data = data
        self.request_id = request_id


@dataclass(frozen=True)
class Request:
    id: RequestId
    method: str
    params: Json


@dataclass(frozen=True)
class Notification:
    method: str
    params: Json


@dataclass(frozen=True)
class Response:
    """The client's answer to a request of ours. An error has an empty result."""

    id: object
    result: Json


def decode(line: bytes) -> Any:
    """The JSON value on a line. Of an oversized line only the two edges need be given whole."""
    if len(line) > MAX_LINE_BYTES:
        _refuse(line, f"the request is over {MAX_LINE_BYTES >> 20} MiB; split it")
    try:
        value = json.loads(line.decode("utf-8-sig"), parse_constant=_no_constants)
    except RecursionError:
        too_deep = True
    except ValueError as error:
        raise RpcError(PARSE_ERROR, f"the line is not JSON in UTF-8: {error}") from None
    else:
        too_deep = _is_too_deep(value)
    if too_deep:
        _refuse(line, f"the request is nested more than {MAX_DEPTH} levels deep")
    return value


def classify(value: Any) -> Request | Notification | Response:
    if not isinstance(value, dict):
        raise RpcError(INVALID_REQUEST, "a message must be a JSON object")
    if "method" not in value and ("result" in value or "error" in value):
        return Response(value.get("id"), member(value, "result"))
    request_id = value["id"] if is_id(value.get("id")) else None
    if value.get("jsonrpc") != "2.0" or not isinstance(value.get("method"), str):
        problem = 'a request needs "jsonrpc": "2.0" and the name of a method'
        raise RpcError(INVALID_REQUEST, problem, request_id=request_id)
    if "id" not in value:
        return Notification(value["method"], member(value, "params"))
    if request_id is None:
        raise RpcError(INVALID_REQUEST, "a request's id must be a string or a whole number")
    if not isinstance(value.get("params"), dict | None):
        raise RpcError(INVALID_PARAMS, "params must be an object", request_id=request_id)
    return Request(request_id, value["method"], member(value, "params"))


def is_id(value: object) -> bool:
    return type(value) in (int, str)


def member(container: Json, name: str) -> Json:
    """An optional object within another. Anything else counts as empty."""
    value = container.get(name)
    return value if isinstance(value, dict) else {}


def required_text(params: Json, name: str) -> str:
    value = params.get(name)
    if not isinstance(value, str):
        raise RpcError(INVALID_PARAMS, f"{name} is required, and must be a string")
    return value


def request(request_id: RequestId, method: str) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "method": method}


def notification(method: str, params: Json) -> Json:
    return {"jsonrpc": "2.0", "method": method, "params": params}


def success(request_id: RequestId, result: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def failure(request_id: RequestId | None, error: RpcError) -> Json:
    details = {"code": error.code, "message": str(error)}
    data = {} if error.data is None else {"data": error.data}
    return {"jsonrpc": "2.0", "id": request_id, "error": details | data}


def encode(message: Json | list[Json]) -> bytes:
    """Encode a message as one line of JSON.

    It is all ASCII, so that no character can be taken for a line break or fail to encode.
    """
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def _refuse(line: bytes, problem: str) -> NoReturn:
    """Refuse a line, under its request's id if that can be found.

    Clients write the id first or last. Finding it spares them waiting for their timeout.
    """
    found = _ID_AT_START.match(line[:EDGE_BYTES]) or _ID_AT_END.search(line[-EDGE_BYTES:])
    raise RpcError(INVALID_REQUEST, problem, request_id=json.loads(found[1]) if found else None)


def _no_constants(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [each for each in level if isinstance(each, dict | list)]
        if not containers:
            return False
        level = [
            item for each in containers for item in (each.values() if type(each) is dict else each)
        ]
    return True
