"""`mnemo dream`."""

import click

from mnemo_tui.cli.options import dry_run_option, json_option, pass_mnemo
from mnemo_tui.cli.output import progress_bar, say, show, show_json, show_table
from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.services.context import Mnemo


@click.command("dream")
@click.option(
    "--scope", "-s", default=ALL_SCOPES, help="global, a project's name, or all (default)."
)
@dry_run_option
@json_option
@pass_mnemo
def dream_command(mnemo: Mnemo, scope: str, dry_run: bool, as_json: bool) -> None:
    """Merge duplicates, move tiers, and archive what has faded.

    Nothing is deleted, and `mnemo undo` takes the whole run back. With a language model, it
    also distils finished sessions into proposals for your review.

    \b
    Examples:
      mnemo dream --dry-run
      mnemo dream --scope global
    """
    from mnemo_tui.services.health import dream
    from mnemo_tui.services.sessions import distil

    with progress_bar() as progress:
        result = dream.run(mnemo, scope=scope, dry_run=dry_run, progress=progress)
    if as_json:
        show_json(result)
    elif result.steps:
        show_table(
            (step.action, step.memory_id, one_line(step.text, 60), step.detail)
            for step in result.steps
        )
        totals = ", ".join(
            f"{action} {count:,}" for action, count in result.counts.items() if count
        )
        show(f"{'Would do' if dry_run else 'Done'}, in {counted(result.scanned)}: {totals}.")
    else:
        show(f"Nothing to do in {counted(result.scanned)}.")
    if result.change_id:
        say(f"`mnemo undo {result.change_id}` takes it back.")
    if not dry_run and (proposed := distil.run(mnemo)):
        say(f"Finished sessions gave {counted(len(proposed), 'proposal')}; see `mnemo review`.")
