"""`mnemo review`."""

import click

from mnemo_tui.cli.options import json_option, pass_mnemo, scope_option
from mnemo_tui.cli.output import memory_row, report_memories, say, show_json, show_table
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import editing, queries


@click.command("review")
@click.argument("ids", metavar="[ID]...", type=int, nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every memory that the list shows.")
@click.option("--approve/--discard", default=True, help="Approve (the default), or archive.")
@scope_option
@json_option
@pass_mnemo
def review_command(
    mnemo: Mnemo,
    ids: tuple[int, ...],
    everything: bool,
    approve: bool,
    scope: str | None,
    as_json: bool,
) -> None:
    """List, approve or discard what nobody has reviewed.

    Only reviewed memories are written to your files, and a pending one reaches no agent.

    \b
    Examples:
      mnemo review                  list them
      mnemo review 12 14            approve two
      mnemo review 13 --discard
    """
    inbox = queries.inbox(access.scopes_to_read(mnemo, scope))
    waiting = queries.find(mnemo, inbox) if everything or not ids else []
    chosen = [memory.id for memory in waiting] if everything else ids
    if chosen and approve:
        report_memories("Approved", editing.approve(mnemo, chosen), as_json)
    elif chosen:
        report_memories("Discarded", editing.archive(mnemo, chosen), as_json)
    elif as_json:
        show_json(waiting)
    elif waiting:
        rows = ((memory.author, memory_row(memory, mnemo.now())) for memory in waiting)
        show_table([*row[:-1], author, row[-1]] for author, row in rows)
        say("`mnemo review ID` approves one, and `mnemo review ID --discard` archives it.")
    else:
        elsewhere = queries.count(mnemo, queries.inbox())
        more = f" here; `mnemo review --scope all` shows {elsewhere} elsewhere" * bool(elsewhere)
        say(f"Nothing to review{more}.")
