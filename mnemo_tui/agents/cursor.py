"""Cursor."""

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
    matcher_for,
)
from mnemo_tui.core.sessions.tool_call import ToolKind
from mnemo_tui.files.paths import from_address

if TYPE_CHECKING:
    from mnemo_tui.formats.fields import Fields


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    mcp_client_name = "cursor-vscode"

    project = Places(
        servers=(Path(".cursor/mcp.json"),),
        hooks=Path(".cursor/hooks.json"),
        skills=SHARED_SKILLS,
        unshared_skills=Path(".cursor/skills"),
    )
    other_instructions = (".cursorrules",)
    rules = ".cursor/rules/**/*.mdc"

    tools = MappingProxyType(
        {"Read": ToolKind.READ, "Write": ToolKind.EDIT, "Shell": ToolKind.SHELL}
    )
    hook_events = MappingProxyType(
        {
            "sessionStart": HookEvent(Moment.START, 10),
            "beforeSubmitPrompt": HookEvent(Moment.PROMPT, 10, takes_context=False),
            "postToolUse": HookEvent(Moment.AFTER_TOOL, 5, matcher_for(tools)),
            "postToolUseFailure": HookEvent(Moment.AFTER_TOOL, 5, "Shell"),
            "afterAgentResponse": HookEvent(Moment.TURN_END, 10),
            "sessionEnd": HookEvent(Moment.END, 10),
        }
    )
    hook_file_defaults = MappingProxyType({"version": 1})
    repeats_hooks = True
    runs_others_hooks = True

    @property
    def folder(self) -> Path:
        return Path.home() / ".cursor"

    @property
    def user(self) -> Places:
        return self.project.below(Path.home())

    @property
    def project_instructions(self) -> Tiers:
        return (("AGENTS.md", "CLAUDE.md"),)

    def rule_condition(self, settings: "Fields") -> str | None:
        if str(settings.get("alwaysApply")).strip().lower() == "true":
            return None
        if globs := settings.texts("globs"):
            return f"for {', '.join(globs)}"
        return "when its description fits" if settings.get("description") else "when you name it"

    def skill_folders(self, folders: list[Path]) -> list[Path]:
        names = (".agents", ".cursor", ".claude", ".codex")
        return [root / name / "skills" for root in (folders[0], Path.home()) for name in names]

    def hook_handler(self, event: HookEvent, command: Json, server: str | None) -> Json:
        return command

    def hook_entry(self, event: HookEvent, handler: Json) -> Json:
        return (
            handler
            | {"timeout": event.timeout}
            | ({"matcher": event.matcher} if event.matcher else {})
        )

    def hook_fields(self, fields: Json) -> Json | None:
        roots = fields.get("workspace_roots")
        cwd = fields.get("cwd") or (roots[0] if isinstance(roots, list) and roots else "")
        return fields | {
            "session_id": fields.get("session_id") or fields.get("conversation_id"),
            "last_assistant_message": fields.get("text"),
            "tool_response": fields.get("tool_output"),
            "error": fields.get("error_message"),
            "cwd": from_address(cwd) if isinstance(cwd, str) else "",
        }

    def hook_reply(self, event_name: str, context: str) -> Json:
        return {"additional_context": context}
