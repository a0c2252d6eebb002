"""`mnemo reminders`."""

import click

from mnemo_tui.cli.options import ids_argument, inherited, json_option, pass_mnemo, scope_option
from mnemo_tui.cli.output import say, show_json, show_table
from mnemo_tui.core.reminders.reminder import MAX_DAYS, Reminder, ReminderStatus, trigger_words
from mnemo_tui.services import reminders
from mnemo_tui.services.context import Mnemo

_all_option = click.option(
    "--all",
    "everything",
    is_flag=True,
    callback=inherited,
    help="Include the fired, dismissed and expired.",
)


@click.group("reminders", invoke_without_command=True)
@scope_option
@_all_option
@json_option
@click.pass_context
def reminders_command(ctx: click.Context, /, **options: object) -> None:
    """Manage reminders, and those that mnemo suggests.

    A reminder fires once, when an agent's search or your prompt holds the words of its trigger.
    `mnemo config set reminders.predictions false` switches suggestions off.

    \b
    Examples:
      mnemo reminders
      mnemo reminders add "deploy" "Run the migrations first"
      mnemo reminders accept 4
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_reminders, **options)


@reminders_command.command("list")
@scope_option
@_all_option
@json_option
@pass_mnemo
def list_reminders(mnemo: Mnemo, scope: str | None, everything: bool, as_json: bool) -> None:
    """List the waiting reminders and the suggestions."""
    found = reminders.listing(mnemo, scope, everything=everything)
    if as_json:
        show_json(found)
    elif found:
        show_table([("ID", "STATUS", "SCOPE", "TRIGGER", "ACTION"), *map(_row, found)])
    else:
        say("No reminders. `mnemo reminders add TRIGGER ACTION` sets one.")


@reminders_command.command("add")
@click.argument("trigger")
@click.argument("action")
@click.option(
    "--scope", "-s", callback=inherited, help="global or a project's name. Default: this project."
)
@click.option("--days", type=click.IntRange(1, MAX_DAYS), help="Expire after this many days.")
@json_option
@pass_mnemo
def add_reminder(
    mnemo: Mnemo, trigger: str, action: str, scope: str | None, days: int | None, as_json: bool
) -> None:
    """Bring up ACTION when the words of TRIGGER next occur."""
    reminder = reminders.set_reminder(mnemo, trigger, action, scope=scope, expires_in_days=days)
    if as_json:
        show_json(reminder)
    else:
        _say_waiting(reminder)


@reminders_command.command("accept")
@ids_argument
@pass_mnemo
def accept_reminders(mnemo: Mnemo, ids: tuple[int, ...]) -> None:
    """Keep a suggestion as a reminder, or set a fired one again."""
    for each in ids:
        _say_waiting(reminders.accept(mnemo, each))


@reminders_command.command("dismiss")
@ids_argument
@pass_mnemo
def dismiss_reminders(mnemo: Mnemo, ids: tuple[int, ...]) -> None:
    """Cancel a reminder, or turn a suggestion down for good."""
    for each in ids:
        say(f"Dismissed reminder {reminders.dismiss(mnemo, each).id}.")


@reminders_command.command("delete")
@ids_argument
@pass_mnemo
def delete_reminders(mnemo: Mnemo, ids: tuple[int, ...]) -> None:
    """Erase a reminder and its text."""
    for each in ids:
        say(f"Deleted reminder {reminders.delete(mnemo, each).id}.")


def _row(reminder: Reminder) -> list[object]:
    action = reminder.action
    if reminder.status is ReminderStatus.SUGGESTED:
        action += f" ({reminder.confidence:.0%}: {reminder.evidence})"
    return [reminder.id, reminder.status, reminder.scope, reminder.trigger, action]


def _say_waiting(reminder: Reminder) -> None:
    words = ", ".join(trigger_words(reminder.trigger))
    say(f"Reminder {reminder.id} ({reminder.scope}) waits for: {words}")
