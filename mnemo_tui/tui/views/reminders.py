"""Reminders that wait for their trigger, and the suggestions that were predicted."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.core.reminders.reminder import Reminder, ReminderStatus
from mnemo_tui.services import reminders, settings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.tui.dialogs.base import Confirm
from mnemo_tui.tui.dialogs.forms import Prompt
from mnemo_tui.tui.jobs import coalesced, job
from mnemo_tui.tui.text import gauge, key_hint, line, literal, muted, spread
from mnemo_tui.tui.views.base import View
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import BLANK, Block, Page, fact
from mnemo_tui.tui.widgets.rows import Heading, Rows, heading

_PREDICTIONS = "reminders.predictions"
_HEADINGS = {ReminderStatus.PENDING: "Waiting", ReminderStatus.SUGGESTED: "Suggestions"}


class Reminders(View):
    def __init__(self) -> None:
        super().__init__()
        self._rows: Rows[Reminder] = Rows(_draw, key=lambda each: each.id, classes="pane main")
        self._detail = Page(id="detail")

    def compose(self) -> ComposeResult:
        self._rows.when_empty = (
            literal("No reminders.")
            + muted(
                "\n\nA reminder reaches your agent when a prompt or a search holds its trigger.\n\n"
            )
            + key_hint(self.app.keymap.label("remind"), "sets one")
        )
        yield Container(self._rows, self._detail, classes="split")

    @coalesced
    async def reload(self) -> None:
        found = await self.services.call(reminders.listing, self.app.scope, everything=True)
        is_predicting = await self.services.call(settings.get, _PREDICTIONS)
        rows: list[Reminder | Heading] = []
        for title, group in groupby(found, lambda each: _HEADINGS.get(each.status, "Over")):
            rows += [heading(title), *group]
        self._rows.set_titles("Reminders", f"suggestions {'on' if is_predicting else 'off'}")
        self._rows.show(rows)

    def on_rows_moved(self) -> None:
        reminder = self._rows.current
        self._detail.show(_described(reminder, self.app.mnemo.now()) if reminder else ())
        self.screen.refresh_bindings()

    def can(self, action: str) -> bool:
        if action not in ("accept", "dismiss", "delete"):
            return True
        if (reminder := self._rows.current) is None:
            return False
        is_waiting = reminder.status is ReminderStatus.PENDING
        return {"accept": not is_waiting, "dismiss": reminder.status.is_open}.get(action, True)

    def do_remind(self) -> None:
        async def save(trigger: str, action: str) -> None:
            scope = None if self.app.scope == ALL_SCOPES else self.app.scope
            await self.services.write(reminders.set_reminder, trigger, action, scope=scope)
            self.app.say("Reminder set")

        fields = {"When": "deploy billing", "Remind": "Run the migration first"}
        note = "It fires when a prompt or a search holds every word of the trigger."
        self.app.push_screen(Prompt("New reminder", fields, save, note))

    @job
    async def _apply(self, done: str, service: Callable[[Mnemo, int], Reminder]) -> None:
        if self._rows.current:
            await self.services.write(service, self._rows.current.id)
            self.app.say(done)

    def do_accept(self) -> None:
        self._apply("Reminder set", reminders.accept)

    def do_dismiss(self) -> None:
        self._apply("Dismissed", reminders.dismiss)

    @job
    async def do_delete(self) -> None:
        if (reminder := self._rows.current) is None:
            return
        if await self.app.ask(
            Confirm("Delete this reminder?", [literal(reminder.action)], "delete")
        ):
            await self.services.write(reminders.delete, reminder.id)
            self.app.say("Deleted")

    @job
    async def do_predictions(self) -> None:
        wanted = "off" if await self.services.call(settings.get, _PREDICTIONS) else "on"
        await self.services.write(settings.change, _PREDICTIONS, wanted)
        self.app.say(f"Suggestions are {wanted}")
        self.reload()


def _draw(reminder: Reminder, width: int) -> Content:
    is_open = reminder.status.is_open
    trigger = line(reminder.trigger, "$accent" if is_open else "$muted").truncate(
        width // 3, ellipsis=True
    )
    text = trigger + muted(" → ") + line(reminder.action, "" if is_open else "$muted")
    return spread(text, muted(reminder.scope if is_open else reminder.status), width)


def _described(reminder: Reminder, now: datetime) -> Iterator[Block]:
    yield literal(reminder.action, "bold")
    yield BLANK
    yield fact("When", reminder.trigger)
    if reminder.evidence:
        yield fact("Because", reminder.evidence)
        yield fact(
            "Confidence", gauge(reminder.confidence, 10, "$primary") + f" {reminder.confidence:.2f}"
        )
    yield fact("Scope", reminder.scope)
    yield fact("Author", labels.author(reminder.author))
    yield fact("Created", labels.when(reminder.created_at, now))
    if reminder.fired_at:
        yield fact("Fired", labels.when(reminder.fired_at, now))
    if reminder.expires_at:
        yield fact("Expires", labels.minute(reminder.expires_at))
