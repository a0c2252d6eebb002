"""Chores that fall due with time. None of them changes a memory that the user has."""

from collections.abc import Callable

from mnemo_tui.services import backup
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.forget import erase, evidence
from mnemo_tui.services.sessions import notes

Chore = Callable[[Mnemo], object]


def run_due(mnemo: Mnemo) -> None:
    """Do the chores that are due. It is cheap when none is."""
    for chore in (_finish_forgetting, evidence.expire, notes.drop_old, backup.rotate):
        attempt(mnemo, "upkeep", chore)


def attempt(mnemo: Mnemo, name: str, chore: Chore) -> None:
    """Do one chore without raising.

    No one is waiting to hear of a failure, so it goes to the log that `mnemo doctor` shows.
    """
    try:
        chore(mnemo)
    except Exception as error:
        mnemo.log_failure(name, error)


def _finish_forgetting(mnemo: Mnemo) -> None:
    if erase.is_unfinished(mnemo):
        erase.finish(mnemo)
