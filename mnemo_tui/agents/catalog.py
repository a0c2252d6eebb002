"""The coding agents, and where each keeps its files."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from mnemo_tui.core.errors import InvalidError

NAMES = ("claude", "codex", "gemini", "cursor", "opencode")

Tiers = tuple[tuple[str, ...], ...]
"""Groups of file names or patterns. An agent loads the first group of which any file exists."""


class Places(NamedTuple):
    """An agent's files for the user, or relative to a project."""

    servers: tuple[Path, ...]
    """The first that exists, else the first."""
    hooks: Path | None
    skills: Path


class Agent(NamedTuple):
    name: str
    title: str
    folder: Path
    user: Places
    project: Places
    project_instructions: Tiers
    user_instructions: tuple[Path, ...] = ()
    """It loads the first that exists."""
    reads_above_project: bool = False
    instruction_bytes: int | None = None
    """How much of a project's instructions it loads, if there is a limit."""
    hook_events: Mapping[str, int] = MappingProxyType({})
    """Each event that we answer, with a timeout in the agent's own unit."""
    repeats_hooks: bool = False
    """It runs a command twice that both the user's and the project's hooks name."""
    context_bytes: int | None = None
    """The most that a hook can hand it without the text being cut, if there is a limit."""

    @property
    def is_present(self) -> bool:
        import shutil

        return self.folder.is_dir() or shutil.which(self.name) is not None


def all_agents() -> list[Agent]:
    home = Path.home()
    return [_claude(home), _codex(home), _gemini(home), _cursor(home), _opencode(home)]


def named(name: str) -> Agent:
    agents = {each.name: each for each in all_agents()}
    if name.lower() not in agents:
        raise InvalidError(f"unknown agent {name[:40]!r}; use one of: {', '.join(NAMES)}")
    return agents[name.lower()]


def user_instruction_files() -> list[Path]:
    """Of every agent, present or not."""
    return [path for agent in all_agents() for path in agent.user_instructions]


_SHARED_SKILLS = Path(".agents/skills")


def _moved(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None


def _claude(home: Path) -> Agent:
    moved = _moved("CLAUDE_CONFIG_DIR")
    folder = moved or home / ".claude"
    return Agent(
        name="claude",
        title="Claude Code",
        folder=folder,
        user=Places(
            servers=((moved or home) / ".claude.json",),
            hooks=folder / "settings.json",
            skills=folder / "skills",
        ),
        project=Places(
            servers=(Path(".mcp.json"),),
            hooks=Path(".claude/settings.json"),
            skills=Path(".claude/skills"),
        ),
        user_instructions=(folder / "CLAUDE.md",),
        project_instructions=(
            ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/*.md"),
            ("AGENTS.md",),
        ),
        reads_above_project=True,
        hook_events={
            "SessionStart": 10,
            "SubagentStart": 10,
            "UserPromptSubmit": 10,
            "SessionEnd": 10,
        },
    )


def _codex(home: Path) -> Agent:
    folder = _moved("CODEX_HOME") or home / ".codex"
    return Agent(
        name="codex",
        title="Codex",
        folder=folder,
        user=Places(
            servers=(folder / "config.toml",),
            hooks=folder / "hooks.json",
            skills=home / _SHARED_SKILLS,
        ),
        project=Places(
            servers=(Path(".codex/config.toml"),),
            hooks=Path(".codex/hooks.json"),
            skills=_SHARED_SKILLS,
        ),
        user_instructions=(folder / "AGENTS.override.md", folder / "AGENTS.md"),
        project_instructions=(("AGENTS.override.md",), ("AGENTS.md",)),
        instruction_bytes=32 * 1024,
        hook_events={
            "SessionStart": 10,
            "SubagentStart": 10,
            "UserPromptSubmit": 10,
            "SessionEnd": 3,
        },
        repeats_hooks=True,
        context_bytes=9500,
    )


def _gemini(home: Path) -> Agent:
    folder = (_moved("GEMINI_CLI_HOME") or home) / ".gemini"
    settings, project_settings = folder / "settings.json", Path(".gemini/settings.json")
    names = tuple(dict.fromkeys((*_gemini_file_names(settings), "GEMINI.md")))
    return Agent(
        name="gemini",
        title="Gemini CLI",
        folder=folder,
        user=Places(servers=(settings,), hooks=settings, skills=folder.parent / _SHARED_SKILLS),
        project=Places(servers=(project_settings,), hooks=project_settings, skills=_SHARED_SKILLS),
        user_instructions=tuple(folder / name for name in names),
        project_instructions=(names,),
        hook_events=dict.fromkeys(
            ("SessionStart", "BeforeAgent", "PreCompress", "SessionEnd"), 10_000
        ),
    )


def _gemini_file_names(settings: Path) -> tuple[str, ...]:
    """What `context.fileName` has it load beside GEMINI.md."""
    try:
        text = settings.read_text(encoding="utf-8-sig")
        if '"fileName"' not in text:
            return ()
        from mnemo_tui.agents import jsonc

        chosen = jsonc.parse(text)["context"]["fileName"]
        return (chosen,) if isinstance(chosen, str) else tuple(map(str, chosen))
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return ()


def _cursor(home: Path) -> Agent:
    def places(root: Path) -> Places:
        return Places(
            servers=(root / ".cursor/mcp.json",),
            hooks=root / ".cursor/hooks.json",
            skills=root / _SHARED_SKILLS,
        )

    return Agent(
        name="cursor",
        title="Cursor",
        folder=home / ".cursor",
        user=places(home),
        project=places(Path()),
        project_instructions=(("AGENTS.md", "CLAUDE.md"),),
        hook_events=dict.fromkeys(("sessionStart", "beforeSubmitPrompt", "sessionEnd"), 10),
        repeats_hooks=True,
    )


def _opencode(home: Path) -> Agent:
    def places(config: Path, root: Path) -> Places:
        servers = (config / "opencode.json", config / "opencode.jsonc")
        return Places(servers=servers, hooks=None, skills=root / _SHARED_SKILLS)

    folder = (_moved("XDG_CONFIG_HOME") or home / ".config") / "opencode"
    return Agent(
        name="opencode",
        title="opencode",
        folder=folder,
        user=places(folder, home),
        project=places(Path(), Path()),
        user_instructions=(folder / "AGENTS.md", home / ".claude" / "CLAUDE.md"),
        project_instructions=(("AGENTS.md",), ("CLAUDE.md",)),
    )
