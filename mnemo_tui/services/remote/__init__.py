"""The same memory on every machine, over git. docs/machines.md describes the rules."""

from mnemo_tui.services.remote.cleaning import after_forgetting
from mnemo_tui.services.remote.resolving import conflicts, conflicts_of, resolve
from mnemo_tui.services.remote.results import Conflict, RemoteStatus, SyncReport
from mnemo_tui.services.remote.setup import add, remove, status
from mnemo_tui.services.remote.syncing import clean_history, sync, sync_if_due

__all__ = [
    "Conflict",
    "RemoteStatus",
    "SyncReport",
    "add",
    "after_forgetting",
    "clean_history",
    "conflicts",
    "conflicts_of",
    "remove",
    "resolve",
    "status",
    "sync",
    "sync_if_due",
]
