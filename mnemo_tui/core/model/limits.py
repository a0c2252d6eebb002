"""What a memory may hold."""

import re
from collections.abc import Iterable

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.memory import State

MAX_TEXT = 4000
MAX_TAGS = 32
MAX_NAME = 200

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TAG_SEPARATORS = re.compile("[,，\r\n]")


def check_text(text: str, what: str = "text", limit: int = MAX_TEXT) -> None:
    if not text.strip():
        raise InvalidError(f"the {what} is empty")
    if len(text) > limit:
        raise InvalidError(
            f"the {what} has {len(text):,} characters and the limit is {limit:,}; shorten it"
        )
    if _UNSTORABLE.search(text):
        raise InvalidError(f"the {what} holds a NUL character or bytes that are not UTF-8")


def check_state(state: State) -> None:
    check_text(state.text)
    if state.summary is not None:
        check_text(state.summary, "summary")
    if len(state.tags) > MAX_TAGS:
        raise InvalidError(f"{len(state.tags)} tags are too many; the limit is {MAX_TAGS}")
    for tag in state.tags:
        check_text(tag, "tag", MAX_NAME)
    for name, value in (("importance", state.importance), ("trust", state.trust)):
        if not 0 <= value <= 1:
            raise InvalidError(f"{name} is {value}; it must be between 0 and 1")


def tidy_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Split at commas, trim, and drop blanks and repeats."""
    parts = (part.strip() for tag in tags for part in _TAG_SEPARATORS.split(tag))
    return tuple(dict.fromkeys(part for part in parts if part))
