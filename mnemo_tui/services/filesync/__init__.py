"""Keeping linked files and the store in step. docs/files.md describes the rules."""

from mnemo_tui.services.filesync.conflicts import release, resolve
from mnemo_tui.services.filesync.erase import erase_bullets
from mnemo_tui.services.filesync.link import link_file, unlink_file
from mnemo_tui.services.filesync.linked_file import handwritten, is_linked
from mnemo_tui.services.filesync.run import links, paused, sync

__all__ = [
    "erase_bullets",
    "handwritten",
    "is_linked",
    "link_file",
    "links",
    "paused",
    "release",
    "resolve",
    "sync",
    "unlink_file",
]
