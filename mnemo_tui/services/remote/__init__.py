"""The same memory on every machine, over git. docs/machines.md describes the rules."""

from mnemo_tui.services.remote.conflicts import conflicts_of, open_conflicts, resolve
from mnemo_tui.services.remote.results import Conflict, RemoteStatus, SyncReport
from mnemo_tui.services.remote.run import clean_history, sync, sync_if_due
from mnemo_tui.services.remote.setup import add, remove, status

__all__ = [
    "Conflict",
    "RemoteStatus",
    "SyncReport",
    "add",
    "clean_history",
    "conflicts_of",
    "open_conflicts",
    "remove",
    "resolve",
    "status",
    "sync",
    "sync_if_due",
]
