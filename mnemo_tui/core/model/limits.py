"""What a memory may hold."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from mnemo_tui.core.errors import InvalidError

if TYPE_CHECKING:
    from mnemo_tui.core.model.memory import Edits, State

MAX_TEXT = 4000
MAX_TAGS = 32
MAX_NAME = 200
MAX_PATH = 180
PATH_TAG = "mnemo:path:"
"""Paths travel as tags, which a machine on format 1 keeps when it edits the memory."""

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


def check_state(state: "State") -> None:
    check_text(state.text)
    if state.summary is not None:
        check_text(state.summary, "summary")
    # One limit for both, since a path travels to other machines as a tag.
    if (count := len(state.tags + state.paths)) > MAX_TAGS:
        what = "tags and paths" if state.paths else "tags"
        raise InvalidError(f"{count} {what} are too many; the limit is {MAX_TAGS}")
    for path in state.paths:
        check_text(path, "path", MAX_PATH)
    for tag in state.tags:
        check_text(tag, "tag", MAX_NAME)
    for name, value in (("importance", state.importance), ("trust", state.trust)):
        if not 0 <= value <= 1:
            raise InvalidError(f"{name} is {value}; it must be between 0 and 1")


def tidy_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Split at commas, trim, and drop blanks and repeats."""
    parts = (part.strip() for tag in tags for part in _TAG_SEPARATORS.split(tag))
    return tuple(dict.fromkeys(part for part in parts if part))


def tidy_paths(paths: Iterable[str]) -> tuple[str, ...]:
    """Spell out `{a,b}`, use forward slashes, and then tidy them like tags."""
    globs = (each for path in paths for each in _alternatives(path.replace("\\", "/")))
    return tidy_tags(each.removeprefix("./") for each in tidy_tags(islice(globs, 4 * MAX_TAGS)))


def tags_and_paths(tags: Iterable[str], paths: Iterable[str]) -> "Edits":
    """Tell the paths that have travelled as tags from the real tags."""
    tags = tuple(tags)
    travelled = (tag.removeprefix(PATH_TAG) for tag in tags if tag.startswith(PATH_TAG))
    real = tuple(tag for tag in tags if not tag.startswith(PATH_TAG))
    return {"tags": real, "paths": (*paths, *travelled)}


def _alternatives(glob: str) -> Iterator[str]:
    braces = re.search(r"{([^{}]*,[^{}]*)}", glob[: 4 * MAX_PATH])
    if braces is None:
        yield glob
        return
    for option in braces[1].split(","):
        yield from _alternatives(glob[: braces.start()] + option + glob[braces.end() :])
