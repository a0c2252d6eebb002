"""`mnemo bulk-edit`."""

import sys
from itertools import count

import click

from mnemo_tui.cli.listing import filter_options
from mnemo_tui.cli.options import pass_mnemo, yes_option
from mnemo_tui.cli.output import agrees, fail, say, show
from mnemo_tui.core.errors import MnemoError, RefusedError, describe
from mnemo_tui.core.model.memory import State
from mnemo_tui.core.model.revision import differences
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import bulk_edit
from mnemo_tui.services.memories.bulk_edit import BulkEdit, Plan

_MOST_SCRIPTED_TRIES = 5


@click.command("bulk-edit")
@pass_mnemo
@filter_options
@yes_option
def bulk_edit_command(
    mnemo: Mnemo, selection: Selection, order: Order, limit: int, yes: bool
) -> None:
    """Edit many memories at once, as TOML in $EDITOR.

    Change, add or delete entries. You see the differences before they are saved as one undoable
    step. Deleting an entry archives its memory. The filters are those of `mnemo list`.

    \b
    Examples:
      mnemo bulk-edit --category workflow
      mnemo bulk-edit --scope all --author agent
    """
    edit = bulk_edit.begin(mnemo, selection, order, limit)
    try:
        saved = _edit_until_saved(mnemo, edit, yes)
    except (MnemoError, OSError, click.ClickException) as error:
        cause = error.message if isinstance(error, click.ClickException) else describe(error)
        say(f"Your draft is in {edit.path}")
        fail(cause)
    say(f"{saved.summary}; `mnemo undo` takes it back." if saved else "Nothing was changed.")


def _edit_until_saved(mnemo: Mnemo, edit: BulkEdit, yes: bool) -> Plan:
    for tries in count(1):
        before = edit.path.read_bytes()
        click.edit(filename=str(edit.path))
        try:
            if (saved := _save(mnemo, edit, yes)) is not None:
                return saved
            break
        except MnemoError as error:
            is_untouched = edit.path.read_bytes() == before
            edit.explain(str(error))
            if not _wants_another_try(error, is_untouched, tries):
                raise
    raise RefusedError("not confirmed, so nothing was changed")


def _wants_another_try(error: MnemoError, is_untouched: bool, tries: int) -> bool:
    """Decide whether to open a refused draft again.

    Closing the editor without a change is how a person gives up. A script may never do so.
    """
    if not sys.stdin.isatty():
        return not is_untouched and tries < _MOST_SCRIPTED_TRIES
    return not is_untouched or agrees(f"Not saved: {error}\nEdit the draft again?")


def _save(mnemo: Mnemo, edit: BulkEdit, yes: bool) -> Plan | None:
    """Show the changes and save them, or return None if the user declines."""
    plan = bulk_edit.plan(mnemo, edit)
    _show_differences(plan)
    if plan and not (yes or agrees("Save these changes?")):
        return None
    bulk_edit.apply(mnemo, edit, plan)
    return plan


def _show_differences(plan: Plan) -> None:
    for before, after in plan.changed:
        show(f"memory {before.id}" + f": {before.text}" * (before.text == after.text))
        for name in differences(before, after):
            show(f"  - {_field(before, name)}\n  + {_field(after, name)}")
    for state in plan.added:
        show(f"new ({state.category}, {state.scope})\n  + {state.text}")
    for memory in plan.archived:
        show(f"memory {memory.id}, to be archived\n  - {memory.text}")


def _field(state: State, name: str) -> str:
    value = getattr(state, name)
    spelled = ", ".join(value) if isinstance(value, tuple) else str(value)
    return spelled if name == "text" else f"{name}: {spelled}"
