"""`mnemo calibrate`."""

import sys
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

import click

from mnemo_tui.cli.options import dry_run_option, json_option, pass_mnemo, yes_option
from mnemo_tui.cli.output import confirm, say, show, show_json
from mnemo_tui.core.display import counted, one_line
from mnemo_tui.services.context import Mnemo

if TYPE_CHECKING:
    from mnemo_tui.services.health.calibrate import Plan


@click.command("calibrate")
@dry_run_option
@yes_option
@json_option
@pass_mnemo
def calibrate_command(mnemo: Mnemo, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Check this project's memories against its files.

    Reads pyproject.toml, package.json, Cargo.toml, go.mod and the rules, skills and docs folders,
    shows the differences, and asks before it writes.

    \b
    Examples:
      mnemo calibrate
      mnemo calibrate --dry-run --json
    """
    from mnemo_tui.services.health import calibrate

    plan = calibrate.plan(mnemo)
    show_json(plan) if as_json else show("\n".join(_lines(plan)))
    for note in plan.notes:
        say(note)
    # With nothing to mend, a script is not failed for leaving the question unanswered.
    may_verify = plan.confirmed and (yes or sys.stdin.isatty())
    if dry_run or not (plan.differences or may_verify):
        return
    confirm(_question(plan), yes)
    changed = calibrate.apply(mnemo, plan)
    say(f"Changed {counted(len(changed))}; {len(plan.confirmed):,} needed only a new date.")


def _lines(plan: "Plan") -> Iterator[str]:
    for fact in plan.confirmed:
        yield f"memory {fact.memory_id} holds ({_verified(fact.verified_at)})"
        yield f"    {one_line(fact.text)}"
    for each in plan.differences:
        which = f" memory {each.memory_id} ({_verified(each.verified_at)})" if each.before else ""
        yield f"{each.action}{which}: {each.reason}"
        yield from (
            f"  {sign} {one_line(text)}"
            for sign, text in (("-", each.before), ("+", each.after))
            if text
        )
    yield f"{counted(len(plan.differences), 'difference')} between {plan.project} and its memories."


def _verified(moment: datetime | None) -> str:
    return f"last verified {moment:%Y-%m-%d}" if moment else "never verified"


def _question(plan: "Plan") -> str:
    if plan.is_empty:
        return f"{plan.project} has no memories yet. Start with these?"
    return "Apply these changes?" if plan.differences else "Mark them as verified today?"
