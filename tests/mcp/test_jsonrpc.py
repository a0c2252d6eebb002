import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp_types import JSONRPCRequest, jsonrpc_message_adapter

from mnemo_tui.mcp import jsonrpc, stdio
from mnemo_tui.mcp.jsonrpc import MAX_DEPTH, MAX_LINE_BYTES, Request, RpcError

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=6,
)
IDS = st.integers() | st.text(max_size=8)
NEAR_MESSAGES = st.fixed_dictionaries(
    {},
    optional={
        "jsonrpc": st.just("2.0") | VALUES,
        "id": IDS | VALUES,
        "method": st.just("ping") | VALUES,
        "params": VALUES,
    },
)


def parse(line):
    return jsonrpc.classify(jsonrpc.decode(line))


def error_of(line):
    with pytest.raises(RpcError) as caught:
        parse(line)
    return caught.value.code, caught.value.request_id


@given(IDS, st.text(), st.dictionaries(st.text(), VALUES, max_size=3), st.booleans())
def test_any_request_is_read_as_written(request_id, method, params, escaped):
    message = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
    line = json.dumps(message, ensure_ascii=escaped).encode()
    assert parse(line) == Request(request_id, method, params)


@given(st.binary(max_size=40), st.integers(0, 60), st.integers(0, 60))
def test_a_mangled_line_is_a_message_or_a_valid_error(junk, start, end):
    line = b'{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"a":[1]}}'
    try:
        parse(line[:start] + junk + line[end:])
    except RpcError as error:
        answer = jsonrpc.encode(jsonrpc.failure(error.request_id, error))
    else:
        return
    assert jsonrpc_message_adapter.validate_json(answer).error.code in (-32700, -32600, -32602)


@given(NEAR_MESSAGES)
def test_what_counts_as_a_request_agrees_with_the_sdk(message):
    def accepts(read, refusal):
        try:
            return isinstance(read(message), Request | JSONRPCRequest)
        except refusal:
            return False

    assert accepts(jsonrpc.classify, RpcError) == accepts(JSONRPCRequest.model_validate, ValueError)


@given(VALUES)
def test_a_message_is_one_ascii_line(value):
    line = jsonrpc.encode({"result": [value, "\u2028\ud800"]})
    assert line.isascii()
    assert len(line.splitlines()) == 1


@pytest.mark.parametrize("line", [b"{", b"hello", b'"\xff"', b'{"id":NaN}', b"9" * 5000])
def test_broken_json_is_a_parse_error(line):
    assert error_of(line) == (jsonrpc.PARSE_ERROR, None)


@pytest.mark.parametrize("depth", [MAX_DEPTH, 100_000])
def test_deep_nesting_is_refused_under_its_id(depth):
    line = b'{"jsonrpc":"2.0","id":4,"method":"ping","params":{"a":%s}}'
    assert error_of(line % (b"[" * depth + b"]" * depth)) == (jsonrpc.INVALID_REQUEST, 4)
    assert parse(line % (b"[" * (MAX_DEPTH - 2) + b"]" * (MAX_DEPTH - 2))).id == 4


@pytest.mark.parametrize(
    ("shape", "request_id"),
    [
        (b'{"jsonrpc": "2.0", "id": "a-1", "method": "ping", "params": {"text": "%s"}}', "a-1"),
        (b'{"method":"ping","params":{"id":1,"text":"%s"},"jsonrpc":"2.0","id":9}', 9),
        (b'{"method":"ping","params":{"id":1,"text":"%s","id":2}}', None),
    ],
)
def test_an_oversized_line_is_refused_and_the_next_is_read(shape, request_id):
    stream = io.BytesIO(shape % (b"x" * (MAX_LINE_BYTES + 100_000)) + b"\r\n\n \n{}")
    oversized, following = stdio.lines(stream)
    assert error_of(oversized) == (jsonrpc.INVALID_REQUEST, request_id)
    assert following == b"{}"


def test_a_byte_order_mark_is_ignored():
    assert parse(b'\xef\xbb\xbf{"jsonrpc":"2.0","id":1,"method":"ping"}').method == "ping"
