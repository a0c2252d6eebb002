"""The tools and resources that one server offers, in the protocol's terms."""

from collections.abc import Sequence

from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.core.progress import Progress
from mnemo_tui.mcp.arguments import ArgumentError
from mnemo_tui.mcp.jsonrpc import INVALID_PARAMS, Json, RpcError
from mnemo_tui.mcp.resources import BY_CATEGORY
from mnemo_tui.mcp.tool import Resource, Toolset
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.transfer.following import changes

_MAX_REFUSAL = 2000
# The servers that we stand in for report these faults as results, with this opening.
_DROP_IN_COMPLAINT = f"MCP error {INVALID_PARAMS}: "


class Registry:
    def __init__(self, toolsets: Sequence[Toolset]) -> None:
        self.instructions = "\n\n".join(each.instructions for each in toolsets)
        self._toolsets = toolsets
        own = (resource for each in toolsets for resource in each.resources)
        self._resources = {resource.uri: resource for resource in (*own, *BY_CATEGORY)}

    def tool_listing(self) -> list[Json]:
        return [tool.listing() for each in self._toolsets for tool in each.tools.values()]

    def resource_listing(self) -> list[Json]:
        return [resource.listing() for resource in self._resources.values()]

    def resource(self, uri: str) -> Resource:
        if uri not in self._resources:
            raise RpcError(INVALID_PARAMS, f"there is no resource {uri[:200]!r}")
        return self._resources[uri]

    def resources_among(self, uris: Sequence[object]) -> list[Resource]:
        return [resource for uri, resource in self._resources.items() if uri in uris]

    def call(self, name: str, mnemo: Mnemo, arguments: Json, progress: Progress) -> Json:
        """Run a tool by name.

        Whatever goes wrong in a tool becomes a result, since the model sees only those.
        """
        toolset = next((each for each in self._toolsets if name in each.tools), None)
        if toolset is None:
            return self._unknown_tool(name)
        try:
            changes.catch_up(mnemo)
            reply = toolset.tools[name].call(mnemo, arguments, progress)
        except ArgumentError as error:
            opening = f"{_DROP_IN_COMPLAINT}Input validation error: " if toolset.is_drop_in else ""
            return _refusal(f"{opening}{error}")
        except (MnemoError, OSError) as error:
            return _refusal(describe(error))
        except Exception as error:
            mnemo.log_failure(name, error)
            return _refusal(f"{describe(error)} (details in {mnemo.paths.log})")
        structured = {} if reply.structured is None else {"structuredContent": reply.structured}
        return {"content": [{"type": "text", "text": reply.text}], **structured}

    def _unknown_tool(self, name: str) -> Json:
        problem = f"Tool {name[:60]} not found"
        if any(each.is_drop_in for each in self._toolsets):
            return _refusal(_DROP_IN_COMPLAINT + problem)
        raise RpcError(INVALID_PARAMS, f"{problem}; `mnemo serve --tools` chooses the toolsets")


def _refusal(message: str) -> Json:
    return {"content": [{"type": "text", "text": one_line(message, _MAX_REFUSAL)}], "isError": True}
