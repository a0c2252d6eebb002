"""`mnemo forget`."""

import click

from mnemo_tui.cli.options import json_option, pass_mnemo, yes_option
from mnemo_tui.cli.output import confirm, say, show_json
from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.model.memory import Memory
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
    # The memories asked for come first.
    named = [each for each in doomed if each.id in ids or (scope and each.scope == doomed[0].scope)]
    if not yes and (scope or forget.needs_confirmation(mnemo, doomed)):
        _preview(named[:_PREVIEWED])
        if named[_PREVIEWED:]:
            say(f"  and {len(named) - _PREVIEWED:,} more")
        if len(named) < len(doomed):
            say("Copies and derived memories go too:")
            _preview(doomed[len(named) :])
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
    if along := forgotten.ids[len(named) :]:
        say(f"Copies and derived memories among them: {', '.join(map(str, along))}.")
    if forgotten.evidence:
        say(f"A copy stays for 30 days in {forgotten.evidence}")
    for note in forgotten.notes:
        say(note)


def _preview(memories: list[Memory]) -> None:
    for memory in memories:
        say(f"  {memory.id}: {one_line(memory.text, 80)}")
