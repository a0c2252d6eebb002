"""The write gate. Every change to a memory, from any front end, file or remote, passes here."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime, timedelta
from types import TracebackType
from typing import Self, TypeVar, Unpack
from uuid import uuid4

from mnemo_tui.core.errors import NotFoundError, RefusedError
from mnemo_tui.core.model import inference
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.limits import check_state, check_text, tidy_paths, tidy_tags
from mnemo_tui.core.model.memory import STATE_FIELDS, Edits, Memory, State
from mnemo_tui.core.model.revision import VOUCHED_FOR, Revision, differences
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.safety import injection
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.core.text import mentions
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import placing
from mnemo_tui.store import keyword_index, memories, revisions, tombstones
from mnemo_tui.store import mentions as mention_rows

T = TypeVar("T")
R = TypeVar("R")

EPHEMERAL_LIFE = timedelta(days=7)
_TURN_SECONDS = 0.2


class ChangeWriter:
    """One undoable step by one writer.

    Each `with` block is a transaction, and one change may span several.
    A method that raises has written nothing, so the caller may report that and carry on.
    """

    def __init__(self, mnemo: Mnemo, action: str, note: str = "", *, typed: bool = False) -> None:
        """Start a change.

        With `typed`, the user has written the texts or is looking at them. No agent has.
        """
        self.mnemo = mnemo
        self.action = action
        self.note = note
        self._is_trusted = typed and not mnemo.actor.is_agent
        self.id: int | None = None
        """Set by the first write: a change that wrote nothing leaves no trace."""
        self._writing = placing.Writing(mnemo)
        self._open: list[tuple[AbstractContextManager[None], int | None]] = []

    def __enter__(self) -> Self:
        transaction = self.mnemo.db.write()
        transaction.__enter__()
        self._open.append((transaction, self.id))
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        transaction, id_before = self._open.pop()
        # The change's own row stands only if the transaction that made it does.
        id_within, self.id = self.id, id_before
        transaction.__exit__(kind, error, traceback)
        if error is None:
            self.id = id_within

    def record(self) -> int:
        """Enter the change in the audit trail. Writing a memory does this by itself."""
        if self.id is None:
            mnemo = self.mnemo
            self.id = revisions.open_change(
                mnemo.db, mnemo.now(), str(mnemo.actor), self.action, self.note
            )
        return self.id

    def for_each(
        self, items: Sequence[T], write: Callable[[T], R], progress: Progress = unreported
    ) -> list[R]:
        """Do a long job in short transactions, so that other writers get their turn."""
        results: list[R] = []
        while len(results) < len(items):
            if results:
                self.mnemo.db.let_others_write()
            with self:
                deadline = time.monotonic() + _TURN_SECONDS
                while len(results) < len(items) and time.monotonic() < deadline:
                    results.append(write(items[len(results)]))
            progress(self.action, len(results), len(items))
        return results

    def create(self, draft: Draft) -> Memory:
        self._refuse_forgotten(draft.origin)
        state = self._validated(None, complete(self.mnemo, draft), draft.origin.created_at)
        with self:
            scope = access.scope_to_write(self.mnemo, state.scope)
            source = self._writing.source_of(scope, draft.origin.source)
            source = self._writing.kept_to_folder(state.scope, scope, source)
            revision = self._revision(None, replace(state, scope=scope))
            return self._write(None, [revision], replace(draft.origin, source=source))

    def update(self, memory: Memory, **edits: Unpack[Edits]) -> Memory:
        """Apply edits to the memory as it is now. Edits that change nothing write nothing."""
        current = memories.get(self.mnemo.db, memory.id)
        if current is None:
            raise NotFoundError(f"memory {memory.id} has been forgotten")
        access.check_reach(self.mnemo, current.scope)
        state = replace(current.state, **edits)
        if state.text != current.text and "summary" not in edits:
            state = replace(state, summary=None)
        if "reviewed" not in edits:
            state = replace(state, reviewed=self._still_reviewed(current, state))
        state = self._validated(current, state)
        if "scope" in edits:
            with self:
                wanted, scope = state.scope, access.scope_to_write(self.mnemo, state.scope)
                current, state = self._refiled(current, wanted, scope), replace(state, scope=scope)
        if state == current.state:
            return current
        with self:
            return self._write(current, [self._revision(current.revision, state)], Origin())

    def replay(self, history: Sequence[Revision], origin: Origin) -> Memory:
        """Take revisions made elsewhere: unknown ones only, parents first, the current one last."""
        self._refuse_forgotten(origin)
        existing = memories.by_uuid(self.mnemo.db, origin.uuid) if origin.uuid else None
        for revision in history:
            check_state(revision.state)
            refuse_secrets(*revision.state.texts)
        with self:
            placed = [self._with_resolved_scope(revision, existing) for revision in history]
            return self._write(existing, placed, origin)

    def held_if_suspicious(self, state: State) -> State:
        """Make text that tries to steer an agent wait for review, unless the user typed it."""
        if self._is_trusted or not _is_suspicious(state):
            return state
        return replace(state, status=Status.PENDING_REVIEW, reviewed=False)

    def hold_unless_reviewed(self, replayed: Memory) -> None:
        """Apply the same rule after a replay. A review on another machine counts here too."""
        if not replayed.reviewed and _is_suspicious(replayed):
            self.update(replayed, status=Status.PENDING_REVIEW)

    def correct_origin(self, memory: Memory, told: Memory) -> None:
        """Take over another machine's author and dates, which no revision records."""
        memories.update(self.mnemo.db, memory, told)

    def take_uuid(self, memory: Memory, uuid: str) -> Memory:
        """Give a memory that was never sent the UUID that other machines know it by."""
        memories.change_uuid(self.mnemo.db, memory.uuid, uuid)
        return memories.get_many(self.mnemo.db, [memory.id])[0]

    def _refiled(self, memory: Memory, wanted: str, scope: str) -> Memory:
        """Let a scope that is given anew decide whether the memory is kept to one folder."""
        freed = replace(memory.source, folder=None) if memory.only_folder else memory.source
        refiled = replace(memory, source=self._writing.kept_to_folder(wanted, scope, freed))
        if refiled != memory:
            memories.update(self.mnemo.db, memory, refiled)
            self.record()
        return refiled

    def _refuse_forgotten(self, origin: Origin) -> None:
        if origin.uuid and tombstones.exists(self.mnemo.db, origin.uuid):
            raise RefusedError("this memory has been forgotten, so it is not brought back")

    def _still_reviewed(self, before: Memory, after: State) -> bool:
        changed = differences(before, after).keys()
        if self.mnemo.actor.is_agent:
            return before.reviewed and not changed & VOUCHED_FOR
        return before.reviewed or "text" in changed

    def _validated(
        self, before: Memory | None, state: State, since: datetime | None = None
    ) -> State:
        """Check a wanted state, and add what follows from it."""
        state = replace(
            state,
            tags=tidy_tags(state.tags),
            paths=tidy_paths(state.paths),
            trust=round(state.trust, 6),
        )
        reworded = before is None or before.texts != state.texts
        check_state(state)
        # A memory that a newer rule would refuse can still be archived or mended.
        if reworded:
            refuse_secrets(*state.texts)
        revived = before is not None and before.status is not state.status
        if reworded or revived:
            state = self.held_if_suspicious(state)
        if state.privacy is Privacy.EPHEMERAL and state.expires_at is None:
            now = self.mnemo.now()
            return replace(state, expires_at=min(since or now, now) + EPHEMERAL_LIFE)
        if before and before.privacy is Privacy.EPHEMERAL and state.privacy is not before.privacy:
            return replace(state, expires_at=None)
        return state

    def _revision(self, parent: str | None, state: State) -> Revision:
        author, now = str(self.mnemo.actor), self.mnemo.now()
        return Revision(
            uuid=str(uuid4()), parent=parent, action=self.action, author=author, at=now, state=state
        )

    def _write(self, before: Memory | None, history: Sequence[Revision], origin: Origin) -> Memory:
        """Save revisions whose scopes are resolved, inside the caller's transaction."""
        db = self.mnemo.db
        if before:
            memory = _revised(before, history[-1])
            memories.update(db, before, memory)
        else:
            memory = self._new_memory(history, origin)
            memories.insert(db, memory)
        for revision in history:
            revisions.append(db, memory.id, self.record(), revision)
        self._index(before, memory)
        return memory

    def _with_resolved_scope(self, revision: Revision, before: Memory | None) -> Revision:
        wanted = revision.state.scope
        if before and wanted == before.scope:
            return revision
        scope = access.scope_to_write(self.mnemo, wanted)
        return replace(revision, state=replace(revision.state, scope=scope))

    def _new_memory(self, history: Sequence[Revision], origin: Origin) -> Memory:
        first, last = history[0], history[-1]
        created_at = origin.created_at or first.at
        reworded = (each.at for each in history if each.state.text == last.state.text)
        updated_at = created_at if first.state.text == last.state.text else next(reworded)
        session = origin.session or self.mnemo.session
        story = inference.infer_narrative(last.state.text, session, created_at)
        return Memory(
            **vars(last.state),
            id=max(origin.id or 0, memories.next_id(self.mnemo.db)),
            uuid=origin.uuid or str(uuid4()),
            revision=last.uuid,
            author=origin.author or first.author,
            session=session,
            created_at=created_at,
            updated_at=origin.updated_at or updated_at,
            access_count=origin.access_count,
            helpful_count=origin.helpful_count,
            last_accessed_at=origin.last_accessed_at,
            emotion=origin.emotion or inference.infer_emotion(last.state.text),
            period=origin.period or story.period,
            event=origin.event or story.event,
            source=self._writing.with_known_project(last.state.scope, origin.source),
        )

    def _index(self, before: Memory | None, memory: Memory) -> None:
        changed = differences(before, memory).keys() if before else set(STATE_FIELDS)
        if changed & {"text", "summary", "tags"}:
            keyword_index.put(self.mnemo.db, memory)
        if changed & {"text", "privacy"}:
            names = mentions.extract(memory.text) if memory.privacy.may_leave else []
            mention_rows.put(self.mnemo.db, memory.id, names)


def complete(mnemo: Mnemo, draft: Draft) -> State:
    """Infer what a draft leaves open. The scope may still be the word `project`."""
    given = {name: getattr(draft, name) for name in STATE_FIELDS}
    check_text(draft.text)
    category = draft.category or inference.infer_category(draft.text)
    scope = draft.scope or placing.infer_scope(mnemo, draft)
    reviewed = (
        draft.status is not Status.PENDING_REVIEW if draft.reviewed is None else draft.reviewed
    )
    reviewed = reviewed and not mnemo.actor.is_agent
    given.update(category=category, scope=scope, reviewed=reviewed)
    return State(**given)


def _is_suspicious(state: State) -> bool:
    return state.status is Status.ACTIVE and any(map(injection.suspicion, state.texts))


def _revised(before: Memory, revision: Revision) -> Memory:
    memory = replace(before, **vars(revision.state), revision=revision.uuid)
    if memory.text == before.text:
        return memory
    return replace(memory, updated_at=revision.at, emotion=inference.infer_emotion(memory.text))
