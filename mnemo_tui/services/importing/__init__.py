"""Bringing in memories from an export, another tool or an ordinary file."""

from mnemo_tui.services.importing.discovery import Found, discover
from mnemo_tui.services.importing.job import run
from mnemo_tui.services.importing.report import ImportReport, Remark

__all__ = ["Found", "ImportReport", "Remark", "discover", "run"]
