"""Finding what is wrong with the memories and instruction files, and mending it."""

from mnemo_tui.core.lint.findings import Check, Finding, Fix, Passage, Report
from mnemo_tui.services.lint.fixes import apply, fix_safe, merge
from mnemo_tui.services.lint.scan import of_memory, run

__all__ = [
    "Check",
    "Finding",
    "Fix",
    "Passage",
    "Report",
    "apply",
    "fix_safe",
    "merge",
    "of_memory",
    "run",
]
