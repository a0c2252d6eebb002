"""Stopping a text that was forgotten or made private here from returning under another UUID.

A machine that pulls a bullet before it has heard of its memory stores a copy of its own. Either
of the two may be the one that the user then forgets or makes private.
"""

from collections.abc import Sequence
from dataclasses import replace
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
    """Catches what arrives in one intake and repeats a forgotten or private memory.

    A memory that is new to this store shares the fate of the one that it repeats. One that this
    store holds stays in use, and only loses that wording.
    """

    def __init__(self, change: ChangeWriter) -> None:
        self._change = change
        self._db = change.mnemo.db

    def forget(self, history: Sequence[Revision], origin: Origin) -> bool:
        """Mark an arriving memory as forgotten, for every machine, if it repeats one that is."""
        is_echo = any(self._repeats_forgotten(each.state, origin) for each in history)
        if is_echo and origin.uuid:
            tombstones.add(self._db, origin.uuid, None, self._change.mnemo.now())
        return is_echo

    def withdraw(self, arrived: Memory, history: Sequence[Revision], origin: Origin) -> None:
        """Make a memory that has just arrived private, if it repeats one that is."""
        for revision in history:
            if private := self._repeated_private(revision.state, origin):
                self._change.update(arrived, privacy=Privacy.PRIVATE)
                if arrived.text == private.text:
                    self._change.update(arrived, status=Status.CONSOLIDATED, successor=private.uuid)
                return

    def cleaned(self, history: Sequence[Revision], new: Sequence[Revision]) -> list[Revision]:
        """Give a held memory's new revisions, as if none had brought a forgotten or private text.

        One comes along if another machine has merged its copy into this memory, or has taken one
        bullet for a rewording of the other.
        """
        own = {each.state.text for each in history}
        echoed = {
            each.state.text for each in new if each.state.text not in own and self._echoes(each)
        }
        states = {each.uuid: each.state for each in history}
        for revision in new:
            state = revision.state
            if state.text in echoed:
                before = states.get(revision.parent or "", history[-1].state)
                state = replace(state, text=before.text, summary=before.summary)
            states[revision.uuid] = state
        return [replace(each, state=states[each.uuid]) for each in new]

    def share_afresh(self, memory: Memory) -> None:
        """Withdraw a memory's revisions from the remote and other machines, and share it again."""
        if memory.privacy.may_leave:
            self._change.update(memory, privacy=Privacy.PRIVATE)
            self._change.update(memory, privacy=memory.privacy)

    def _echoes(self, revision: Revision) -> bool:
        state, origin = revision.state, Origin(author=revision.author, created_at=revision.at)
        return self._repeats_forgotten(state, origin) or bool(self._repeated_private(state, origin))

    def _repeats_forgotten(self, state: State, origin: Origin) -> bool:
        return any(
            tombstones.exists(self._db, uuid) and _are_one(origin, copied_at)
            for uuid, copied_at in erased_wordings.owners(self._db, state.scope, state.text).items()
            if not self._in_use(state)
        )

    def _repeated_private(self, state: State, origin: Origin) -> Memory | None:
        if not self._private:
            return None
        private = self._private.get((state.scope, fingerprint(tidy(state.text))))
        copied_at = private.created_at if private and _is_copy(private.author) else None
        return private if _are_one(origin, copied_at) else None

    def _in_use(self, state: State) -> bool:
        """Tell whether an active memory has this text, since the user may have stored it again."""
        return bool(memories.with_text(self._db, state.text, state.scope, Status.ACTIVE))

    @cached_property
    def _private(self) -> dict[tuple[str, str], Memory]:
        """The private and ephemeral memories, by scope and by each wording that could be shown."""
        kept_back = tuple(each for each in Privacy if not each.may_leave)
        found = selections.find(self._db, Selection(statuses=None, privacies=kept_back))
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
