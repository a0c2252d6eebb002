"""The parts that connect an agent, and a plan for adding or removing them."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class PartKind(StrEnum):
    SERVER = "server"
    HOOKS = "hooks"
    SKILL = "skill"
    BLOCK = "block"

    @property
    def is_config(self) -> bool:
        return self in (PartKind.SERVER, PartKind.HOOKS)


class InstallAction(StrEnum):
    ADD = "add"
    UPDATE = "update"
    REMOVE = "remove"
    KEEP = "keep"
    SKIP = "skip"


@dataclass(frozen=True)
class Part:
    agent: str
    project: Path | None
    """None for the user's own setup."""
    kind: PartKind
    path: Path

    @property
    def title(self) -> str:
        names = {
            PartKind.SERVER: "MCP server",
            PartKind.HOOKS: "hooks",
            PartKind.BLOCK: "memory block",
        }
        return names.get(self.kind) or f"skill {self.path.parent.name}"

    def step(self, action: InstallAction, problem: str = "") -> "Step":
        return Step(self.agent, self.project, self.kind, self.path, action, problem)


@dataclass(frozen=True)
class Step(Part):
    action: InstallAction
    problem: str = ""
    """Why the step is skipped."""

    @property
    def part(self) -> Part:
        return Part(self.agent, self.project, self.kind, self.path)

    @property
    def summary(self) -> str:
        return f"{self.agent}: {self.action} {self.title}: {self.problem or self.path}"


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    """What is left to the user."""
    removing: bool = False
    tools: str | None = None
    """The server's toolsets. None keeps those of an entry that is there."""

    @property
    def changes(self) -> list[Step]:
        return [
            each
            for each in self.steps
            if each.action not in (InstallAction.KEEP, InstallAction.SKIP)
        ]

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(each.problem for each in self.steps if each.problem))


@dataclass(frozen=True)
class EditedConfig:
    backup: str | None
    """The name of the copy from before our edits."""
    created: bool
    digest: str
    """Of what we last wrote."""
