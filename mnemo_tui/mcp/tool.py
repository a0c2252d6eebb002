"""Tools and resources as plain functions of the store. Nothing here knows the transport."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from inspect import Parameter, signature
from typing import Any, ClassVar, TypeVar

from mnemo_tui.core.display import one_line
from mnemo_tui.core.progress import Progress
from mnemo_tui.mcp import arguments, schemas
from mnemo_tui.mcp.replies import Reply, fitted
from mnemo_tui.mcp.schemas import Field
from mnemo_tui.services.context import Mnemo

Handler = TypeVar("Handler", bound=Callable[..., object])

_SUPPLIED = ("mnemo", "progress")


class Effect(Enum):
    """What a tool does to the store. Clients ask the user's approval by this."""

    READS = "reads"
    WRITES = "writes"
    DELETES = "deletes"

    def hints(self) -> dict[str, bool]:
        return {
            "readOnlyHint": self is Effect.READS,
            "destructiveHint": self is Effect.DELETES,
            "idempotentHint": self is not Effect.WRITES,
            "openWorldHint": False,
        }


@dataclass(frozen=True)
class Tool:
    """One MCP tool.

    The handler gives the name, its docstring the description, its signature the arguments.
    """

    handler: Callable[..., object]
    effect: Effect
    extras: dict[str, Any]

    def listing(self) -> dict[str, Any]:
        return {
            "name": self.handler.__name__,
            "description": one_line(self.handler.__doc__ or ""),
            "inputSchema": schemas.of_fields(self._fields()),
            "annotations": self.effect.hints(),
            **self.extras,
        }

    def call(self, mnemo: Mnemo, given: dict[str, Any], progress: Progress) -> Reply:
        values = arguments.read_fields(self._fields(), given)
        if "progress" in signature(self.handler).parameters:
            values["progress"] = progress
        outcome = self.handler(mnemo, **values)
        return outcome if isinstance(outcome, Reply) else Reply(fitted(outcome))

    def _fields(self) -> list[Field]:
        return [
            Field(name, each.annotation, is_required=each.default is Parameter.empty)
            for name, each in signature(self.handler).parameters.items()
            if name not in _SUPPLIED
        ]


@dataclass(frozen=True)
class Resource:
    uri: str
    name: str
    description: str
    read: Callable[[Mnemo], str]

    mime_type: ClassVar[str] = "application/json"

    def listing(self) -> dict[str, str]:
        described = {"uri": self.uri, "name": self.name, "description": self.description}
        return described | {"mimeType": self.mime_type}


@dataclass
class Toolset:
    instructions: str
    """Codex shows only about the first 250 characters, so those must stand alone."""
    is_drop_in: bool = False
    resources: tuple[Resource, ...] = ()
    tools: dict[str, Tool] = field(default_factory=dict)

    def tool(self, effect: Effect, **extras: Any) -> Callable[[Handler], Handler]:
        """Add the decorated function. `extras` go into its listing as they are."""

        def add(handler: Handler) -> Handler:
            self.tools[handler.__name__] = Tool(handler, effect, extras)
            return handler

        return add
