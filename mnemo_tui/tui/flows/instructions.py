"""Editing an instruction file, and sharing memories into one."""

from collections.abc import Sequence
from pathlib import Path

from mnemo_tui.core.display import counted
from mnemo_tui.files.paths import path_from
from mnemo_tui.services.instructions import editing
from mnemo_tui.tui.dialogs.base import Confirm
from mnemo_tui.tui.dialogs.file_form import FileForm
from mnemo_tui.tui.external_editor import edit_copy
from mnemo_tui.tui.flows.memories import quotes
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import literal
from mnemo_tui.tui.widgets.page import BLANK, bullet


async def edit_line(app: Shell, path: Path, line: int, *, outside: bool = False) -> bool:
    """Edit a file at a line, and say whether it was saved.

    With `outside`, the user's editor gets a copy of it.
    """
    opened = await app.services.call(editing.open_file, path)
    typed = edit_copy(app, opened.decoded.unix_text, path.name, line) if outside else None
    if typed == opened.decoded.unix_text:
        return False
    return await app.ask(FileForm(opened, path_from(app.mnemo.cwd, path), line, typed))


async def share(app: Shell, ids: Sequence[int]) -> bool:
    plan = await app.services.call(editing.plan_sharing, ids)
    name, subject = path_from(app.mnemo.cwd, plan.file), counted(len(plan.memories))
    effects = {
        f"Whoever can read {name} will see the text.": True,
        f"mnemo adds its block to {name}, and leaves the rest as it is.": not plan.is_linked,
        f"What is global moves to {plan.project}.": any(
            each.scope != plan.project for each in plan.memories
        ),
    }
    notes = (bullet(literal(text)) for text, applies in effects.items() if applies)
    question = Confirm(f"Share {subject}?", [*quotes(plan.memories), BLANK, *notes], "share")
    if plan.needs_consent and not await app.ask(question):
        return False
    await app.services.write(editing.share, plan)
    app.say(f"Shared {subject} into {name}", undoable=True)
    return True
