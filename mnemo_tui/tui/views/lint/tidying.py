"""Dream and calibrate: each shows what it would do, and does it only when told to."""

from collections.abc import Iterator

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.services.health import calibrate, dream
from mnemo_tui.tui.dialogs.base import Confirm
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import line, muted
from mnemo_tui.tui.widgets.diffs import inline_diff
from mnemo_tui.tui.widgets.page import Block, Hanging, Section, bullet

_MOST_LISTED = 100


async def run_dream(app: Shell) -> None:
    scope = app.scope  # what is applied must be what was previewed
    with app.working("Planning the dream") as work:
        plan = await app.services.call(dream.run, scope=scope, dry_run=True, progress=work.report)
    if not plan.steps:
        app.say(f"Nothing to tidy in {counted(plan.scanned)}")
    elif await app.ask(Confirm("Dream", list(_steps(plan)), "apply")):
        with app.working("Dreaming") as work:
            done = await app.services.call(dream.run, scope=scope, progress=work.report)
        app.say(f"Dream made {counted(len(done.steps), 'change')}", undoable=bool(done.steps))


def _steps(plan: dream.Dream) -> Iterator[Block]:
    yield line(
        f"{counted(len(plan.steps), 'change')} in one step that can be undone. Nothing is erased."
    )
    for action, count in plan.counts.items():
        if count:
            yield Section(f"{action.capitalize()} · {count:,}")
        for step in [each for each in plan.steps if each.action is action][:_MOST_LISTED]:
            yield Hanging(
                muted(f"#{step.memory_id} "),
                line(one_line(step.text, 120)) + muted(f"\n{step.detail}"),
            )


async def run_calibration(app: Shell) -> None:
    with app.working("Reading the project"):
        plan = await app.services.call(calibrate.plan)
    if not plan.differences and not plan.confirmed:
        app.say("; ".join(plan.notes) or f"The files of {plan.project} call for no change")
    elif await app.ask(Confirm(f"Calibrate {plan.project}", list(_differences(plan)), "apply")):
        changed = await app.services.write(calibrate.apply, plan)
        app.say(
            f"Changed {counted(len(changed))} and confirmed {len(plan.confirmed):,}", undoable=True
        )


def _differences(plan: calibrate.Plan) -> Iterator[Block]:
    yield line(
        f"The project's files call for {counted(len(plan.differences), 'change')} "
        f"and bear out {counted(len(plan.confirmed))}."
    )
    for action in calibrate.CalibrationAction:
        if differences := [each for each in plan.differences if each.action is action]:
            yield Section(action.capitalize())
        for each in differences:
            yield bullet(
                inline_diff(each.before or "", each.after or "") + muted(f"\n{each.reason}")
            )
    if plan.notes:
        yield Section("Notes")
        yield from map(bullet, plan.notes)
