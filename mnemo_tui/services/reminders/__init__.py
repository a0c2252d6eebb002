"""Reminders that someone set, and suggestions predicted from past behaviour."""

from mnemo_tui.services.reminders.firing import Due, due
from mnemo_tui.services.reminders.managing import accept, delete, dismiss, listing, set_reminder
from mnemo_tui.services.reminders.signals import note_correction, observe_workflow

__all__ = [
    "Due",
    "accept",
    "delete",
    "dismiss",
    "due",
    "listing",
    "note_correction",
    "observe_workflow",
    "set_reminder",
]
