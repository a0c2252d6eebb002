"""A tool's reply, within a size that every client passes on whole."""

import json
from bisect import bisect_right
from typing import Any, NamedTuple

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.serialize import compact_json

MAX_CHARACTERS = 30_000
MAX_HITS = 300
"""About all that a reply can hold, so ranking any further would be wasted."""

_NOTICE = {
    "truncated": True,
    "note": f"This reply was cut to {MAX_CHARACTERS:,} characters; ask for less to see the rest.",
}
# The least room in which a value is still worth showing in part.
_USEFUL_ROOM = 200


class Reply(NamedTuple):
    text: str
    structured: dict[str, Any] | None = None


def capped(limit: int) -> int:
    if limit < 1:
        raise InvalidError(f"limit is {limit}; it must be at least 1")
    return min(limit, MAX_HITS)


def fitted(outcome: object) -> str:
    """Compact JSON. Past the limit it is still JSON, with the ends of its longest parts gone."""
    whole = compact_json(outcome)
    if len(whole) <= MAX_CHARACTERS:
        return whole
    kept = _shrunk(json.loads(whole), MAX_CHARACTERS - _size(_NOTICE) - 1)
    return compact_json(kept | _NOTICE if isinstance(kept, dict) else [*kept, _NOTICE])


def _shrunk(value: Any, room: int) -> Any:
    if _size(value) <= room:
        return value
    if isinstance(value, dict):
        return _shrunk_object(value, room)
    if isinstance(value, list):
        return _leading(value, room) or [_shrunk(value[0], room - len("[]"))]
    lengths = range(min(len(value), room))
    length = bisect_right(lengths, room, key=lambda end: _size(value[:end] + "…")) - 1
    return value[:length] + "…"


def _shrunk_object(members: dict[str, Any], room: int) -> dict[str, Any]:
    """Shrink an object to fit the room.

    Small members stay whole, and the large ones share what is left.
    """
    room_for_values = room - _size(dict.fromkeys(members, 0))
    if room_for_values < _USEFUL_ROOM * len(members):
        return dict(_leading(list(members.items()), room))
    kept = dict(members)
    by_size = sorted(members, key=lambda name: _size(members[name]))
    for done, name in enumerate(by_size):
        kept[name] = _shrunk(members[name], room_for_values // (len(members) - done))
        room_for_values -= _size(kept[name])
    return kept


def _leading(items: list[Any], room: int) -> list[Any]:
    used = len("[]")
    for count, item in enumerate(items):
        used += _size(item) + len(",")
        if used > room:
            return items[:count]
    return items


def _size(value: Any) -> int:
    """Measure a value that is plain JSON already, which saves walking it."""
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
