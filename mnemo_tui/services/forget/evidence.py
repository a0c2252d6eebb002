"""A copy of what was forgotten, kept for a while so that a mistake can be mended."""

import json
import os
from collections.abc import Collection, Sequence
from datetime import timedelta
from pathlib import Path

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.serialize import compact_json, plain
from mnemo_tui.files.atomic import write_private
from mnemo_tui.files.paths import make_private_folder
from mnemo_tui.services.context import Mnemo

LIFE = timedelta(days=30)

# The old identity is dead for good, on every machine, so importing must make a new memory.
_IDENTITY = ("id", "uuid", "revision", "successor", "derived_from")


def write(mnemo: Mnemo, memories: Sequence[Memory]) -> Path:
    """Write the memories to an evidence file, which `mnemo import` reads."""
    name = f"{mnemo.now():%Y%m%d-%H%M%S}-{memories[0].id}.jsonl"
    path = make_private_folder(mnemo.paths.evidence) / name
    views = (
        {key: value for key, value in plain(each).items() if key not in _IDENTITY}
        for each in memories
    )
    write_private(path, "".join(compact_json(view) + "\n" for view in views).encode())
    os.utime(path, (mnemo.now().timestamp(),) * 2)
    return path


def remove_texts(mnemo: Mnemo, texts: Collection[str], spared: Path | None) -> None:
    """Take these texts out of older evidence, unless the new evidence keeps them anyway."""
    unwanted = set(texts) - set(map(_text_of, spared.read_bytes().splitlines() if spared else ()))
    for path in set(_files(mnemo)) - {spared}:
        lines, made = path.read_bytes().splitlines(keepends=True), path.stat().st_mtime
        kept = [line for line in lines if _text_of(line) not in unwanted]
        if not kept:
            path.unlink()
        elif kept != lines:
            write_private(path, b"".join(kept))
            os.utime(path, (made, made))


def expire(mnemo: Mnemo) -> None:
    for path in _files(mnemo):
        if path.stat().st_mtime < (mnemo.now() - LIFE).timestamp():
            path.unlink(missing_ok=True)


def _files(mnemo: Mnemo) -> list[Path]:
    return list(mnemo.paths.evidence.glob("*.jsonl"))


def _text_of(line: bytes) -> str | None:
    try:
        return str(json.loads(line)["text"])
    except (ValueError, LookupError, TypeError):
        return None
