"""Editing many memories as one document, and saving it as one undoable step."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.errors import InvalidError, MnemoError, StaleError
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.limits import check_state
from mnemo_tui.core.model.memory import Edits, Memory, State
from mnemo_tui.core.model.revision import clashes, differences
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.files.atomic import write_private
from mnemo_tui.files.text import read_text
from mnemo_tui.formats import bulk_document
from mnemo_tui.formats.bulk_document import Entry
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import admission, queries
from mnemo_tui.services.memories.gate import ChangeWriter, complete


@dataclass
class BulkEdit:
    """A draft, and the memories as it first showed them."""

    path: Path
    """A private file outside the data folder, where no backup or sync picks it up."""
    selection: Selection
    opened: dict[int, Memory]
    shown: dict[int | None, Edits]
    """The values as they read back from the untouched document."""
    clashes: dict[int, Memory]
    """Memories that someone else changed, as the note in the draft showed them."""

    def explain(self, cause: str) -> None:
        """Put the reason for a refused save at the top of the draft."""
        noted = bulk_document.with_note(read_text(self.path, errors="replace"), cause)
        write_private(self.path, noted.encode())

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


@dataclass(frozen=True)
class Plan:
    changed: list[tuple[Memory, State]]
    added: list[State]
    archived: list[Memory]

    def __bool__(self) -> bool:
        return bool(self.changed or self.added or self.archived)

    @property
    def summary(self) -> str:
        sizes = (len(self.changed), len(self.added), len(self.archived))
        parts = zip(sizes, ("changed", "added", "archived"), strict=True)
        return ", ".join(f"{counted(size)} {verb}" for size, verb in parts if size)


def begin(mnemo: Mnemo, selection: Selection, order: Order = Order.ID, limit: int = -1) -> BulkEdit:
    found = queries.find(mnemo, selection, order, limit)
    text = bulk_document.write(found)
    handle, name = tempfile.mkstemp(prefix="mnemo-", suffix=".toml")
    with os.fdopen(handle, "wb") as file:
        file.write(text.encode())
    shown = {each.memory_id: each.values for each in bulk_document.read(text)}
    return BulkEdit(Path(name), selection, {each.id: each for each in found}, shown, {})


def plan(mnemo: Mnemo, edit: BulkEdit) -> Plan:
    """What saving the draft would do. Raises with the cause if it cannot be saved."""
    text = read_text(edit.path)
    if not text.strip():
        return Plan([], [], [])
    if not bulk_document.has_note(text):
        edit.opened |= edit.clashes
    left, changed, added = dict(edit.opened), [], []
    for entry in bulk_document.read(text):
        with _blaming(entry):
            if entry.memory_id is None:
                added.append(_checked(complete(mnemo, _draft(edit.selection, entry))))
            elif (before := left.pop(entry.memory_id, None)) is None:
                raise InvalidError("its id comes twice or was not opened; a new entry has no id")
            elif (after := _edited(before, edit.shown[before.id], entry)) != before.state:
                changed.append((before, _checked(after)))
    archived = [each for each in left.values() if each.status is not Status.ARCHIVED]
    found = Plan(changed, added, archived)
    _refuse_clashes(mnemo, edit, found)
    return found


def apply(mnemo: Mnemo, edit: BulkEdit, wanted: Plan) -> None:
    """Save all of the plan or none of it, and then remove the draft."""
    with ChangeWriter(mnemo, "bulk edit", typed=True) as change:
        _refuse_clashes(mnemo, edit, wanted)
        for memory in queries.load(mnemo, (each.id for each in wanted.archived)):
            change.update(memory, status=Status.ARCHIVED)
        for before, after in wanted.changed:
            change.update(before, **differences(before, after) | Edits(reviewed=True))
        for state in wanted.added:
            admission.find_or_create(change, Draft(**vars(state)))
    edit.discard()


@contextmanager
def _blaming(entry: Entry) -> Iterator[None]:
    try:
        yield
    except MnemoError as error:
        raise InvalidError(f"{entry.name}: {error}") from None


def _draft(selection: Selection, entry: Entry) -> Draft:
    """Make a draft of a new entry.

    A new entry belongs where the document came from, unless it says otherwise.
    """
    categories, scopes = selection.categories or (), selection.scopes or ()
    draft = Draft(
        text="",
        category=categories[0] if len(categories) == 1 else None,
        scope=scopes[0] if len(scopes) == 1 else None,
        tags=(selection.tag,) if selection.tag else (),
    )
    return replace(draft, **entry.values)


def _edited(before: Memory, shown: Edits, entry: Entry) -> State:
    typed = {name: value for name, value in entry.values.items() if value != shown.get(name)}
    return replace(before.state, **typed)  # type: ignore[arg-type]


def _checked(state: State) -> State:
    check_state(state)
    refuse_secrets(*state.texts)
    return state


def _refuse_clashes(mnemo: Mnemo, edit: BulkEdit, wanted: Plan) -> None:
    """Refuse a plan that clashes with what someone else has changed meanwhile.

    Nobody's change to a field is overwritten, nor a new wording archived, before it is seen.
    """
    touched = [(before, differences(before, after)) for before, after in wanted.changed]
    touched += [(each, Edits(text=each.text)) for each in wanted.archived]
    current = {each.id: each for each in queries.load(mnemo, (each.id for each, _ in touched))}
    if gone := [before.id for before, _ in wanted.changed if before.id not in current]:
        raise StaleError(f"memory {gone[0]} was forgotten meanwhile; delete its entry or its id")
    lines, edit.clashes = [], {}
    for before, own in touched:
        now = current.get(before.id, before)
        for name in clashes(before, now, own):
            lines.append(
                f"the {name} of memory {now.id} is now: {one_line(str(getattr(now, name)))}"
            )
            edit.clashes[now.id] = now
    if lines:
        way_out = "Change the entry to match, or delete this note to save yours over theirs."
        raise StaleError(
            "\n".join(["someone else changed it while you were editing.", *lines, way_out])
        )
