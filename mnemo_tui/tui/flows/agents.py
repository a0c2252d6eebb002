"""Connecting and disconnecting agents, after showing each file that will change."""

from collections.abc import Iterator, Sequence

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.install_plan import Plan
from mnemo_tui.files.paths import short_path
from mnemo_tui.services import install
from mnemo_tui.tui.dialogs.base import Confirm, Notice
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import fit, line, literal, muted
from mnemo_tui.tui.widgets.page import BLANK, Block, Hanging, bullet, problem


async def connect(app: Shell, names: Sequence[str] = (), *, project: bool = False) -> None:
    """Connect the named agents or, with no names, every agent on this machine."""
    await _carry_out(app, await app.services.call(install.plan_install, names, project), "connect")


async def disconnect(app: Shell, name: str) -> None:
    await _carry_out(app, await app.services.call(install.plan_removal, [name]), "disconnect")


async def _carry_out(app: Shell, plan: Plan, verb: str) -> None:
    if not plan.changes:
        await app.ask(
            Notice("Nothing to change", [*_problems(plan)] or [muted("All is in place.")])
        )
        return
    agents = ", ".join(dict.fromkeys(step.agent for step in plan.changes))
    blocks = [*_changes(plan), BLANK, *_problems(plan)]
    if await app.ask(Confirm(f"{verb.capitalize()} {agents}?", blocks, verb)):
        with app.working(f"{verb.capitalize()}ing"):
            done = await app.services.write(install.apply_plan, plan)
        app.say(f"Made {counted(len(done.changes), 'change')} for {agents}")
        if done.problems:
            await app.ask(Notice("Not everything could be done", _problems(done)))


def _changes(plan: Plan) -> Iterator[Block]:
    for step in plan.changes:
        lead = fit(line(step.action, "$accent"), 8) + fit(muted(step.kind), 8)
        yield Hanging(lead, literal(short_path(step.path)))


def _problems(plan: Plan) -> Iterator[Block]:
    yield from map(problem, plan.problems)
    yield from map(bullet, plan.notes)
