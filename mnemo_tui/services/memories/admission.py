"""The way in for a new memory: no junk, no second copy, and nothing overwritten."""

from collections import deque
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Unpack

from mnemo_tui.core.capture.implied import implied_preference
from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.model import inference
from mnemo_tui.core.model.choices import GLOBAL, UNRETIRED, Category, Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Edits, Memory, State
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.pairs.verdicts import Judgement, Verdict
from mnemo_tui.core.safety import junk
from mnemo_tui.core.safety.secrets import find_secret, refuse_secrets
from mnemo_tui.core.text.compare import is_variant
from mnemo_tui.services import access, llm, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.memories import editing, lookalikes, queries
from mnemo_tui.services.memories.gate import ChangeWriter, complete
from mnemo_tui.store import contradictions

MOST_PER_MINUTE = 300
_MOST_LISTED = 5


@dataclass(frozen=True)
class Stored:
    memory: Memory
    is_new: bool
    """False when the text restates `memory`, which was there before."""
    conflicts: list[Memory]
    """Memories that seem to contradict it, or differ only in a number, name or negation."""
    derived: Memory | None


@dataclass(frozen=True)
class Warnings:
    secret: str | None
    """The name of the rule that would refuse the text."""
    duplicates: list[Memory]
    conflicts: list[Memory]


def store(
    mnemo: Mnemo,
    draft: Draft,
    *,
    replaces: int | None = None,
    lenient: bool = False,
    derive: bool = False,
) -> Stored:
    """Store a draft, unless it restates a memory.

    `replaces` names the memory that it supersedes. `lenient` lets an agent store short or chatty
    text. `derive` also stores a preference that an event or case mentions in passing.
    """
    if replaces is not None:
        draft = _inheriting(draft, queries.get(mnemo, replaces))
    state = complete(mnemo, draft)
    refuse_secrets(draft.text, *draft.tags)
    if mnemo.actor.is_agent:
        if not lenient:
            junk.refuse_scraps(draft.text)
        junk.refuse_unimportant(draft.importance)
        draft = _rated(mnemo, draft)
    with ChangeWriter(mnemo, "add", typed=True) as change:
        memory, is_new = find_or_create(change, draft, state)
        if replaces is not None:
            _supersede(change, queries.get(mnemo, replaces), memory)
        derived = _derive(change, memory) if derive and is_new else None
    related = lookalikes.judged(mnemo, memory.text, memory.part, _in_sight(mnemo, state))
    # Words alone judge poorly, and a mark makes agents distrust the older memory.
    sure = [
        each for each, said in related if said.is_sure and said.leaning is Verdict.CONTRADICTION
    ]
    rivals = sure if is_new else []
    if pairs := [(each.id, memory.id) for each in rivals if each.package == memory.package]:
        mnemo.db.write_if_free(lambda: contradictions.add(mnemo.db, pairs))
    memory = anchoring.anchored(mnemo, memory)
    return Stored(memory, is_new, _conflicts(memory.text, related, memory.id), derived)


def revise(mnemo: Mnemo, memory_id: int, **edits: Unpack[Edits]) -> Memory:
    """Edit a memory. What an agent could not store, it cannot edit in."""
    if mnemo.actor.is_agent:
        if "text" in edits:
            junk.refuse_scraps(edits["text"])
        if "importance" in edits:
            junk.refuse_unimportant(edits["importance"])
    return editing.edit(mnemo, memory_id, **edits)


def preview(mnemo: Mnemo, draft: Draft, *, editing: int | None = None) -> Warnings:
    """What storing the draft would run into. `editing` is the id of the memory it rewords."""
    secret = next(filter(None, map(find_secret, (draft.text, *draft.tags))), None)
    if not draft.text.strip():
        return Warnings(secret, [], [])
    among = _in_sight(mnemo, complete(mnemo, draft))
    related = lookalikes.judged(mnemo, draft.text, projects.current_package(mnemo), among)
    duplicates = [
        each for each, said in related if said.verdict is Verdict.DUPLICATE and each.id != editing
    ]
    return Warnings(secret, duplicates, _conflicts(draft.text, related, editing))


def count_against_rate(mnemo: Mnemo, count: int = 1) -> None:
    """Refuse once the minute is full. A server is one connection, so the process keeps count."""
    recent: deque[datetime] = mnemo.cached("admissions", lambda: deque(maxlen=MOST_PER_MINUTE))
    now = mnemo.now()
    if len(recent) == MOST_PER_MINUTE and now - recent[0] < timedelta(minutes=1):
        raise RefusedError(
            f"not stored: the rate limit is {MOST_PER_MINUTE} memories a minute; "
            "wait a minute, or use `mnemo import`"
        )
    recent.extend([now] * count)


def _inheriting(draft: Draft, old: Memory) -> Draft:
    """Fill a correction's gaps from the memory that it replaces.

    A correction takes the place of what it corrects, unless it says otherwise.
    """
    return replace(
        draft,
        category=draft.category or old.category,
        scope=draft.scope or (THIS_PROJECT if old.only_folder else old.scope),
        tags=draft.tags or old.tags,
        paths=draft.paths or old.paths,
        pinned=draft.pinned or old.pinned,
        privacy=old.privacy if draft.privacy is Privacy.DURABLE else draft.privacy,
    )


def _rated(mnemo: Mnemo, draft: Draft) -> Draft:
    """Let the optional language model rate a draft that its writer did not.

    The model cannot refuse it.
    """
    rating = llm.rate_importance(mnemo, draft) if draft.importance == Draft.importance else None
    return draft if rating is None else replace(draft, importance=max(rating, junk.MIN_IMPORTANCE))


def find_or_create(
    change: ChangeWriter, draft: Draft, state: State | None = None
) -> tuple[Memory, bool]:
    """Store the draft unless it restates a memory. `state` is the draft, if already completed."""
    state = state or complete(change.mnemo, draft)
    mnemo = change.mnemo
    restated = lookalikes.restated(mnemo, draft.text, _able_to_stand_in(change, draft, state))
    twins = [each for each in restated if _holds_here(mnemo, each)]
    if not twins:
        if mnemo.actor.is_agent:
            count_against_rate(mnemo)
        return change.create(replace(draft, category=state.category, scope=state.scope)), True
    twin = twins[0]
    if mnemo.actor.is_agent:
        return twin, False
    tags, pinned = twin.tags + state.tags, twin.pinned or state.pinned
    reviewed = twin.reviewed or state.reviewed
    return change.update(
        twin, tags=tags, paths=twin.paths + state.paths, pinned=pinned, reviewed=reviewed
    ), False


def _holds_here(mnemo: Mnemo, memory: Memory) -> bool:
    """Tell whether a memory applies in the working folder.

    The same words say something else in another package, or in another plain folder.
    """
    same_folder = memory.only_folder in (None, str(mnemo.cwd.resolve()))
    return same_folder and memory.package in (None, projects.current_package(mnemo))


def _able_to_stand_in(change: ChangeWriter, draft: Draft, state: State) -> Selection:
    """The memories that would serve the writer as well as the draft would."""
    mnemo = change.mnemo
    scope = _scope(mnemo, state)
    is_held = change.held_if_suspicious(state).status is Status.PENDING_REVIEW
    privacies = {state.privacy}
    if state.privacy in (Privacy.DURABLE, Privacy.EPHEMERAL):
        privacies |= set(Privacy) - {Privacy.EPHEMERAL}
    return Selection(
        scopes=(scope,) if draft.scope else (scope, GLOBAL),
        statuses=UNRETIRED if is_held else (state.status,),
        privacies=tuple(privacies),
        min_trust=access.TRUST_FLOOR,
        unexpired_at=mnemo.now(),
    )


def _in_sight(mnemo: Mnemo, state: State) -> Selection:
    """The memories that will be read alongside the new one, and that the writer may be shown."""
    if mnemo.actor.is_agent:
        return access.recallable(mnemo, include_private=False)
    return access.in_sight_of(mnemo, _scope(mnemo, state))


def _scope(mnemo: Mnemo, state: State) -> str:
    """The scope's name, without creating a project that is new."""
    if state.scope.lower() == THIS_PROJECT:
        return access.own_scopes(mnemo)[0]
    scope = GLOBAL if state.scope.lower() == GLOBAL else state.scope
    access.check_reach(mnemo, scope)
    return scope


def _supersede(change: ChangeWriter, old: Memory, new: Memory) -> None:
    # A text that waits for review must not take a trusted one out of use.
    if new.id == old.id or new.status is not Status.ACTIVE or old.successor == new.uuid:
        return
    if old.successor:
        raise RefusedError(
            f"memory {old.id} is already {old.status}; search for the current one and replace that"
        )
    change.update(old, status=Status.SUPERSEDED, successor=new.uuid)


def _derive(change: ChangeWriter, source: Memory) -> Memory | None:
    text = implied_preference(source.text)
    if text is None or source.category not in (Category.EVENT, Category.CASE):
        return None
    draft = Draft(
        text=text,
        category=Category.PREFERENCE,
        scope=None if inference.is_about_person(text) else source.scope,
        status=source.status,
        privacy=Privacy.DURABLE if source.privacy.may_leave else source.privacy,
        reviewed=False,
        derived_from=source.uuid,
    )
    memory, is_new = find_or_create(change, draft)
    return memory if is_new else None


def _conflicts(text: str, related: list[tuple[Memory, Judgement]], but: int | None) -> list[Memory]:
    return [
        memory
        for memory, said in related
        if memory.id != but
        and said.verdict is not Verdict.DUPLICATE
        and (said.verdict is Verdict.CONTRADICTION or is_variant(memory.text, text))
    ][:_MOST_LISTED]
