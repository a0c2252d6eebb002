"""`mnemo search`."""

from datetime import datetime
from typing import Any

import click

from mnemo_tui.cli.options import category_option, json_option, pass_mnemo, scope_option
from mnemo_tui.cli.output import memory_row, say, show, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.core.model.choices import Category
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.search import explicit
from mnemo_tui.services.sessions import searches
from mnemo_tui.services.transfer.following import changes

_DATE = click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z", "%Y-%m"])


@click.command("search")
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", "-n", type=click.IntRange(min=1), default=10, show_default=True)
@category_option
@scope_option
@click.option("--after", type=_DATE, metavar="DATE", help="Stored on or after this date (UTC).")
@click.option("--before", type=_DATE, metavar="DATE", help="Stored before this date (UTC).")
@click.option("--explain", is_flag=True, help="Show each signal's share of each score.")
@click.option("--reconstruct", is_flag=True, help="Also piece the hits into one cited account.")
@json_option
@pass_mnemo
def search_command(
    mnemo: Mnemo,
    words: tuple[str, ...],
    limit: int,
    category: Category | None,
    scope: str | None,
    after: datetime | None,
    before: datetime | None,
    explain: bool,
    reconstruct: bool,
    as_json: bool,
) -> None:
    """Find memories by meaning and by keywords.

    \b
    Examples:
      mnemo search "add a dependency"
      mnemo search 缓存 --scope all --after 2026-01-01
      mnemo search "why did the deploy fail" --explain
      mnemo search -- --force-with-lease
    """
    changes.catch_up(mnemo)
    answer = explicit.reply(
        mnemo,
        " ".join(words),
        limit=limit,
        category=category,
        scope=scope,
        after=after,
        before=before,
        explain=explain,
        reconstruct=reconstruct,
    )
    answer = searches.completed(mnemo, " ".join(words), answer)
    if as_json:
        show_json(answer)
        return
    _show_results(mnemo, answer["results"], explain)
    if reconstruct and answer["results"]:
        show(f"\n{answer['reconstruction']['text']}")
    if "earlier_work" in answer:
        show(f"\n{answer['earlier_work'].removeprefix('## ')}")
    status = embeddings.status(mnemo)
    if status.problem:
        say(f"Searched by keywords only: {status.problem}")
    elif status.missing > limit:
        say(f"{counted(status.missing)} not embedded yet; `mnemo model download` finishes that.")


def _show_results(mnemo: Mnemo, results: list[dict[str, Any]], explain: bool) -> None:
    if not results:
        say("Nothing matches.")
    by_id = {result["id"]: result for result in results}
    rows = []
    for memory in queries.load(mnemo, by_id):
        result = by_id[memory.id]
        memory_id, *cells = memory_row(memory, mnemo.now())
        rows.append([memory_id, f"{result['score']:.2f}", *cells])
        notes = [f"outdated: {result['outdated']}"] if "outdated" in result else []
        notes += _explanation(result) if explain else []
        rows += [[*[""] * len(cells), "", line] for line in notes]
    show_table(rows)


def _explanation(result: dict[str, Any]) -> list[str]:
    shares = sorted(result["signals"].items(), key=lambda signal: -signal[1])
    lines = ["= " + ", ".join(f"{name} {share:+.3f}" for name, share in shares)]
    if siblings := ", ".join(map(str, result["siblings"])):
        lines.append(f"same event ({result['event']}): {siblings}")
    return lines
