"""Making one memory of a fact that two machines stored apart."""

from collections.abc import Sequence
from functools import cached_property

from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Memory, State
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.remote.privacy import Item
from mnemo_tui.core.text import tokens
from mnemo_tui.core.text.compare import is_restatement
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import memories
from mnemo_tui.store import remote as rows

_Key = tuple[str, ...]


class Twins:
    """Finds the memory here that an arriving one repeats.

    Only a memory that was never sent can be a twin: no other machine knows its UUID, so it can take
    the arriving one's, and the two histories merge like any others.
    """

    def __init__(self, change: ChangeWriter, snapshot: Snapshot, items: Sequence[Item]) -> None:
        self._change = change
        self._db = change.mnemo.db
        self._unsent = dict.fromkeys(item.uuid for item in items if not snapshot.names(item))

    def claim(self, uuid: str, arriving: Sequence[Revision]) -> Memory | None:
        """Give the twin, if there is one, this UUID."""
        if not self._unsent:
            return None
        # A copied data folder holds the very revisions that its original has merged since.
        owner = rows.owner_of(self._db, [each.uuid for each in arriving])
        twin = memories.get(self._db, owner) if owner else self._same_fact(arriving[-1].state)
        if twin is None or twin.uuid not in self._unsent:
            return None
        return self._change.take_uuid(twin, uuid)

    def _same_fact(self, state: State) -> Memory | None:
        candidates = memories.get_many(self._db, self._by_words.get(_key(state), []))
        same = (
            each
            for each in candidates
            if each.uuid in self._unsent
            and _key(each) == _key(state)
            and (each.text == state.text or is_restatement(each.text, state.text))
        )
        return next(same, None)

    @cached_property
    def _by_words(self) -> dict[_Key, list[int]]:
        found: dict[_Key, list[int]] = {}
        for memory in filter(None, (memories.by_uuid(self._db, each) for each in self._unsent)):
            found.setdefault(_key(memory), []).append(memory.id)
        return found


def _key(state: State) -> _Key:
    """Make a key that two memories must share to be twins."""
    status = Status.ACTIVE if state.status is Status.PENDING_REVIEW else state.status
    return (state.scope, status, str(state.privacy.may_leave), *tokens.words(state.text))
