"""The checks that look at one memory at a time."""

import re
from collections.abc import Iterator
from datetime import datetime

from mnemo_tui.core.health import calibration
from mnemo_tui.core.health.findings import Check, Finding, Fix, finding, quoted
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.text.tokens import count_cjk
from mnemo_tui.core.times import days_between

STALE_DAYS = 90
OVERLONG = 500

_SEGMENT = r"[\w@+-][\w.@+-]{0,80}|\.\w[\w.-]{0,80}"
_PATH = re.compile(
    rf"(?<![\w/\\~.:@$*<>{{}}=+-])"
    rf"(?:\./)?((?:(?:{_SEGMENT})/){{0,12}}(?:{_SEGMENT})/?)(?![\w/*<{{\[])",
    re.ASCII,
)
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|ai|cn|co|rs|sh)/|@")
_FILE_IN_FOLDER = re.compile(r"/[^/]*[^/.]\.[a-z][a-z0-9]{0,5}$")
_SOURCE_FOLDER = re.compile(r"(?:src|lib|apps?|packages|cmd|internal|tests|docs|scripts)/")
_SOURCE_FILE = re.compile(r"[\w.-]*\w\.(?:py|[jt]sx|ts|go|rb|java|toml|ya?ml)")
# An instruction file pulls in another with `@docs/style.md`.
_IMPORT_MARK = re.compile(r"(?<!\S)@(?=[\w./-]{1,200}\.md\b)")
_LIBRARY = re.compile(r"(?:^|/)(?:node|next|nuxt|vue|three|d3)\.js$", re.IGNORECASE)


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


def paths_in(text: str) -> list[str]:
    """The relative paths that a text names: not URLs, patterns, branches or `and/or`."""
    if "/" not in text and "." not in text:
        return []
    spelled = (path.rstrip(".") for path in _PATH.findall(_IMPORT_MARK.sub("", text)))
    return list(dict.fromkeys(path for path in spelled if _is_path(path)))


def _is_path(path: str) -> bool:
    if "/" not in path:
        return _SOURCE_FILE.fullmatch(path) is not None
    if _HOST.match(path) or _LIBRARY.search(path):
        return False
    return bool(_FILE_IN_FOLDER.search(path) or _SOURCE_FOLDER.match(path))
