"""Codex."""

import json
from collections.abc import Iterator
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from mnemo_tui.agents.base import (
    SHARED_SKILLS,
    Agent,
    HookEvent,
    InstallNotes,
    Json,
    Moment,
    Places,
    Tiers,
    folder_from,
    matcher_for,
)
from mnemo_tui.core.sessions.tool_call import ToolKind

if TYPE_CHECKING:
    from mnemo_tui.agents.config import AgentConfig
    from mnemo_tui.formats.fields import Fields
    from mnemo_tui.formats.records import Entry, Prompt
    from mnemo_tui.formats.source import ImportSource

_OVERRIDE = "AGENTS.override.md"
# Every tool that is left is a function inside a script, which cannot run without its host.
_ACTIVE_FEATURES = ("hooks", "shell_tool", "code_mode_host", "apps", "plugins", "view_image")
_QUIET = ("web_search=disabled", "agents.enabled=false", "notify=[]")
_CALL = ("tool_name", "tool_input")


class Codex(Agent):
    name = "codex"
    title = "Codex"
    mcp_client_name = "codex-mcp-client"
    install_notes = InstallNotes(
        with_hooks="it skips new hooks until you approve them, so start `codex` and accept them",
        in_project="it reads a project's config only once you trust the project",
    )

    project = Places(
        servers=(Path(".codex/config.toml"),),
        hooks=Path(".codex/hooks.json"),
        skills=SHARED_SKILLS,
        unshared_skills=Path(".codex/skills"),
    )
    reads_below_start = False
    chooses_in_each_folder = True
    instruction_bytes = 32 * 1024
    overriding_instructions = (_OVERRIDE,)
    skill_file = "**/SKILL.md"
    required_skill_fields = ("description",)

    passed_variables_key = "env_vars"
    passed_variables = ("HOME", "PATH", "LANG", "TMPDIR", "SYSTEMROOT", "USERPROFILE", "TEMP")

    tools = MappingProxyType({"Bash": ToolKind.SHELL, "apply_patch": ToolKind.PATCH})
    # A hook fails if it passes on a field that the event lacks, as most lack `agent_id`.
    hook_events = MappingProxyType(
        {
            "SessionStart": HookEvent(Moment.START, 10),
            "SubagentStart": HookEvent(Moment.SUBAGENT, 10),
            "UserPromptSubmit": HookEvent(Moment.PROMPT, 10, server_fields=("prompt",)),
            "PreToolUse": HookEvent(Moment.BEFORE_TOOL, 5, matcher_for(tools), server_fields=_CALL),
            "PostToolUse": HookEvent(
                Moment.AFTER_TOOL, 5, matcher_for(tools), server_fields=(*_CALL, "tool_response")
            ),
            "Stop": HookEvent(Moment.TURN_END, 10, server_fields=("last_assistant_message",)),
            "SessionEnd": HookEvent(Moment.END, 3),
        }
    )
    repeats_hooks = True
    context_bytes = 9500

    is_language_model = True

    transcripts = ("sessions", "**/rollout-*.jsonl")

    @property
    def folder(self) -> Path:
        return folder_from("CODEX_HOME") or Path.home() / ".codex"

    @property
    def user(self) -> Places:
        return Places(
            servers=(self.folder / "config.toml",),
            hooks=self.folder / "hooks.json",
            skills=Path.home() / SHARED_SKILLS,
            unshared_skills=self.folder / "skills",
        )

    @property
    def user_instructions(self) -> tuple[Path, ...]:
        return (self.folder / _OVERRIDE, self.folder / "AGENTS.md")

    @property
    def project_instructions(self) -> Tiers:
        return ((_OVERRIDE,), ("AGENTS.md",))

    def overlooks_if_blank(self, path: Path) -> bool:
        return path in self.user_instructions

    def skill_folders(self, folders: list[Path]) -> list[Path]:
        levels = [*map(self.places, reversed(folders)), self.user]
        return [folder for each in levels for folder in (each.skills, each.unshared_skills)]

    def plugin_skill_folders(self) -> list[Path]:
        from mnemo_tui.agents.config import table_in

        found = [self.folder / "skills/.system"]
        for name, settings in table_in(self.folder / "config.toml", "plugins").items():
            if isinstance(settings, dict) and settings.get("enabled"):
                plugin, _, market = name.partition("@")
                found += sorted((self.folder / "plugins/cache" / market / plugin).glob("*/skills"))
        return found

    def server_table(self, config: "AgentConfig") -> tuple[str, ...]:
        return ("mcp_servers",)

    def workspaces(self, meta: Json) -> list[str]:
        match meta:
            case {"x-codex-turn-metadata": {"workspaces": dict(by_folder)}}:
                return list(by_folder)
        return []

    def thread(self, meta: Json) -> object:
        return meta.get("threadId")

    def headless_arguments(self, instruction_file: str) -> list[str]:
        from mnemo_tui.agents.config import AgentConfig

        # The user's config may name the model's provider, so it is kept and its servers are off.
        [path] = self.user.servers
        config = AgentConfig.read(path)
        servers = config.container(self.server_table(config), dict)
        off = ",".join(
            f"{json.dumps(name, ensure_ascii=False)}={{enabled=false}}" for name in servers
        )
        settings = (
            f"mcp_servers={{{off}}}",
            f"model_instructions_file={instruction_file}",
            *_QUIET,
        )
        return [
            *("exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only"),
            *(f"--disable={feature}" for feature in _ACTIVE_FEATURES),
            *(f"--config={setting}" for setting in settings),
        ]

    def is_transcript(self, source: "ImportSource") -> bool:
        kinds = ("session_meta", "response_item", "event_msg")
        return any(each.get("type") in kinds for each in source.sample)

    def read_transcript(self, source: "ImportSource") -> "Iterator[Entry]":
        from mnemo_tui.formats.transcripts import cwd_of, read_messages, typed_prompts

        about = source.fields({})

        def prompts(line: "Fields") -> "Iterator[Prompt]":
            nonlocal about
            payload = line.inner("payload")
            if line.get("type") == "session_meta":
                about = payload
            elif payload.get("role") == "user" or payload.get("type") == "user_message":
                session = about.text("id") or source.path.stem
                content = payload.get("content", "message")
                yield from typed_prompts(content, line, session, cwd_of(about))

        return read_messages(source, prompts)
