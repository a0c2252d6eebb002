"""Which language model answers, if any: an endpoint, or else the user's own coding agent."""

import os
import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from mnemo_tui.agents import catalog
from mnemo_tui.agents.base import HOOKS_SWITCH, Agent
from mnemo_tui.core.config import LlmSettings
from mnemo_tui.core.errors import InvalidError, describe
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import meta

if TYPE_CHECKING:
    from mnemo_tui.models.llm import Breaker

# Whatever the agent starts inherits this, so no mnemo below it can ask an agent in turn.
_INSIDE_CALL = "MNEMO_INSIDE_LLM"
_CALLS_MARK = "llm_agent_calls"
_AGENT_SECONDS = 120.0


def is_ready(mnemo: Mnemo) -> bool:
    """Whether a question may be asked now. An agent takes too long for another to wait for it."""
    settings = mnemo.config.llm
    if not (settings.base_url or settings.agent):
        return False
    if not settings.base_url and (
        mnemo.is_awaited
        or _INSIDE_CALL in os.environ
        or _calls_today(mnemo) >= settings.daily_calls
    ):
        return False
    return not breaker(mnemo).is_paused


def breaker(mnemo: Mnemo) -> "Breaker":
    from mnemo_tui.models.llm import Breaker

    return mnemo.cached(mnemo.config.llm, lambda: Breaker(mnemo.now))


def ask(mnemo: Mnemo, instruction: str, material: str, seconds: float) -> str:
    """The model's answer to some JSON, within `seconds` and the configured timeout."""
    from mnemo_tui.models.llm import Endpoint, LlmError

    settings = mnemo.config.llm
    if settings.base_url:
        return Endpoint(settings).ask(instruction, material, min(seconds, settings.timeout_seconds))
    is_default = settings.timeout_seconds == LlmSettings().timeout_seconds
    timeout = _AGENT_SECONDS if is_default else settings.timeout_seconds
    try:
        return _ask_agent(mnemo, instruction, material, min(seconds, timeout))
    except (InvalidError, OSError) as error:
        raise LlmError(describe(error)) from None


def problem(mnemo: Mnemo) -> str | None:
    """Why the agent that `llm.agent` names cannot be asked, if it cannot."""
    try:
        if name := mnemo.config.llm.agent:
            _program(catalog.language_model(name))
    except InvalidError as error:
        return describe(error)
    return None


def on_offer(mnemo: Mnemo, names: Collection[str]) -> Agent | None:
    """The first of these agents that could be the language model, unless there is one."""
    import shutil

    settings = mnemo.config.llm
    able = (each for each in catalog.AGENTS if each.is_language_model and each.name in names)
    found = next((each for each in able if shutil.which(each.name)), None)
    return None if settings.base_url or settings.agent else found


def _ask_agent(mnemo: Mnemo, instruction: str, material: str, seconds: float) -> str:
    from mnemo_tui.models import headless

    settings = mnemo.config.llm
    agent = catalog.language_model(settings.agent)
    command = [_program(agent), *agent.headless_arguments(headless.INSTRUCTION_FILE)]
    command += [f"--model={settings.model}"] if settings.model else []
    of_a_session = (agent.project_variable, agent.session_variable)
    environment = {name: value for name, value in os.environ.items() if name not in of_a_session}
    environment |= {HOOKS_SWITCH: "off", _INSIDE_CALL: "1"}
    with mnemo.db.write():
        meta.put(mnemo.db, _CALLS_MARK, f"{mnemo.now().date()} {_calls_today(mnemo) + 1}")
    # An agent attaches the file that `@path` names. In JSON the sign has another spelling.
    inert = re.sub(r"(?<![A-Za-z0-9])@", r"\\u0040", material)
    return headless.ask(command, environment, instruction, inert, seconds)


def _program(agent: Agent) -> str:
    import shutil

    if path := shutil.which(agent.name):
        return os.path.abspath(path)  # noqa: PTH100
    raise InvalidError(f"llm.agent is {agent.name}, but that command is not on the PATH")


def _calls_today(mnemo: Mnemo) -> int:
    day, _, count = (meta.get(mnemo.db, _CALLS_MARK) or "").partition(" ")
    return int(count) if day == str(mnemo.now().date()) else 0
