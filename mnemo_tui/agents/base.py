"""What mnemo needs to know of a coding agent. Each agent's own module fills this in."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from mnemo_tui.core.sessions.tool_call import ToolKind

if TYPE_CHECKING:
    from mnemo_tui.agents.at_imports import Import
    from mnemo_tui.agents.config import AgentConfig
    from mnemo_tui.agents.shells import Shell
    from mnemo_tui.formats.fields import Fields
    from mnemo_tui.formats.records import Entry
    from mnemo_tui.formats.source import ImportSource

Json = dict[str, Any]
Tiers = tuple[tuple[str, ...], ...]
"""Groups of file names. An agent loads the first group of which any file exists."""

SHARED_SKILLS = Path(".agents/skills")
HOOK_TOOL = "mnemo_hook"
"""The server's unlisted tool that takes a hook event."""
HOOKS_SWITCH = "MNEMO_HOOKS"
PING = "mnemo.ping"
"""The event with which doctor tries a hook. It opens the store and changes nothing."""


class Moment(Enum):
    """A point in a session at which a hook runs, whatever an agent calls it."""

    START = auto()
    SUBAGENT = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    TURN_END = auto()
    COMPACTION = auto()
    """Before one, in an agent that will not report a start after it."""
    SUMMARY = auto()
    """After a compaction, in an agent that hands over its summary."""
    END = auto()

    @property
    def is_about_tool(self) -> bool:
        return self in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL)


class HookEvent(NamedTuple):
    moment: Moment
    timeout: int
    """In the agent's own unit."""
    matcher: str | None = None
    takes_context: bool = True
    """Whether the model gets to see what the hook answers."""
    server_fields: tuple[str, ...] = ()
    """The fields to pass on, if the agent can send this event to the running server."""


class Places(NamedTuple):
    """An agent's files for the user, or relative to a project."""

    servers: tuple[Path, ...]
    """The first that exists, else the first."""
    hooks: Path
    skills: Path
    unshared_skills: Path
    """A folder for skills that the other agents do not share."""

    def below(self, root: Path) -> "Places":
        servers = tuple(root / each for each in self.servers)
        return Places(servers, root / self.hooks, root / self.skills, root / self.unshared_skills)


class NotesIndex(NamedTuple):
    path: Path
    most_lines: int
    most_bytes: int


class InstallNotes(NamedTuple):
    """What an install leaves to the user."""

    with_hooks: str = ""
    always: str = ""
    in_project: str = ""


class Agent(ABC):
    """What mnemo knows about one coding agent.

    Plain attributes never touch the disk, since every hook reads them. Properties may.
    """

    name: str
    title: str
    mcp_client_name: str | None = None
    project_variable: str | None = None
    """An environment variable that its hooks and servers get, naming the project's folder."""
    session_variable: str | None = None
    """An environment variable that its servers get, naming the session."""
    install_notes = InstallNotes()

    # Files

    project: Places
    reads_above_project = False
    reads_innermost_first = False
    reads_below_start = True
    """It loads a subfolder's instruction file once it works there."""
    chooses_in_each_folder = False
    """One instruction file hides another only within the same folder."""
    instruction_bytes: int | None = None
    """How much of a project's instructions it loads, if there is a limit."""
    unshared_instructions: tuple[str, ...] = ()
    """Those of its instruction files that are personal, and so take no block."""
    overriding_instructions: tuple[str, ...] = ()
    """Those that hide the usual file, and so are never created."""
    other_instructions: tuple[str, ...] = ()
    """Files of its own with hand-written rules, which an import offers."""
    shares_block_file = False
    """It chooses the file for its block last, since it can read another agent's."""

    @property
    @abstractmethod
    def folder(self) -> Path: ...

    @property
    @abstractmethod
    def user(self) -> Places: ...

    def places(self, root: Path | None) -> Places:
        """Give its files for a project, or else for the user."""
        return self.project.below(root) if root else self.user

    @property
    @abstractmethod
    def project_instructions(self) -> Tiers: ...

    def project_instructions_at(self, start: Path) -> Tiers:
        """Give `project_instructions` as the settings of the folder that it starts in have them."""
        return self.project_instructions

    loads_all_user_instructions = False

    @property
    def user_instructions(self) -> tuple[Path, ...]:
        """The user-level instruction files, of which most agents load the first that exists."""
        return ()

    def overlooks_if_blank(self, path: Path) -> bool:
        """Tell whether it takes this instruction file for absent while the file has no text."""
        return False

    import_hops = 0
    """How far it follows `@path` imports."""
    imports_in_comments = False
    asks_before_outside_imports = False
    """A project file's import from outside the starting folder waits for the user's approval."""

    def follows_import(self, found: "Import", origin: Path) -> bool:
        """Tell whether it follows an import that it met while loading the file `origin`."""
        return True

    rules: str | None = None
    """The names, below a project's folder, of the files that hold one rule each."""

    @property
    def user_rules(self) -> list[Path]:
        return []

    def rule_condition(self, settings: "Fields") -> str | None:
        """When it loads a rule with this frontmatter, in words. None means always."""
        return None

    skill_file = "SKILL.md"
    """The pattern for a skill's file, below each entry of a folder of skills."""
    required_skill_fields: tuple[str, ...] = ()
    """It skips a skill whose frontmatter lacks one of these."""
    manual_skill_field: str | None = None
    """Set to true, it keeps a skill from the model until the user calls it."""
    has_one_skill_of_a_name = False
    prefers_own_skills = False
    """A skill in its folders hides a plugin's of the same name."""

    @abstractmethod
    def skill_folders(self, folders: list[Path]) -> list[Path]:
        """Where it finds skills, given the folders from the project's root down. The first wins."""

    def plugin_skill_folders(self) -> list[Path]:
        return []

    @property
    def is_present(self) -> bool:
        import shutil

        return self.folder.is_dir() or shutil.which(self.name) is not None

    # The server's entry

    server_defaults: Mapping[str, Any] = MappingProxyType({})
    """Written into a new entry, and then left to the user."""

    passed_variables_key: str | None = None
    """If its servers inherit only the variables that their entry lists, the key of that list."""
    passed_variables: tuple[str, ...] = ()
    """Those that they inherit even so."""

    def server_table(self, config: "AgentConfig") -> tuple[str, ...]:
        """The keys that lead to its servers."""
        return ("mcpServers",)

    def server_entry(self, words: list[str], environment: dict[str, str]) -> Json:
        return {"command": words[0], "args": words[1:], "env": environment}

    def workspaces(self, meta: Json) -> list[str]:
        """The folders that it names in the `_meta` of an MCP request."""
        return []

    def thread(self, meta: Json) -> object:
        """The id, in the `_meta` of an MCP request, of the session or subagent that sent it."""
        return None

    # Hooks

    tools: Mapping[str, ToolKind] = MappingProxyType({})
    """Its own tools that touch a file or run a command, as its hooks name them."""
    hook_events: Mapping[str, HookEvent] = MappingProxyType({})
    hook_file_defaults: Mapping[str, Any] = MappingProxyType({})
    """What its file of hooks must hold beside them."""
    hook_script: str | None = None
    """If its file of hooks is a script, the name of that script's template in this package."""
    hooks_off_setting: str | None = None
    repeats_hooks = False
    """It runs a command twice that both the user's and the project's hooks name."""
    runs_others_hooks = False
    """It also runs the hooks that were installed for another agent."""
    context_bytes: int | None = None
    """The most that a hook can hand it without the text being cut, if there is a limit."""

    def hook_command(self, words: list[str], shell: "Shell") -> Json:
        """The fields of a handler that start a program."""
        return {"command": shell.line(words)}

    def hook_handler(self, event: HookEvent, command: Json, server: str | None) -> Json:
        """What runs on an event: a call to the named server where that can be, else the command."""
        if not (server and event.server_fields):
            return {"type": "command"} | command
        names = ("hook_event_name", "session_id", "cwd", *event.server_fields)
        fields = {name: f"${{{name}}}" for name in names}
        return {"type": "mcp_tool", "server": server, "tool": HOOK_TOOL, "input": fields}

    def hook_entry(self, event: HookEvent, handler: Json) -> Json:
        matcher = {"matcher": event.matcher} if event.matcher else {}
        return matcher | {"hooks": [handler | {"timeout": event.timeout}]}

    def hook_fields(self, fields: Json) -> Json | None:
        """An event's fields under the names that most agents use, or None to ignore it."""
        return fields

    def hook_reply(self, event_name: str, context: str) -> Json:
        return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": context}}

    # As a language model

    is_language_model = False
    """It can answer one question headless, with no tools, hooks or servers."""

    def headless_arguments(self, instruction_file: str) -> list[str]:
        """The arguments with which it answers standard input on standard output."""
        raise NotImplementedError

    # What it keeps by itself

    transcripts: tuple[str, str] | None = None
    """The subfolder that holds its past sessions, and their names in it."""
    auto_memory: str | None = None
    """The names, below its folder, of the notes that it writes by itself."""

    def auto_memory_index(self, project: Path) -> NotesIndex | None:
        """The one of those notes that it loads at the start. The others lie beside it."""
        return None

    def is_transcript(self, source: "ImportSource") -> bool:
        return False

    def read_transcript(self, source: "ImportSource") -> "Iterator[Entry]":
        """The prompts that the user typed."""
        return iter(())


def matcher_for(tools: Mapping[str, ToolKind], *kinds: ToolKind) -> str:
    """The matcher of an event for the tools of these kinds, or else for all of them."""
    return "|".join(name for name, kind in tools.items() if not kinds or kind in kinds)


def folder_from(variable: str) -> Path | None:
    """The folder that an environment variable names, if it is set."""
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
