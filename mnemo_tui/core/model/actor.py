"""Who is reading or writing."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Actor:
    """The user, an agent, a linked file or another machine."""

    kind: Literal["user", "agent", "file", "remote"]
    name: str = ""

    @property
    def is_agent(self) -> bool:
        return self.kind == "agent"

    def __str__(self) -> str:
        """The `author` of a memory or revision: `user`, `agent:codex`, `file:/path`."""
        return f"{self.kind}:{self.name}" if self.name else self.kind


USER = Actor("user")
