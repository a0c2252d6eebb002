"""`mnemo projects`."""

import click

from mnemo_tui.cli.options import json_option, pass_mnemo, yes_option
from mnemo_tui.cli.output import confirm, say, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.serialize import plain
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries


@click.group("projects", invoke_without_command=True)
@json_option
@pass_mnemo
def projects_command(mnemo: Mnemo, as_json: bool) -> None:
    """List, rename or merge projects. A * marks the current one.

    \b
    Examples:
      mnemo projects
      mnemo projects rename api billing-api
      mnemo projects merge api-2 billing-api
    """
    if click.get_current_context().invoked_subcommand:
        return
    current, known = projects.current(mnemo), projects.all_projects(mnemo)
    counts = queries.count_by(mnemo, Selection(), "scope")
    if notice := projects.notice(mnemo):
        say(notice)
    if as_json:
        show_json(
            [
                plain(each)
                | {"memories": counts.get(each.name, 0), "current": each.name == current}
                for each in known
            ]
        )
    elif known:
        show_table(
            (
                f"{each.name} *" if each.name == current else each.name,
                counted(counts.get(each.name, 0)),
                ", ".join(each.remotes[-1:] + each.paths[-1:]) or "no repository yet",
            )
            for each in known
        )
    else:
        say("No projects yet. A git repository becomes one with its first memory.")


@projects_command.command("rename")
@click.argument("old")
@click.argument("new")
@pass_mnemo
def rename(mnemo: Mnemo, old: str, new: str) -> None:
    """Give a project another name."""
    projects.rename(mnemo, old, new)
    say(f"Renamed {old} to {new}.")


@projects_command.command("merge")
@click.argument("source")
@click.argument("target")
@yes_option
@pass_mnemo
def merge(mnemo: Mnemo, source: str, target: str, yes: bool) -> None:
    """Move SOURCE's memories and repositories into TARGET."""
    if source != projects.current(mnemo):
        projects.require(mnemo, source)
    projects.require(mnemo, target)
    confirm(f"Merge {source} into {target}? This cannot be undone.", yes)
    projects.merge(mnemo, source, target)
    say(f"Merged {source} into {target}.")
