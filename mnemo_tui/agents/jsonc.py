"""Editing JSON in place, so that comments, trailing commas and layout stay as they are."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Keys = Sequence[str | int]

_GAP = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_CLOSERS = {"{": "}", "[": "]"}
_DECODER = json.JSONDecoder()


@dataclass
class _Node:
    value: Any
    start: int
    end: int
    member_start: int = 0
    """Where its key begins, or in an array the value itself."""
    comma: int | None = None
    """Where the comma after it stands."""
    children: dict[str | int, "_Node"] = field(default_factory=dict)


def parse(text: str) -> Any:
    """Parse JSON that may hold comments, or raise `json.JSONDecodeError`."""
    try:
        # Claude Code's file can run to megabytes, and is plain JSON.
        return json.loads(text)
    except json.JSONDecodeError:
        return _tree(text).value


def put(text: str, keys: Keys, value: Any) -> str:
    """Set a value, creating the objects above it. An index just past an array's end appends."""
    node, newline = _tree(text), "\r\n" if "\r\n" in text else "\n"
    unit = _indent_unit(text, node)
    for depth, key in enumerate(keys):
        if key not in node.children:
            for inner in reversed(keys[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            return _append(text, node, key, value, unit, newline)
        node = node.children[key]
    spelled = _spell(value, unit, newline + _indent_at(text, node.member_start))
    return text[: node.start] + spelled + text[node.end :]


def remove(text: str, keys: Keys) -> str:
    parent = _tree(text)
    for key in keys[:-1]:
        parent = parent.children[key]
    node, siblings = parent.children[keys[-1]], list(parent.children.values())
    comma = siblings[-2].comma if node.comma is None and len(siblings) > 1 else node.comma
    start = len(text[: node.member_start].rstrip())
    following = text[node.end : parent.end].lstrip(" \t,")
    if "\n" in text[start : node.member_start] and not following.startswith(("\r", "\n")):
        # That line break may end a comment, which would swallow what follows.
        start = node.member_start
    cuts = [(start, node.end), *([] if comma is None else [(comma, comma + 1)])]
    inside, position = "", parent.start + 1
    for begin, end in sorted(cuts):
        inside, position = inside + text[position:begin], end
    inside += text[position : parent.end - 1]
    return text[: parent.start + 1] + (inside if inside.strip() else "") + text[parent.end - 1 :]


def _append(text: str, parent: _Node, key: str | int, value: Any, unit: str, newline: str) -> str:
    last = next(reversed(parent.children.values()), None)
    closer = parent.end - 1
    end = len(text[:closer].rstrip())
    name = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""
    comma = "," if last and last.comma is not None else ""
    if not unit or (last and "\n" not in text[parent.start : closer]):
        member = f"{' ' if last else ''}{name}{_spell(value, '', '')}{comma}"
        # After the last value, and so before any comment.
        end = (
            parent.start + 1 if last is None else last.end if last.comma is None else last.comma + 1
        )
        tail = text[end:]
    else:
        outer = _indent_at(text, parent.start)
        on_own_line = last and "\n" in text[parent.start : last.member_start]
        indent = _indent_at(text, last.member_start) if last and on_own_line else outer + unit
        member = f"{newline}{indent}{name}{_spell(value, unit, newline + indent)}{comma}"
        tail = text[end:] if last or "\n" in text[end:closer] else newline + outer + text[closer:]
    if last and last.comma is None:
        return f"{text[: last.end]},{text[last.end : end]}{member}{tail}"
    return text[:end] + member + tail


def _spell(value: Any, unit: str, line_start: str) -> str:
    return json.dumps(value, ensure_ascii=False, indent=unit or None).replace("\n", line_start)


def _indent_unit(text: str, root: _Node) -> str:
    """Find one level of the document's indent, which is empty if it is written on one line."""
    first = next(iter(root.children.values()), None)
    if first and "\n" not in text[root.start : root.end]:
        return ""
    return (_indent_at(text, first.member_start) if first else "") or "  "


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _tree(text: str) -> _Node:
    root = _value(text, _skip(text, 0))
    if (end := _skip(text, root.end)) < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return root


def _value(text: str, start: int) -> _Node:
    closer = _CLOSERS.get(text[start : start + 1])
    if closer is None:
        value, end = _DECODER.raw_decode(text, start)
        return _Node(value, start, end)
    children: dict[str | int, _Node] = {}
    position = _skip(text, start + 1)
    while not text.startswith(closer, position):
        key, begin = _key(text, position) if closer == "}" else (len(children), position)
        if key in children:
            raise json.JSONDecodeError(f"The key {key!r} is repeated", text, position)
        child = children[key] = _value(text, begin)
        child.member_start, position = position, _skip(text, child.end)
        if text.startswith(",", position):
            child.comma, position = position, _skip(text, position + 1)
        elif not text.startswith(closer, position):
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, position)
    values = {key: child.value for key, child in children.items()}
    value = values if closer == "}" else list(values.values())
    return _Node(value, start, position + 1, children=children)


def _key(text: str, start: int) -> tuple[str, int]:
    """The key, and where its value begins."""
    if not text.startswith('"', start):
        raise json.JSONDecodeError("Expecting a key in double quotes", text, start)
    key, end = _DECODER.raw_decode(text, start)
    colon = _skip(text, end)
    if not text.startswith(":", colon):
        raise json.JSONDecodeError("Expecting ':'", text, colon)
    return key, _skip(text, colon + 1)


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
