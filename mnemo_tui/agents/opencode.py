"""opencode."""

from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from mnemo_tui.agents.base import (
    SHARED_SKILLS,
    Agent,
    HookEvent,
    Json,
    Moment,
    Places,
    Tiers,
    folder_from,
)
from mnemo_tui.core.sessions.tool_call import ToolKind

if TYPE_CHECKING:
    from mnemo_tui.agents.config import AgentConfig


def _places(config: Path, own: Path, root: Path) -> Places:
    return Places(
        servers=(config / "opencode.json", config / "opencode.jsonc"),
        hooks=own / "plugins/mnemo.js",
        skills=root / SHARED_SKILLS,
        unshared_skills=own / "skills",
    )


class Opencode(Agent):
    name = "opencode"
    title = "opencode"

    project = _places(Path(), Path(".opencode"), Path())
    reads_innermost_first = True
    shares_block_file = True
    skill_file = "**/SKILL.md"
    required_skill_fields = ("name", "description")
    has_one_skill_of_a_name = True

    server_defaults = MappingProxyType({"type": "local"})

    tools = MappingProxyType(
        {"read": ToolKind.READ, "bash": ToolKind.SHELL, "apply_patch": ToolKind.PATCH}
        | dict.fromkeys(("edit", "write"), ToolKind.EDIT)
    )
    hook_script = "opencode.js"
    # The script sends these, and keeps their time itself.
    hook_events = MappingProxyType(
        {
            "session.start": HookEvent(Moment.START, 0),
            "subagent.start": HookEvent(Moment.SUBAGENT, 0),
            "chat.message": HookEvent(Moment.PROMPT, 0),
            "tool.execute.after": HookEvent(Moment.AFTER_TOOL, 0),
            "session.idle": HookEvent(Moment.TURN_END, 0),
            "session.compacted": HookEvent(Moment.SUMMARY, 0),
            "session.end": HookEvent(Moment.END, 0),
        }
    )
    repeats_hooks = True

    @property
    def folder(self) -> Path:
        return (folder_from("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"

    @property
    def user(self) -> Places:
        return _places(self.folder, self.folder, Path.home())

    @property
    def user_instructions(self) -> tuple[Path, ...]:
        return (self.folder / "AGENTS.md", Path.home() / ".claude" / "CLAUDE.md")

    @property
    def project_instructions(self) -> Tiers:
        return (("AGENTS.md",), ("CLAUDE.md",))

    def skill_folders(self, folders: list[Path]) -> list[Path]:
        shared = (".agents/skills", ".claude/skills")
        own = [each / name for each in reversed(folders) for name in (".opencode/skills", *shared)]
        return [*own, self.folder / "skills", *(Path.home() / name for name in shared)]

    def server_table(self, config: "AgentConfig") -> tuple[str, ...]:
        # Version 2 keeps its servers one level further down.
        is_nested = config.get(("mcp", "servers")) is not None
        return ("mcp", "servers") if is_nested else ("mcp",)

    def server_entry(self, words: list[str], environment: dict[str, str]) -> Json:
        return {"command": words, "environment": environment}

    def hook_reply(self, event_name: str, context: str) -> Json:
        return {"context": context}
