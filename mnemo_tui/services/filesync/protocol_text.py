"""The user's version of the protocol text and of each skill."""

from mnemo_tui.core.filesync.document import check_no_git_markers, check_no_markers
from mnemo_tui.core.filesync.line_merge import merge_preferring
from mnemo_tui.core.filesync.link import PROTOCOL, TextVersion
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.files import packaged
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import text_versions

MAX_CHARACTERS = 100_000


def current(mnemo: Mnemo, name: str) -> str:
    """The packaged text with the user's edits. Where an upgrade rewrote a line, theirs stands."""
    shipped = packaged.read(name)
    saved = next(iter(text_versions.newest(mnemo.db, name, limit=1)), None)
    return merge_preferring(saved.packaged, saved.text, shipped) if saved else shipped


def check(name: str, text: str) -> None:
    check_text(text, title(name), MAX_CHARACTERS)
    refuse_secrets(text)
    check_no_git_markers(text)
    if name == PROTOCOL:
        check_no_markers(text)


def save(mnemo: Mnemo, name: str, text: str) -> None:
    """Save a text as the user's newest version. Earlier versions are kept."""
    check(name, text)
    with mnemo.db.write():
        if text != current(mnemo, name):
            version = TextVersion(name, mnemo.now(), str(mnemo.actor), packaged.read(name), text)
            text_versions.append(mnemo.db, version)


def title(name: str) -> str:
    return "protocol text" if name == PROTOCOL else "skill text"
