"""Commands that write memories: add, edit, archive, restore, pin."""

from typing import Any, cast

import click

from mnemo_tui.cli.options import (
    OneOf,
    category_option,
    id_argument,
    ids_argument,
    json_option,
    pass_mnemo,
)
from mnemo_tui.cli.output import report_memories, say, show, show_json, shown_if_refused
from mnemo_tui.core.display import one_line
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.files.text import decode, read_input
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import admission, editing, history, placing, queries

_LARGEST_INPUT = 1_000_000

_scope_option = click.option("--scope", "-s", help="global, or a project's name.")
_privacy_option = click.option("--privacy", "-p", type=OneOf(Privacy), help=", ".join(Privacy))
_tag_option = click.option("--tag", "-t", "tags", multiple=True, help="May be repeated.")
_path_option = click.option(
    "--path",
    "paths",
    multiple=True,
    metavar="GLOB",
    help="A file or folder that it is about, from the project's root. May be repeated.",
)
_importance_option = click.option("--importance", type=click.FloatRange(0, 1), help="0 to 1.")


@click.command("add")
@click.argument("text")
@category_option
@_scope_option
@_privacy_option
@_tag_option
@_path_option
@_importance_option
@click.option("--replaces", type=int, metavar="ID", help="The memory that this one corrects.")
@json_option
@pass_mnemo
def add_command(mnemo: Mnemo, text: str, replaces: int | None, as_json: bool, **given: Any) -> None:
    """Remember something, and print its id.

    The category and scope are inferred unless given. With - as TEXT, reads standard input.

    \b
    Examples:
      mnemo add "Use pnpm, never npm"
      mnemo add "CI runs on Node 24" --privacy shared --tag ci
      mnemo add "The queue is NATS" --replaces 12
    """
    draft = Draft(text=_typed(text), **_without_blanks(given))
    stored = admission.store(mnemo, draft, replaces=replaces)
    memory = stored.memory
    show_json(memory) if as_json else show(str(memory.id))
    verb = "Stored as" if stored.is_new else "Already stored as"
    say(f"{verb} memory {memory.id} ({memory.category}, {memory.scope}, {memory.privacy}).")
    if note := placing.remark_on(mnemo, memory):
        say(note)
    for other in stored.conflicts:
        say(f"It may conflict with memory {other.id}: {one_line(other.text, 200)}")


@click.command("edit")
@id_argument
@click.option("--text", help="The new text; - reads standard input.")
@category_option
@_scope_option
@_privacy_option
@_tag_option
@_path_option
@_importance_option
@click.option("--trust", type=click.FloatRange(0, 1), help="0 to 1.")
@json_option
@pass_mnemo
def edit_command(
    mnemo: Mnemo, memory_id: int, text: str | None, as_json: bool, **given: Any
) -> None:
    """Change a memory. With no options, opens its text in $EDITOR.

    Tags and paths replace the old ones, and --tag "" or --path "" removes them all.

    \b
    Examples:
      mnemo edit 12 --text "The queue is NATS"
      mnemo edit 12 --scope global --privacy private
    """
    edits = cast(Edits, _without_blanks(given))
    if text is not None:
        edits["text"] = _typed(text)
    memory = editing.edit(mnemo, memory_id, **edits) if edits else _edit_in_editor(mnemo, memory_id)
    show_json(memory) if as_json else report_memories("Saved", [memory])


@click.command("archive")
@ids_argument
@json_option
@pass_mnemo
def archive_command(mnemo: Mnemo, ids: tuple[int, ...], as_json: bool) -> None:
    """Take memories out of use, keeping them.

    \b
    Example:
      mnemo archive 12 14
    """
    report_memories("Archived", editing.archive(mnemo, ids), as_json)


@click.command("restore")
@ids_argument
@click.option("--revision", type=int, metavar="N", help="Go back to this revision instead.")
@json_option
@pass_mnemo
def restore_command(
    mnemo: Mnemo, ids: tuple[int, ...], revision: int | None, as_json: bool
) -> None:
    """Make memories active again, or bring back a revision.

    \b
    Examples:
      mnemo restore 12
      mnemo restore 12 --revision 1     as numbered by `mnemo history 12`
    """
    if revision is None:
        restored = editing.restore(mnemo, ids)
    elif len(ids) == 1:
        restored = [history.revert(mnemo, ids[0], revision)]
    else:
        raise click.UsageError("--revision goes with one ID")
    report_memories("Restored", restored, as_json)


@click.command("pin")
@ids_argument
@click.option("--off", is_flag=True, help="Unpin.")
@json_option
@pass_mnemo
def pin_command(mnemo: Mnemo, ids: tuple[int, ...], off: bool, as_json: bool) -> None:
    """Keep memories from fading, and first in every brief.

    \b
    Examples:
      mnemo pin 12
      mnemo pin 12 --off
    """
    report_memories("Unpinned" if off else "Pinned", editing.pin(mnemo, ids, not off), as_json)


def _typed(text: str) -> str:
    if text == "-":
        text = decode(read_input(_LARGEST_INPUT), "the input").unix_text
    return text.strip()


def _without_blanks(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def _edit_in_editor(mnemo: Mnemo, memory_id: int) -> Memory:
    opened = queries.get(mnemo, memory_id)
    typed = (click.edit(opened.text + "\n", extension=".md", require_save=False) or "").strip()
    with shown_if_refused(typed):
        return editing.edit(mnemo, memory_id, opened=opened, text=typed)
