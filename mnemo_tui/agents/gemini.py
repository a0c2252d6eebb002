"""Gemini CLI."""

import re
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
from mnemo_tui.core.text import at_signs
from mnemo_tui.files.text import read_text

if TYPE_CHECKING:
    from mnemo_tui.agents.at_imports import Import
    from mnemo_tui.agents.shells import Shell
    from mnemo_tui.formats.fields import Fields
    from mnemo_tui.formats.records import Entry, Prompt
    from mnemo_tui.formats.source import ImportSource

_SETTINGS = Path(".gemini/settings.json")
_TIMEOUT_MS = 10_000


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    mcp_client_name = "gemini-cli-mcp-client"
    project_variable = "GEMINI_PROJECT_DIR"
    install_notes = InstallNotes(
        always="it runs the server in trusted folders only, and asks before each tool"
    )

    project = Places(
        servers=(_SETTINGS,),
        hooks=_SETTINGS,
        skills=SHARED_SKILLS,
        unshared_skills=Path(".gemini/skills"),
    )
    loads_all_user_instructions = True
    import_hops = 5
    imports_in_comments = True
    required_skill_fields = ("name", "description")
    has_one_skill_of_a_name = True
    prefers_own_skills = True

    tools = MappingProxyType(
        {"read_file": ToolKind.READ, "run_shell_command": ToolKind.SHELL}
        | dict.fromkeys(("write_file", "replace"), ToolKind.EDIT)
    )
    hook_events = MappingProxyType(
        {
            "SessionStart": HookEvent(Moment.START, _TIMEOUT_MS),
            "BeforeAgent": HookEvent(Moment.PROMPT, _TIMEOUT_MS),
            "AfterTool": HookEvent(Moment.AFTER_TOOL, _TIMEOUT_MS, f"^({matcher_for(tools)})$"),
            "AfterAgent": HookEvent(Moment.TURN_END, _TIMEOUT_MS),
            "PreCompress": HookEvent(Moment.COMPACTION, _TIMEOUT_MS, matcher="manual"),
            "SessionEnd": HookEvent(Moment.END, _TIMEOUT_MS),
        }
    )

    transcripts = ("tmp", "*/chats/session-*")

    @property
    def folder(self) -> Path:
        return (folder_from("GEMINI_CLI_HOME") or Path.home()) / ".gemini"

    @property
    def user(self) -> Places:
        return self.project.below(self.folder.parent)

    @property
    def user_instructions(self) -> tuple[Path, ...]:
        return tuple(self.folder / name for name in self.project_instructions[0])

    @property
    def project_instructions(self) -> Tiers:
        return self.project_instructions_at(self.folder.parent)

    def project_instructions_at(self, start: Path) -> Tiers:
        users = self.folder.parent / _SETTINGS
        chosen = _chosen_file_names(start / _SETTINGS) or _chosen_file_names(users)
        return (tuple(dict.fromkeys((*chosen, "GEMINI.md"))),)

    def follows_import(self, found: "Import", origin: Path) -> bool:
        from mnemo_tui.files.git.checkout import find_checkout

        # It takes the whole word for the path, knows no `~`, and never leaves the repository.
        checkout = find_checkout(origin.parent)
        root = checkout.root if checkout else origin.parent
        is_plain = found.word == f"@{found.spelling}" and re.match("[./A-Za-z]", found.spelling)
        return bool(is_plain) and found.target.resolve().is_relative_to(root.resolve())

    def skill_folders(self, folders: list[Path]) -> list[Path]:
        levels = (self.places(folders[-1]), self.user)
        return [folder for each in levels for folder in (each.skills, each.unshared_skills)]

    def plugin_skill_folders(self) -> list[Path]:
        return sorted(self.folder.glob("extensions/*/skills"))

    def hook_command(self, words: list[str], shell: "Shell") -> Json:
        # Any exit code above 1 blocks the prompt, so a mnemo that was removed would block them all.
        return {"command": shell.failing_mildly(shell.line(words))}

    def hook_fields(self, fields: Json) -> Json | None:
        # It sends an automatic PreCompress on every turn, whether it compresses or not.
        is_idle = fields["hook_event_name"] == "PreCompress" and fields.get("trigger") != "manual"
        return (
            None if is_idle else fields | {"last_assistant_message": fields.get("prompt_response")}
        )

    def hook_reply(self, event_name: str, context: str) -> Json:
        # It reads hook text as a prompt, where even `pnpm@9` loads a file with a 9 in its name.
        return super().hook_reply(event_name, at_signs.all_escaped(context))

    def is_transcript(self, source: "ImportSource") -> bool:
        header = _header(source)
        is_session = header.get("sessionId") and header.get("projectHash", "startTime", "messages")
        return bool(is_session) or any(each.get("type") == "gemini" for each in source.sample)

    def read_transcript(self, source: "ImportSource") -> "Iterator[Entry]":
        from mnemo_tui.formats.records import numbered, read_each
        from mnemo_tui.formats.transcripts import read_messages, typed_prompts

        header, marker = _header(source), source.path.parent.parent / ".project_root"
        folder = Path(read_text(marker, errors="replace").strip()) if marker.is_file() else None
        session = header.text("sessionId") or source.path.stem

        def prompts(line: "Fields") -> "Iterator[Prompt]":
            for message in (line, *map(source.fields, line.inner("$set").items("messages"))):
                if message.get("type") == "user":
                    typed = message.get("displayContent", "content")
                    yield from typed_prompts(typed, message, session, folder)

        # Older versions wrote one JSON document instead of lines.
        if isinstance(source.document, dict):
            messages = numbered(header.items("messages"), "message")
            return read_each(messages, lambda value: prompts(source.fields(value)))
        return read_messages(source, prompts)


def _chosen_file_names(settings: Path) -> tuple[str, ...]:
    """List the names that `context.fileName` has it load beside GEMINI.md."""
    from mnemo_tui.agents.config import table_in

    chosen = table_in(settings, "context").get("fileName")
    names = chosen if isinstance(chosen, list) else [chosen]
    return tuple(each for each in names if isinstance(each, str))


def _header(source: "ImportSource") -> "Fields":
    if isinstance(source.document, dict):
        return source.fields(source.document)
    return next(iter(source.sample), source.fields({}))
