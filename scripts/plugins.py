"""Write the plugins for Claude Code, Codex and Gemini CLI from the agents' own descriptions.

Run `python -m scripts.plugins` after changing a hook, a skill or the version. A test fails until
then. Gemini CLI wants its extension at the root of a repository; the other two share `plugin/`.
"""

import json
import shlex
from pathlib import Path

from mnemo_tui import __version__
from mnemo_tui.agents import catalog
from mnemo_tui.agents.base import HOOKS_SWITCH, Agent, Json, Moment
from mnemo_tui.agents.plugin import PROGRAM
from mnemo_tui.agents.server_entry import NAME
from mnemo_tui.agents.shells import Shell
from mnemo_tui.files import packaged

ROOT = Path(__file__).parents[1]

_ABOUT = {
    "name": NAME,
    "version": __version__,
    "description": "One local memory for all of your coding agents. Needs the mnemo program.",
}
_OWNER = {"name": "The mnemo maintainers"}
_MISSING = (
    f"The mnemo plugin needs the {PROGRAM} program on PATH. To get it, run "
    "uv tool install --python 3.13 . in a clone of the repository that the plugin came from, "
    "then mnemo model download, and restart this agent."
)
# What decides where the store and the model are. Codex passes on only what is listed.
_VARIABLES = ["MNEMO_HOME", "MNEMO_CONFIG", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]
_VARIABLES += ["HF_HOME", "HF_HUB_CACHE", "CODEX_HOME", HOOKS_SWITCH]


def files() -> dict[str, str]:
    """Each generated file's text, by its path from the repository's root."""
    documents = _for_claude() | _for_codex() | _for_gemini()
    texts = {path: json.dumps(value, indent=2) + "\n" for path, value in documents.items()}
    for name in packaged.skill_names():
        texts[f"plugin/skills/{name}/SKILL.md"] = packaged.read(name)
    main = packaged.skill_names()[0]  # The others have their source in skills/ already.
    return texts | {f"skills/{main}/SKILL.md": packaged.read(main)}


def _for_claude() -> dict[str, Json]:
    agent = catalog.named("claude")
    # It starts this server beside an installed one, where the others start only the user's.
    server = {**agent.server_defaults, **_server(agent, "--plugin-of", agent.name)}
    hooks = _hooks(agent, f"plugin:{NAME}:{NAME}")
    _start(agent, hooks)["command"] += f" || echo {shlex.quote(_notice(agent))}"
    listing = {"name": NAME, "source": "./plugin", "description": _ABOUT["description"]}
    market = {"name": NAME, "description": _ABOUT["description"], "owner": _OWNER}
    own = {"author": _OWNER, "mcpServers": {NAME: server}, "hooks": "./hooks/claude.json"}
    return {
        ".claude-plugin/marketplace.json": market | {"plugins": [listing]},
        "plugin/.claude-plugin/plugin.json": _ABOUT | own,
        "plugin/hooks/claude.json": hooks,
    }


def _for_codex() -> dict[str, Json]:
    agent = catalog.named("codex")
    server = _server(agent) | {agent.passed_variables_key or "": _VARIABLES}
    hooks = _hooks(agent, NAME)
    start, notice = _start(agent, hooks), _notice(agent)
    start["commandWindows"] = f"try {{ {start['command']} }} catch {{ '{notice}' }}"
    start["command"] += f" || echo {shlex.quote(notice)}"
    own = {"skills": "./skills/", "mcpServers": "./codex-mcp.json", "hooks": "./hooks/codex.json"}
    return {
        "plugin/.codex-plugin/plugin.json": _ABOUT | own,
        "plugin/codex-mcp.json": {"mcpServers": {NAME: server}},
        "plugin/hooks/codex.json": hooks,
    }


def _for_gemini() -> dict[str, Json]:
    """One line has to serve bash and PowerShell, which share no `or`. So Node gives the notice."""
    agent = catalog.named("gemini")
    hooks = _hooks(agent, None, ending="; exit 0")
    script = f"require(`child_process`).spawnSync(`{PROGRAM}`, [`--version`]).error"
    check = f"{script} && console.log(JSON.stringify({{systemMessage: `{_MISSING}`}}))"
    [entry] = hooks["hooks"][_start_event(agent)]
    entry["hooks"].append(_start(agent, hooks) | {"command": f"node -e '{check}'; exit 0"})
    return {
        "gemini-extension.json": _ABOUT | {"mcpServers": {NAME: _server(agent)}},
        "hooks/hooks.json": hooks,
    }


def _server(agent: Agent, *options: str) -> Json:
    entry = agent.server_entry([PROGRAM, "serve", *options], {})
    return {key: value for key, value in entry.items() if value}


def _hooks(agent: Agent, server: str | None, ending: str = "") -> Json:
    line = Shell.POSIX.line([PROGRAM, "hook", "--agent", agent.name, "--plugin"]) + ending
    by_event = {}
    for name, event in agent.hook_events.items():
        handler = agent.hook_handler(event, {"command": line}, server)
        if "input" in handler:
            handler["input"]["plugin"] = "yes"
        by_event[name] = [agent.hook_entry(event, handler)]
    return {"hooks": by_event}


def _start_event(agent: Agent) -> str:
    return next(name for name, each in agent.hook_events.items() if each.moment is Moment.START)


def _start(agent: Agent, hooks: Json) -> Json:
    handler: Json = hooks["hooks"][_start_event(agent)][0]["hooks"][0]
    return handler


def _notice(agent: Agent) -> str:
    """The user sees the message, and the model can pass it on where the client shows none."""
    return json.dumps({"systemMessage": _MISSING} | agent.hook_reply(_start_event(agent), _MISSING))


def main() -> None:
    for name, text in files().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
