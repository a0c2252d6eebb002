"""Which of several memories survives a merge, and what it takes over from the others."""

import math
from collections.abc import Sequence

from mnemo_tui.core.health.memory_checks import last_touched
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.limits import MAX_TAGS, tidy_tags
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.core.text.compare import is_restatement


def survivor(memories: Sequence[Memory]) -> Memory:
    """The one in widest use, then the one a person vouched for, then the most valued and oldest."""

    def worth(memory: Memory) -> tuple[float, ...]:
        return (
            memory.status is Status.ACTIVE,
            memory.privacy is not Privacy.EPHEMERAL,
            memory.reviewed,
            memory.privacy is Privacy.SHARED,
            memory.pinned,
            memory.importance * (1 + math.log1p(memory.access_count)),
            memory.trust,
            -memory.id,
        )

    return max(memories, key=worth)


def may_join(copy: Memory, kept: Memory) -> bool:
    """Whether everyone who reads the copy now will read the kept one, and no one else."""
    same_readers = copy.privacy is kept.privacy or (
        copy.privacy is Privacy.DURABLE and kept.privacy is Privacy.SHARED
    )
    return same_readers and copy.scope == kept.scope and kept.part in (None, copy.part)


def is_safe(copy: Memory, kept: Memory) -> bool:
    return may_join(copy, kept) and is_restatement(copy.text, kept.text)


def inheritance(kept: Memory, others: Sequence[Memory]) -> Edits:
    """Give the edits by which the survivor gets the best standing of them all.

    It stays private if any was.
    """
    everyone = [kept, *others]
    tags = tidy_tags(tag for each in everyone for tag in each.tags)[:MAX_TAGS]
    edits = Edits(
        tags=tags,
        paths=tidy_tags(path for each in everyone for path in each.paths)[: MAX_TAGS - len(tags)],
        importance=max(each.importance for each in everyone),
        trust=max(each.trust for each in everyone),
        pinned=any(each.pinned for each in everyone),
    )
    # An old survivor must not fade away with a copy that was in use.
    if (touched := max(map(last_touched, everyone))) > last_touched(kept):
        edits["verified_at"] = touched
    terms = [each.expires_at for each in everyone if each.expires_at]
    if len(terms) == len(everyone):
        edits["expires_at"] = max(terms)
    if any(each.privacy is Privacy.PRIVATE for each in everyone):
        edits["privacy"] = Privacy.PRIVATE
    return edits
