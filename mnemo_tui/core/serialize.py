"""The JSON form of our values, shared by `--json`, the tools and the native format."""

import json
from dataclasses import fields, is_dataclass
from datetime import datetime
from pathlib import PurePath
from typing import Any

from mnemo_tui.core.model.memory import Emotion, Memory
from mnemo_tui.core.times import stamp

_LEADING_FIELDS = ("id", "text", "category", "scope")


def plain(value: Any) -> Any:
    """Turn dataclasses, times and paths into what JSON can hold, at any depth."""
    if is_dataclass(value) and not isinstance(value, type):
        view = {each.name: plain(getattr(value, each.name)) for each in fields(value)}
        if isinstance(value, Emotion):
            view["salience"] = round(value.salience, 4)
        if isinstance(value, Memory):
            view = {name: view[name] for name in _LEADING_FIELDS} | view
        return view
    if isinstance(value, datetime):
        return stamp(value)
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def compact_json(value: Any) -> str:
    return json.dumps(plain(value), ensure_ascii=False, separators=(",", ":"))
