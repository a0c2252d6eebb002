"""What an install leaves to the user."""

from collections.abc import Iterator

from mnemo_tui.agents import server_entry
from mnemo_tui.agents.catalog import Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.core.setup import Action, Kind, Step
from mnemo_tui.files.atomic import read_if_present

NO_RECORD = (
    "This store has no record of that install, so its memory blocks and skills stay; "
    "delete them by hand."
)
_WITH_HOOKS = {
    "codex": "it skips new hooks until you approve them, so start `codex` and accept them",
}
_ALWAYS = {
    "gemini": "it runs the server in trusted folders only, and asks before each tool",
    "opencode": "it has no command hooks, so it calls resume_context for the brief",
}
_IN_A_PROJECT = {
    "claude": "approve the project's mnemo server when it asks",
    "codex": "it reads a project's config only once you trust the project",
}


def left_to_user(agents: list[Agent], steps: list[Step]) -> Iterator[str]:
    for agent in agents:
        own = [each for each in steps if each.agent == agent.name]
        yield from (f"{agent.title}: {note}." for note in _about(agent, own))
    if any(each.project for each in steps):
        yield "The server and hook entries hold paths of this machine: keep them out of commits."
    yield "Restart any agent that is running."


def _about(agent: Agent, steps: list[Step]) -> Iterator[str]:
    server = next(each for each in steps if each.kind is Kind.SERVER)
    hooks = next((each for each in steps if each.kind is Kind.HOOKS), None)
    if hooks and agent.name in _WITH_HOOKS:
        yield _WITH_HOOKS[agent.name]
    if hooks and hooks.action is not Action.SKIP and _config(hooks).get(["disableAllHooks"]):
        yield f"no memory arrives unasked while disableAllHooks is set in {hooks.path}"
    if agent.hook_events and not hooks:
        yield "your user-level hooks serve this project too, so it gets none of its own"
    if agent.name in _ALWAYS:
        yield _ALWAYS[agent.name]
    if server.project and agent.name in _IN_A_PROJECT:
        yield _IN_A_PROJECT[agent.name]
    if server.action is not Action.SKIP and _takes_spare_name(agent, server):
        yield f"another server is called {server_entry.NAME}, so ours is {server_entry.SPARE_NAME}"
    if any(each.kind is Kind.BLOCK for each in steps):
        return
    if server.project:
        yield (
            "it gets no memory block, since a new instruction file would hide the present one "
            "from another agent; make AGENTS.md a link to that file and install again"
        )
    else:
        yield "it has no user-level instruction file; `mnemo install --project` adds the block"


def _takes_spare_name(agent: Agent, server: Step) -> bool:
    return server_entry.name_in(_config(server), agent) == server_entry.SPARE_NAME


def _config(step: Step) -> AgentConfig:
    return AgentConfig(step.path, read_if_present(step.path))
