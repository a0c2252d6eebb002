"""opencode."""

from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from mnemo_tui.agents.base import (
    SHARED_SKILLS,
    Agent,
    InstallNotes,
    Json,
    Places,
    Tiers,
    folder_from,
)

if TYPE_CHECKING:
    from mnemo_tui.agents.config import AgentConfig


def _places(config: Path, root: Path) -> Places:
    servers = (config / "opencode.json", config / "opencode.jsonc")
    return Places(servers=servers, hooks=None, skills=root / SHARED_SKILLS)


class Opencode(Agent):
    name = "opencode"
    title = "opencode"
    install_notes = InstallNotes(
        always="it has no command hooks, so it calls resume_context for the brief"
    )

    project = _places(Path(), Path())
    shares_block_file = True

    server_defaults = MappingProxyType({"type": "local"})

    @property
    def folder(self) -> Path:
        return (folder_from("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"

    @property
    def user(self) -> Places:
        return _places(self.folder, Path.home())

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
