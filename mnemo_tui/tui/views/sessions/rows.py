"""The list of sessions, and how each looks."""

from collections import defaultdict
from datetime import datetime, timedelta

from textual.content import Content

from mnemo_tui.core.text.tokens import fold
from mnemo_tui.core.times import age
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import log
from mnemo_tui.services.sessions.log import SessionSummary
from mnemo_tui.tui.text import dotted, fit, formatted_line, line, muted, spread
from mnemo_tui.tui.widgets.rows import Heading

_MOST_LISTED = 200
# A client that is killed never says that its session has ended.
_LIVE_FOR = timedelta(minutes=10)


def listed(mnemo: Mnemo, scope: str | None, typed: str) -> list[SessionSummary | Heading]:
    """List the sessions by project and branch: this project first, then the latest first."""
    scopes = access.scopes_to_read(mnemo, scope)
    found = log.recent(mnemo, scope=scopes[0] if scopes else None, limit=_MOST_LISTED)
    here, wanted = projects.current(mnemo), fold(typed).split()
    groups = defaultdict(list)
    ranks = list(dict.fromkeys([here, *(each.scope for each in found)]))
    for each in sorted(found, key=lambda each: ranks.index(each.scope)):
        words = fold(f"{each.id} {each.agent} {each.scope} {each.branch or ''} {_task(each)}")
        if all(word in words for word in wanted):
            groups[each.scope, each.branch].append(each)
    rows: list[SessionSummary | Heading] = []
    for (project, branch), sessions in groups.items():
        rows += [
            Heading(dotted(line(project, "bold $primary"), line(branch or "", "$primary"))),
            *sessions,
        ]
    return rows


def row(session: SessionSummary, width: int, now: datetime) -> Content:
    is_live = session.ended_at is None and now - session.active_at < _LIVE_FOR
    when = line("live", "$success") if is_live else muted(f"{age(session.active_at, now):>4}")
    stored = line(f"+{session.stored_count} " * bool(session.stored_count), "$accent")
    task = formatted_line(_task(session)) or line(session.id[:8], "$muted")
    return spread(fit(line(session.agent, "$secondary"), 7) + " " + task, stored + when, width)


def _task(session: SessionSummary) -> str:
    return session.note.task if session.note else ""
