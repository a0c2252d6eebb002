"""`mnemo stats`."""

import click

from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import show, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.overview import stats

_BAR_WIDTH = 30


@click.command("stats")
@click.option(
    "--scope", "-s", default=ALL_SCOPES, help="global, a project's name, or all (the default)."
)
@json_option
@pass_mnemo
def stats_command(mnemo: Mnemo, scope: str, as_json: bool) -> None:
    """Count the memories, and say how search works here.

    \b
    Example:
      mnemo stats --scope global
    """
    summary = stats.summary(mnemo, scope)
    if as_json:
        show_json(summary)
        return
    show(counted(summary.total, "active memory") + "\n")
    if summary.by_category:
        most = max(summary.by_category.values())
        show_table(
            (name, f"{count:>{len(str(most))}}", "█" * max(1, _BAR_WIDTH * count // most))
            for name, count in summary.by_category.items()
        )
        show()
    model = summary.model
    waiting = f", {model.missing:,} waiting for a vector" * bool(model.missing)
    facts = {
        "scopes": _listed(summary.by_scope),
        "status": _listed(summary.by_status),
        "unreviewed": summary.unreviewed and f"{summary.unreviewed:,} (mnemo review)",
        "project": summary.project,
        "search": f"{summary.search} ({model.problem or model.name + waiting})",
        "store": mnemo.paths.database,
    }
    show_table(fact for fact in facts.items() if fact[1])


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
