"""`mnemo forget`."""

import click

from mnemo_tui.cli.options import json_option, pass_mnemo, yes_option
from mnemo_tui.cli.output import confirm, say, show_json
from mnemo_tui.core.display import counted, one_line
from mnemo_tui.services import forget
from mnemo_tui.services.context import Mnemo

_PREVIEWED = 5


@click.command("forget")
@click.argument("ids", metavar="[ID]...", type=int, nargs=-1)
@click.option("--scope", "-s", help="Every memory of this project, or of global.")
@click.option("--evidence", is_flag=True, help="Keep a copy for 30 days that `mnemo import` reads.")
@click.option("--reason", default="", help="For the audit trail.")
@yes_option
@json_option
@pass_mnemo
def forget_command(
    mnemo: Mnemo,
    ids: tuple[int, ...],
    scope: str | None,
    evidence: bool,
    reason: str,
    yes: bool,
    as_json: bool,
) -> None:
    """Erase memories for good, from history, files and backups too.

    This cannot be undone; `mnemo archive` can.

    \b
    Examples:
      mnemo forget 12
      mnemo forget --scope old-client --yes
    """
    if bool(ids) == bool(scope):
        raise click.UsageError("give either IDs or --scope")
    doomed = forget.reach_of_scope(mnemo, scope) if scope else forget.reach(mnemo, ids)
    if not yes and (scope or forget.needs_confirmation(mnemo, doomed)):
        for memory in doomed[:_PREVIEWED]:
            say(f"  {memory.id}: {one_line(memory.text, 80)}")
        confirm(f"Forget {counted(len(doomed))} for good?", yes)
    if scope:
        forgotten = forget.forget_scope(
            mnemo, scope, confirm=True, reason=reason, evidence=evidence
        )
    else:
        forgotten = forget.forget(mnemo, ids, confirm=True, reason=reason, evidence=evidence)
    if as_json:
        show_json(forgotten)
    say(f"Forgot {counted(len(forgotten.ids))}.")
    if forgotten.evidence:
        say(f"A copy stays for 30 days in {forgotten.evidence}")
    for note in forgotten.notes:
        say(note)
