"""Stopping a text that was forgotten or made private here from returning under another UUID.

A machine that pulls a bullet before it has heard of its memory stores a copy of its own. Either
of the two may be the one that the user then forgets or makes private.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property

from mnemo_tui.core.filesync.bullets import tidy
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.memory import Memory, State
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import block_candidates, erased_wordings, memories, selections, tombstones


class Echoes:
    """Catches arriving memories that repeat a forgotten or private one.

    It serves one intake, and looks only at memories that are new to this store.
    """

    def __init__(self, change: ChangeWriter) -> None:
        self._change = change
        self._db = change.mnemo.db

    def forget(self, history: Sequence[Revision], origin: Origin) -> bool:
        """Mark an arriving memory as forgotten, for every machine, if it repeats one that is."""
        is_echo = any(
            tombstones.exists(self._db, uuid) and _are_one(origin, copied_at)
            for state in (each.state for each in history)
            for uuid, copied_at in erased_wordings.owners(self._db, state.scope, state.text).items()
            if not self._in_use(state)
        )
        if is_echo and origin.uuid:
            tombstones.add(self._db, origin.uuid, None, self._change.mnemo.now())
        return is_echo

    def withdraw(self, arrived: Memory, history: Sequence[Revision], origin: Origin) -> None:
        """Make a memory that has just arrived private, if it repeats one that is."""
        for state in (each.state for each in history if self._private):
            private = self._private.get((state.scope, fingerprint(tidy(state.text))))
            copied_at = private.created_at if private and _is_copy(private.author) else None
            if private and _are_one(origin, copied_at):
                self._change.update(arrived, privacy=Privacy.PRIVATE)
                if arrived.text == private.text:
                    self._change.update(arrived, status=Status.CONSOLIDATED, successor=private.uuid)
                return

    def _in_use(self, state: State) -> bool:
        """Tell whether an active memory has this text, since the user may have stored it again."""
        return bool(memories.with_text(self._db, state.text, state.scope, Status.ACTIVE))

    @cached_property
    def _private(self) -> dict[tuple[str, str], Memory]:
        """The private memories, by scope and by each wording that a file may have shown."""
        found = selections.find(self._db, Selection(statuses=None, privacies=(Privacy.PRIVATE,)))
        return {
            (memory.scope, fingerprint(text)): memory
            for memory in found
            for text in block_candidates.shown_wordings(self._db, [memory.id])
        }


def _are_one(arriving: Origin, copied_at: datetime | None) -> bool:
    """Whether the arriving memory is a copy of a bullet, or what ours was a copy of."""
    is_original = copied_at and arriving.created_at and arriving.created_at <= copied_at
    return bool(is_original) or _is_copy(arriving.author)


def _is_copy(author: str | None) -> bool:
    return (author or "").startswith("file:")
