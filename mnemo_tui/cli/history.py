"""Commands about the past: history, undo, audit."""

import click

from mnemo_tui.cli.options import LIMIT, id_argument, json_option, pass_mnemo
from mnemo_tui.cli.output import say, show, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.core.model.memory import State
from mnemo_tui.core.model.revision import Revision, differences
from mnemo_tui.core.serialize import plain
from mnemo_tui.core.times import stamp
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import history

_IDS_SHOWN = 6


@click.command("history")
@id_argument
@json_option
@pass_mnemo
def history_command(mnemo: Mnemo, memory_id: int, as_json: bool) -> None:
    """Show every revision of a memory, oldest first.

    \b
    Example:
      mnemo history 12
    """
    revisions = history.of_memory(mnemo, memory_id)
    if as_json:
        show_json([_flat(number, each) for number, each in enumerate(revisions, 1)])
        return
    before = None
    for number, revision in enumerate(revisions, 1):
        show(f"{number}  {stamp(revision.at)}  {revision.action} by {revision.author}")
        for line in _difference_lines(before, revision.state):
            show(f"   {line}")
        before = revision.state


@click.command("undo")
@click.argument("change", type=click.IntRange(1, 2**63 - 1), required=False)
@json_option
@pass_mnemo
def undo_command(mnemo: Mnemo, change: int | None, as_json: bool) -> None:
    """Take back the last change, whoever made it.

    Repeat it to go further back. What the change added is archived.

    \b
    Examples:
      mnemo undo
      mnemo undo 57     one change, as numbered by `mnemo audit`
    """
    undone = history.undo(mnemo, change)
    if as_json:
        show_json(undone)
    target = undone.change
    which = _ids(": ", undone.memory_ids)
    say(f"Undid change {target.id} ({target.action} by {target.author}){which}.")
    if kept := len(target.memory_ids) - len(undone.memory_ids):
        say(f"Left {counted(kept)} alone, for having changed again since.")


@click.command("audit")
@click.option("--author", help="user, agent, file, remote, or one such as agent:codex.")
@click.option("--limit", "-n", type=LIMIT, default=50, metavar="N", help="Default: 50.")
@json_option
@pass_mnemo
def audit_command(mnemo: Mnemo, author: str | None, limit: int, as_json: bool) -> None:
    """Show who did what, newest first.

    \b
    Example:
      mnemo audit --author agent
    """
    changes = history.activity(mnemo, limit, author)
    if as_json:
        show_json(changes)
        return
    show_table(
        (
            each.id,
            stamp(each.at),
            each.author,
            f"{each.action} (undone)" if each.undone else each.action,
            each.note + _ids("; " * bool(each.note), each.memory_ids),
        )
        for each in changes
    )


def _flat(number: int, revision: Revision) -> dict[str, object]:
    view = plain(revision)
    state = view.pop("state")
    return {"revision": number, **view, **state}


def _difference_lines(before: State | None, after: State) -> list[str]:
    if before is None:
        return [f"+ {after.text}"]
    old, lines = plain(before), []
    for name, value in plain(differences(before, after)).items():
        if name == "text":
            lines += [f"- {before.text}", f"+ {value}"]
        else:
            lines.append(f"{name}: {_spelled(old[name])} -> {_spelled(value)}")
    return lines


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        value = ", ".join(value)
    return "none" if value in (None, "") else str(value)


def _ids(lead: str, ids: tuple[int, ...]) -> str:
    if not ids:
        return ""
    if len(ids) > _IDS_SHOWN:
        return lead + counted(len(ids))
    return f"{lead}{'memory' if len(ids) == 1 else 'memories'} {', '.join(map(str, ids))}"
