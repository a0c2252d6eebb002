"""Keeping linked files and the store in step. docs/files.md describes the rules."""

from mnemo_tui.services.sync.erasing import erase
from mnemo_tui.services.sync.linking import link
from mnemo_tui.services.sync.lookup import is_linked
from mnemo_tui.services.sync.passes import links, paused, run
from mnemo_tui.services.sync.reading import handwritten
from mnemo_tui.services.sync.resolving import release, resolve
from mnemo_tui.services.sync.unlinking import unlink

__all__ = [
    "erase",
    "handwritten",
    "is_linked",
    "link",
    "links",
    "paused",
    "release",
    "resolve",
    "run",
    "unlink",
]
