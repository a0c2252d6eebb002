"""`mnemo sessions`."""

from collections.abc import Sequence
from datetime import datetime

import click

from mnemo_tui.cli.options import LIMIT, json_option, pass_mnemo
from mnemo_tui.cli.output import memory_row, say, show, show_json, show_table
from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.sessions import handover_text
from mnemo_tui.core.times import age, ago, local
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import log

_SHORTEST_ID = 8
_LONGEST_LINE = 100
_NOTE_CHARS = 3000


@click.command("sessions")
@click.argument("session", required=False)
@click.option("--limit", "-n", type=LIMIT, default=50, metavar="N", help="How many to list.")
@json_option
@pass_mnemo
def sessions_command(mnemo: Mnemo, session: str | None, limit: int, as_json: bool) -> None:
    """Show what recent sessions were told, and what they left.

    SESSION is the agent's own id for a session, or the start of it.

    \b
    Examples:
      mnemo sessions
      mnemo sessions 3f9c
    """
    found = log.report(mnemo, session) if session else log.recent(mnemo, limit=limit)
    if as_json:
        show_json(found)
    elif isinstance(found, log.SessionReport):
        _show_report(found, mnemo.now())
    elif found:
        _show_list(found, mnemo.now())
    else:
        say("No session in the last 30 days. `mnemo install` connects your agents.")


def _show_list(sessions: Sequence[log.SessionSummary], now: datetime) -> None:
    def short(session: str) -> str:
        others = [each.id for each in sessions if each.id != session]
        starts = (session[:length] for length in range(_SHORTEST_ID, len(session)))
        return next((s for s in starts if not any(each.startswith(s) for each in others)), session)

    rows = [
        [
            short(each.id),
            each.agent,
            each.scope,
            each.branch or "",
            age(each.active_at, now),
            f"{each.chars:,}",
            each.stored_count,
            one_line(each.note.task, _LONGEST_LINE) if each.note else "",
        ]
        for each in sessions
    ]
    show_table([["session", "agent", "project", "branch", "age", "chars", "stored", "task"], *rows])


def _show_report(report: log.SessionReport, now: datetime) -> None:
    branch = f" on {report.branch}" if report.branch else ""
    show(f"Session {report.id}: {report.agent or 'an agent'} in {report.scope}{branch}")
    told = f"{counted(report.chars, 'character')} in {counted(report.delivery_count, 'delivery')}"
    show(f"Started {ago(report.started_at, now)} in {report.folder}, and was told {told}.")
    for delivery in report.deliveries:
        _show_delivery(delivery)
    if report.stored:
        show("\nStored")
        show_table(["", *memory_row(each, now)] for each in report.stored)
    left: list[handover_text.Handover] = [*report.checkpoints, *filter(None, [report.note])]
    for each in left:
        title, *lines = handover_text.lines(each, now, _NOTE_CHARS)
        show("\n" + "\n  ".join([title.removeprefix("## "), *lines]))


def _show_delivery(delivery: log.Delivery) -> None:
    size = counted(delivery.chars, "character") + f", {delivery.cut:,} cut" * bool(delivery.cut)
    trigger = f": {one_line(delivery.trigger, _LONGEST_LINE)}" if delivery.trigger else ""
    show(f"\n{local(delivery.at):%b %d %H:%M}  {delivery.moment} ({size}){trigger}")
    for extra in delivery.extras:
        show(f"  {extra}")
    show_table(
        [
            "",
            each.id,
            each.reason + " (cut)" * each.is_cut + " (not relevant here)" * each.is_irrelevant,
            one_line(each.text, _LONGEST_LINE),
        ]
        for each in delivery.memories
    )
