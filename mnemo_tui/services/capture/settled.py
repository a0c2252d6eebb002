"""The statements that need no proposal: stored before, discarded, or just stored by the agent."""

from datetime import datetime

from mnemo_tui.core.capture.statements import CapturedStatement
from mnemo_tui.core.model.choices import UNRETIRED, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.pairs.verdicts import Verdict, by_words
from mnemo_tui.core.text import glossary, stop_words, tokens
from mnemo_tui.services import access, embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import lookalikes
from mnemo_tui.store import selections

TAG = "captured"

# What was superseded may have come true again.
_SETTLED = tuple(set(Status) - {Status.SUPERSEDED})
_LATEST_PROPOSALS, _LATEST_WRITES = 300, 30
# An agent rewords what it stores, but a match within one session is seldom chance.
_SHARED_WORDS, _CLOSE_IN_MEANING = 0.5, 0.5


def memory_for(
    mnemo: Mnemo, statement: CapturedStatement, since: datetime | None = None
) -> Memory | None:
    """Find the memory that settles a statement. `since` is when the user began to speak."""
    own = Selection(scopes=access.own_scopes(mnemo), statuses=_SETTLED)
    return (
        next(iter(lookalikes.restated(mnemo, statement.text, own)), None)
        or _proposed_before(mnemo, statement)
        or (_stored_by_agent(mnemo, statement.text, since) if since else None)
    )


def _proposed_before(mnemo: Mnemo, statement: CapturedStatement) -> Memory | None:
    """Find an earlier proposal of the same statement.

    The user may have edited a proposal since. One that they discarded is unwanted anywhere.
    """
    own, words = access.own_scopes(mnemo), _telling_words(statement.text)
    proposals = Selection(tag=TAG, statuses=_SETTLED)
    for memory in selections.find(mnemo.db, proposals, Order.NEWEST, limit=_LATEST_PROPOSALS):
        said, is_discarded = memory.source.sentence or memory.text, memory.status is Status.ARCHIVED
        if said == statement.sentence and (is_discarded or memory.scope in own):
            return memory
        is_alike = is_discarded and words == _telling_words(memory.text)
        if is_alike and by_words(memory.text, statement.text).verdict is Verdict.DUPLICATE:
            return memory
    return None


def _stored_by_agent(mnemo: Mnemo, text: str, since: datetime) -> Memory | None:
    """Find a memory like the text that an agent has written since a time.

    A server does not learn the id of the hook's session, so the time has to tell.
    """
    own = Selection(scopes=access.own_scopes(mnemo), statuses=UNRETIRED, author="agent")
    latest = selections.find(mnemo.db, own, Order.UPDATED, limit=_LATEST_WRITES)
    written = [each for each in latest if each.updated_at >= since and TAG not in each.tags]
    words = _telling_words(text)
    for memory in written:
        if len(words & _telling_words(memory.text)) > _SHARED_WORDS * len(words):
            return memory
    vectors = embeddings.embed(mnemo, [text, *(each.text for each in written)]) if written else None
    if vectors is None:
        return None
    cosines = vectors[1:] @ vectors[0]
    return written[int(cosines.argmax())] if cosines.max() >= _CLOSE_IN_MEANING else None


def _telling_words(text: str) -> set[str]:
    """Stems, with Chinese put into English where the glossary can."""
    words = tokens.words(glossary.in_english(text)[0]) or tokens.surface_terms(text)
    return {tokens.stem(word) for word in words if word not in stop_words.ENGLISH}
