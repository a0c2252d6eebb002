"""Editing many memories at once in the user's editor."""

from collections.abc import Iterator

from mnemo_tui.core.errors import MnemoError, RefusedError
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.memories import bulk_edit
from mnemo_tui.services.memories.bulk_edit import BulkEdit, Plan
from mnemo_tui.tui.dialogs.base import Confirm
from mnemo_tui.tui.external_editor import edit_file
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import line, literal, muted
from mnemo_tui.tui.widgets.diffs import REMOVED, diff
from mnemo_tui.tui.widgets.page import BLANK, Block, Section, problem

_MOST_DIFFS = 200


async def run(app: Shell, selection: Selection) -> bool:
    """Edit the selected memories in the user's editor, and say whether anything was saved.

    Only the user's own answer discards the draft.
    """
    with app.working("Writing the draft"):
        edit = await app.services.call(bulk_edit.begin, selection)
    while True:
        before = edit.path.read_bytes()
        try:
            edit_file(app, edit.path)
        except RefusedError as error:
            raise RefusedError(f"{error}. Your draft is in {edit.path}") from None
        try:
            if (is_saved := await _save(app, edit)) is not None:
                return is_saved
            reason: Block = literal("Your changes have not been saved.")
        except MnemoError as error:
            is_untouched = edit.path.read_bytes() == before
            edit.explain(str(error))
            if not is_untouched:
                continue
            reason = problem(f"Not saved: {error}")
        if await app.ask(Confirm("Discard your draft?", [reason], "discard", "keep editing")):
            edit.discard()
            return False


async def _save(app: Shell, edit: BulkEdit) -> bool | None:
    """Confirm and save the draft, and say whether it changed anything.

    None means that the user declined.
    """
    plan = await app.services.call(bulk_edit.plan, edit)
    if plan and not await app.ask(Confirm("Save these changes?", list(_shown(plan)), "save")):
        return None
    with app.working("Saving"):
        await app.services.write(bulk_edit.apply, edit, plan)
    app.say(plan.summary or "Nothing was changed", undoable=bool(plan))
    return bool(plan)


def _shown(plan: Plan) -> Iterator[Block]:
    yield line(f"{plan.summary}, in one step that can be undone.")
    for before, after in plan.changed[:_MOST_DIFFS]:
        yield from (Section(f"#{before.id}"), *diff(before, after))
    for state in plan.added[:_MOST_DIFFS]:
        yield from (Section(f"New · {state.category} · {state.scope}"), *diff(None, state))
    for memory in plan.archived[:_MOST_DIFFS]:
        yield from (Section(f"#{memory.id} · archived"), literal(memory.text, REMOVED))
    if max(len(plan.changed), len(plan.added), len(plan.archived)) > _MOST_DIFFS:
        yield from (BLANK, muted(f"Only the first {_MOST_DIFFS} of each kind are shown."))
