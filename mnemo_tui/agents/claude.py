"""Claude Code."""

import re
from collections.abc import Iterator
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from mnemo_tui.agents.base import (
    Agent,
    HookEvent,
    InstallNotes,
    Json,
    Moment,
    NotesIndex,
    Places,
    Tiers,
    folder_from,
    matcher_for,
)
from mnemo_tui.core.sessions.tool_call import ToolKind

if TYPE_CHECKING:
    from mnemo_tui.agents.at_imports import Import
    from mnemo_tui.agents.shells import Shell
    from mnemo_tui.formats.fields import Fields
    from mnemo_tui.formats.records import Entry, Prompt
    from mnemo_tui.formats.source import ImportSource

_CALL = ("agent_id", "tool_name", "tool_input")


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    mcp_client_name = "claude-code"
    project_variable = "CLAUDE_PROJECT_DIR"
    session_variable = "CLAUDE_CODE_SESSION_ID"
    install_notes = InstallNotes(in_project="approve the project's mnemo server when it asks")

    project = Places(
        servers=(Path(".mcp.json"),),
        hooks=Path(".claude/settings.json"),
        skills=Path(".claude/skills"),
        unshared_skills=Path(".claude/skills"),
    )
    reads_above_project = True
    import_hops = 4
    asks_before_outside_imports = True
    rules = ".claude/rules/**/*.md"
    manual_skill_field = "disable-model-invocation"
    has_one_skill_of_a_name = True
    unshared_instructions = ("CLAUDE.local.md",)
    shares_block_file = True

    # Without alwaysLoad the model sees the tools' names only.
    server_defaults = MappingProxyType({"type": "stdio", "alwaysLoad": True})

    tools = MappingProxyType(
        {"Read": ToolKind.READ}
        | dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), ToolKind.EDIT)
        | dict.fromkeys(("Bash", "PowerShell"), ToolKind.SHELL)
    )
    # The server is not yet connected at the start, and may be gone at the end.
    hook_events = MappingProxyType(
        {
            "SessionStart": HookEvent(Moment.START, 10),
            "SubagentStart": HookEvent(Moment.SUBAGENT, 10),
            "UserPromptSubmit": HookEvent(Moment.PROMPT, 10, server_fields=("prompt", "agent_id")),
            "PreToolUse": HookEvent(Moment.BEFORE_TOOL, 5, matcher_for(tools), server_fields=_CALL),
            "PostToolUse": HookEvent(
                Moment.AFTER_TOOL,
                5,
                matcher_for(tools, ToolKind.EDIT, ToolKind.SHELL),
                server_fields=(*_CALL, "tool_response"),
            ),
            "PostToolUseFailure": HookEvent(
                Moment.AFTER_TOOL,
                5,
                matcher_for(tools, ToolKind.SHELL),
                server_fields=(*_CALL, "error"),
            ),
            "Stop": HookEvent(Moment.TURN_END, 10, server_fields=("last_assistant_message",)),
            "PostCompact": HookEvent(Moment.SUMMARY, 10),
            "SessionEnd": HookEvent(Moment.END, 10),
        }
    )
    hooks_off_setting = "disableAllHooks"

    is_language_model = True

    transcripts = ("projects", "*/*.jsonl")
    auto_memory = "projects/*/memory/*.md"

    @property
    def folder(self) -> Path:
        return _moved() or Path.home() / ".claude"

    @property
    def user(self) -> Places:
        return Places(
            servers=((_moved() or Path.home()) / ".claude.json",),
            hooks=self.folder / "settings.json",
            skills=self.folder / "skills",
            unshared_skills=self.folder / "skills",
        )

    @property
    def user_instructions(self) -> tuple[Path, ...]:
        return (self.folder / "CLAUDE.md",)

    @property
    def project_instructions(self) -> Tiers:
        own = ("CLAUDE.md", ".claude/CLAUDE.md", *self.unshared_instructions)
        return (own, ("AGENTS.md", ".claude/AGENTS.md"))

    def overlooks_if_blank(self, path: Path) -> bool:
        return True

    def follows_import(self, found: "Import", origin: Path) -> bool:
        # It takes Chinese punctuation after the path for a part of it.
        after = found.word.partition(found.spelling)[2]
        return found.spelling[0].isascii() and after.isascii()

    @property
    def user_rules(self) -> list[Path]:
        return sorted(self.folder.glob("rules/**/*.md"))

    def rule_condition(self, settings: "Fields") -> str | None:
        globs = settings.texts("paths")
        return f"for {', '.join(globs)}" if globs and set(globs) != {"**"} else None

    def skill_folders(self, folders: list[Path]) -> list[Path]:
        return [self.user.skills, *(each / self.project.skills for each in reversed(folders))]

    def plugin_skill_folders(self) -> list[Path]:
        from mnemo_tui.agents.config import table_in

        enabled = table_in(self.folder / "settings.json", "enabledPlugins")
        installed = table_in(self.folder / "plugins/installed_plugins.json", "plugins")
        found = []
        for name, copies in installed.items():
            match copies:
                case [{"installPath": str(folder)}, *_] if enabled.get(name):
                    found.append(Path(folder, "skills"))
        return found

    def auto_memory_index(self, project: Path) -> NotesIndex:
        slug = re.sub("[^A-Za-z0-9]", "-", str(project))
        return NotesIndex(self.folder / "projects" / slug / "memory/MEMORY.md", 200, 25_000)

    def hook_command(self, words: list[str], shell: "Shell") -> Json:
        # On Windows it picks Git Bash or PowerShell, and with `args` it needs neither. Elsewhere a
        # line is safer, since older versions and Cursor, which borrows these hooks, know no `args`.
        if shell is shell.POSIX:
            return super().hook_command(words, shell)
        return {"command": words[0], "args": words[1:]}

    def hook_fields(self, fields: Json) -> Json | None:
        # A compaction's summary comes in tags, after the model's own analysis.
        if isinstance(raw := fields.get("compact_summary"), str):
            summary = raw.rpartition("<summary>")[2].partition("</summary>")[0]
            return fields | {"compact_summary": summary}
        return fields

    def headless_arguments(self, instruction_file: str) -> list[str]:
        # `--bare` would be leaner, but ignores a subscription's login.
        alone = ["--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--tools", ""]
        return ["-p", *alone, "--system-prompt-file", instruction_file]

    def is_transcript(self, source: "ImportSource") -> bool:
        return any(
            each.inner("message").get("role")
            or (each.get("sessionId") and each.get("type") and not each.get("text", "content"))
            for each in source.sample
        )

    def read_transcript(self, source: "ImportSource") -> "Iterator[Entry]":
        from mnemo_tui.formats.transcripts import cwd_of, read_messages, typed_prompts

        def prompts(line: "Fields") -> "Iterator[Prompt]":
            generated = any(map(line.get, ("isSidechain", "isMeta", "isCompactSummary")))
            if line.get("type") == "user" and not generated:
                session = line.text("sessionId") or source.path.stem
                content = line.inner("message").get("content")
                yield from typed_prompts(content, line, session, cwd_of(line))

        return read_messages(source, prompts)


def _moved() -> Path | None:
    return folder_from("CLAUDE_CONFIG_DIR")
