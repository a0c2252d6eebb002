"""`mnemo instructions`."""

import click

from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import show, show_json, show_table
from mnemo_tui.core.display import in_bytes
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.instructions import listing
from mnemo_tui.services.instructions.listing import Instruction


@click.command("instructions")
@click.option("--agent", metavar="NAME", help="Only this agent, such as claude or codex.")
@json_option
@pass_mnemo
def instructions_command(mnemo: Mnemo, agent: str | None, as_json: bool) -> None:
    """List every file and skill that agents load here.

    They come in the order of loading, each with its size and, where it does not simply load at the
    start, the reason.

    \b
    Examples:
      mnemo instructions
      mnemo instructions --agent codex --json
    """
    found = listing.loadouts(mnemo, agent)
    if as_json:
        show_json(found)
        return
    for each in found:
        absent = "" if each.present else " (not found on this machine)"
        show(f"{each.title}{absent}: {in_bytes(each.size_at_start)} at the start")
        show_table(_row(mnemo, instruction) for instruction in each.instructions)
        if each is not found[-1]:
            show()


def _row(mnemo: Mnemo, instruction: Instruction) -> list[str]:
    limit = f" / {in_bytes(instruction.limit)}" if instruction.limit else ""
    name = "└ " * bool(instruction.imported_by) + listing.name_of(instruction, mnemo.cwd)
    standing = listing.standing(instruction, mnemo.cwd)
    return [
        "",
        instruction.kind.replace("_", " "),
        in_bytes(instruction.size) + limit,
        f"{name} ({standing})" if standing else name,
    ]
