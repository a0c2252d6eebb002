"""What forgetting means for the remote."""

from contextlib import suppress

from mnemo_tui.core.errors import BusyError
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.remote.connection import connected
from mnemo_tui.store import remote as rows


def after_forgetting(mnemo: Mnemo) -> str | None:
    """Drop the local copy of the remote, which holds the text, and say what cannot be erased."""
    if rows.get(mnemo.db) is None:
        return None
    # A sync that is using the copy drops it when it ends.
    with suppress(BusyError), connected(mnemo, patience=0) as clone:
        clone.discard()
    return (
        "The next `mnemo remote sync` removes it from the remote's current files and from your "
        "other machines, but git history still holds whatever was once pushed. "
        "`mnemo remote clean-history` starts a clean history."
    )
