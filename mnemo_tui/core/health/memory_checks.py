"""The checks that look at one memory at a time."""

from collections.abc import Iterator
from datetime import datetime

from mnemo_tui.core.health import calibration
from mnemo_tui.core.health.findings import Check, Finding, Fix, finding, quoted
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.text.tokens import count_cjk
from mnemo_tui.core.times import days_between

STALE_DAYS = 90
OVERLONG = 500


def last_touched(memory: Memory) -> datetime:
    """When it was last recalled, reworded or verified."""
    moments = (memory.updated_at, memory.last_accessed_at, memory.verified_at)
    return max(each for each in moments if each)


def check_memory(memory: Memory, now: datetime) -> Iterator[Finding]:
    idle = days_between(last_touched(memory), now)
    if idle >= STALE_DAYS and memory.access_count <= 1 and not memory.pinned:
        detail = f"{quoted(memory)} has gone unused for {idle:.0f} days"
        yield finding(Check.STALE, [memory], detail, Fix.ARCHIVE, Fix.VERIFY)
    if len(memory.text) + count_cjk(memory.text) > OVERLONG and not calibration.tag_of(memory):
        detail = f"{quoted(memory)} has {len(memory.text):,} characters; shorten or split it"
        yield finding(Check.OVERLONG, [memory], detail, Fix.ARCHIVE)


def orphan_finding(memory: Memory) -> Finding:
    link = "was replaced by" if memory.successor else "was derived from"
    detail = f"{quoted(memory)} {link} a memory that no longer exists"
    return finding(Check.ORPHAN, [memory], detail, Fix.DETACH, Fix.ARCHIVE, safe=True)


def secret_finding(memory: Memory, rule: str) -> Finding:
    detail = f"memory {memory.id} holds a secret ({rule}); `mnemo forget {memory.id}` erases it"
    return finding(Check.SECRET, [memory], detail, Fix.ARCHIVE)
