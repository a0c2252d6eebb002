"""Reminders that someone set, and suggestions predicted from past behaviour."""

from mnemo_tui.services.reminders.due import Due, fire_due
from mnemo_tui.services.reminders.manage import accept, delete, dismiss, listing, set_reminder
from mnemo_tui.services.reminders.suggestions import note_correction, observe_workflow

__all__ = [
    "Due",
    "accept",
    "delete",
    "dismiss",
    "fire_due",
    "listing",
    "note_correction",
    "observe_workflow",
    "set_reminder",
]
