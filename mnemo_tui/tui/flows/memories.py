"""Merging, forgetting and undoing."""

from collections.abc import Sequence

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.health import duplicates
from mnemo_tui.core.model.actor import USER
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.services import forget
from mnemo_tui.services.health import fixes
from mnemo_tui.services.memories import admission, history, related
from mnemo_tui.tui.dialogs.base import Confirm, Notice
from mnemo_tui.tui.dialogs.forms import TextForm
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import line, literal, muted
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import BLANK, Block, bullet

_MOST_QUOTED = 50


async def pick_memory(app: Shell, title: str, groups: dict[str, Sequence[Memory]]) -> Memory | None:
    """Let the user pick a memory. `groups` says why each memory is on offer."""
    options: dict[int, Option[Memory]] = {}
    for reason, found in groups.items():
        for each in found:
            options.setdefault(
                each.id, Option(each, line(f"#{each.id} {one_line(each.text)}"), muted(reason))
            )
    chosen = await app.ask(Picker(title, list(options.values())))
    return chosen.value if chosen else None


async def partner_for(app: Shell, memory: Memory) -> list[Memory]:
    """The memory to merge this one with, if the user picks one."""
    draft = Draft(text=memory.text, scope=memory.scope)
    alike = await app.services.call(admission.preview, draft, editing=memory.id)
    near = await app.services.call(related.of_memory, memory)
    groups = {
        "duplicate": alike.duplicates,
        "conflict": alike.conflicts,
        "related": near.neighbours,
    }
    if not any(groups.values()):
        app.warn(
            f"Nothing resembles #{memory.id}. "
            f"Mark the memories to merge with {app.keymap.label('mark')}."
        )
        return []
    partner = await pick_memory(app, f"Merge #{memory.id} with", groups)
    return [partner] if partner else []


async def merge(app: Shell, chosen: Sequence[Memory]) -> bool:
    async def save(text: str) -> None:
        merged = await app.services.write(fixes.merge, [each.id for each in chosen], text)
        app.say(f"Merged {counted(len(chosen))} into #{merged.id}", undoable=True)

    above = [*quotes(chosen), BLANK, muted("The text that replaces them:")]
    return await app.ask(TextForm("Merge", duplicates.survivor(chosen).text, save, above))


async def forget_for_good(app: Shell, ids: Sequence[int]) -> bool:
    doomed = await app.services.call(forget.reach, ids)
    warning = literal(
        "This erases the text from history, files and backups, and cannot be undone.", "$warning"
    )
    question = Confirm(
        f"Forget {counted(len(doomed))}?", [warning, BLANK, *quotes(doomed)], "forget"
    )
    if not await app.ask(question):
        return False
    with app.working("Forgetting"):
        forgotten = await app.services.write(forget.forget, ids, confirm=True)
    app.say(f"Forgot {counted(len(forgotten.ids))}")
    await warn_of_copies(app, forgotten.notes)
    return True


async def warn_of_copies(app: Shell, notes: Sequence[str]) -> None:
    if notes:
        await app.ask(Notice("Where a copy may remain", map(bullet, notes)))


async def undo(app: Shell, change_id: int | None = None) -> None:
    """Undo a change: by default the user's own last step, whatever agents have done since."""
    with app.working("Undoing") as work:
        undone = await app.services.write(
            history.undo, change_id, author=str(USER), progress=work.report
        )
    ids, action = undone.memory_ids, undone.change.action
    kept = len(undone.change.memory_ids) - len(ids)
    subject = f"#{ids[0]}" if len(ids) == 1 else counted(len(ids))
    if dismissed := len(undone.change.dismissed_keys):
        subject = "a finding" if dismissed == 1 else counted(dismissed, "finding")
    app.say(
        f"Undid “{action}” on {subject}" + (f"; {kept:,} changed since and stayed" if kept else "")
    )


def quotes(found: Sequence[Memory]) -> list[Block]:
    rest = len(found) - _MOST_QUOTED
    return [
        *map(labels.quoted, found[:_MOST_QUOTED]),
        *([muted(f"and {rest:,} more")] if rest > 0 else []),
    ]
