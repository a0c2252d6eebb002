"""An anchor with the evidence for it, and why one no longer holds."""

import re
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.core.model.source import AnchorKind


class Evidence(StrEnum):
    """What a witness must show for a symbol to hold."""

    MENTION = "mention"
    DEFINITION = "definition"
    """For a plain word, which any file may use in another sense."""
    VERSION = "version"
    """The witness is a manifest, which must allow the version that the text gives."""


class StoredAnchor(NamedTuple):
    kind: AnchorKind
    value: str
    spelling: str
    """As the text, or the writer's list of paths, has it."""
    witnesses: tuple[str, ...] = ()
    """Paths of which one must still exist, or hold the symbol. With none, it never goes."""
    seen_at: str | None = None
    """The commit at which the witnesses were seen."""
    evidence: Evidence = Evidence.MENTION
    waived_at: datetime | None = None
    """When the user verified the memory although this anchor was gone."""

    def is_checked(self, memory: Memory) -> bool:
        """Whether it can make the memory outdated. Undoing a verification ends the waiver."""
        verified = memory.verified_at
        is_waived = self.waived_at and verified and verified >= self.waived_at
        return bool(self.witnesses) and not is_waived


class Departure(NamedTuple):
    """What became of an anchor that is no longer where it was seen."""

    now_at: str | None = None
    """Where a path was moved to, or the file that holds a symbol now."""
    commit: str | None = None
    """The commit that moved or removed it."""
    was_here: bool = True
    """False if this branch never had it: it is another branch's, or was never committed."""


class Loss(NamedTuple):
    """One reason why a memory is outdated."""

    anchor: StoredAnchor
    reason: str
    departure: Departure = Departure()


def loss_of(anchor: StoredAnchor, departure: Departure) -> Loss:
    name = anchor.value.removeprefix("**/")
    if departure.now_at:
        reason = f"{name} moved to {departure.now_at}"
    elif not departure.was_here:
        reason = f"{name} is not in this work tree"
    elif anchor.kind is AnchorKind.PATH:
        reason = f"{name} is gone"
    else:
        reason = f"{name} is no longer in {anchor.witnesses[0]}"
    return Loss(anchor, reason, departure)


def reason_of(losses: list[Loss]) -> str:
    """Name the first two losses, and count the rest."""
    more = f"; and {len(losses) - 2} more" if losses[2:] else ""
    return "; ".join(each.reason for each in losses[:2]) + more


def followed(memory: Memory, losses: list[Loss]) -> Edits:
    """Give the memory's text and paths with each moved path rewritten. Nothing else changes."""
    text, paths = memory.text, memory.paths
    for anchor, _, departure in losses:
        if anchor.kind is AnchorKind.PATH and departure.now_at:
            glob = anchor.value.removeprefix(anchor.witnesses[0])
            slash = "/" if anchor.spelling.endswith("/") else ""
            new = departure.now_at + (glob or slash)
            whole = rf"(?a)(?<![\w/.-]){re.escape(anchor.spelling)}(?![\w/-]|\.\w)"
            text = new.join(re.split(whole, text))
            paths = tuple(new if each == anchor.spelling else each for each in paths)
    is_same = (text, paths) == (memory.text, memory.paths)
    return Edits() if is_same else Edits(text=text, paths=paths)
