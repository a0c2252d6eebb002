"""The script that stands in for hooks in an agent that has none. The whole file is ours."""

import json
from pathlib import Path

from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.launch import Launch
from mnemo_tui.core.errors import RefusedError

_MARK = b"// Written by `mnemo install`"


def rendered(agent: Agent, launch: Launch, path: Path, present: bytes | None) -> bytes:
    """The script that is to replace what is `present` at the path."""
    if present is not None and not is_ours(present):
        raise RefusedError(f"{path} is someone else's script, so it was left as it is; rename it")
    text = Path(__file__).with_name(agent.hook_script or "").read_text(encoding="utf-8")
    for name, value in (("COMMAND", launch.hook(agent.name)), ("TOOLS", list(agent.tools))):
        text = text.replace(f"const {name} = [];", f"const {name} = {json.dumps(value)};", 1)
    return text.encode()


def is_ours(data: bytes) -> bool:
    return _MARK in data
