"""Where a session left off."""

from dataclasses import dataclass
from datetime import datetime

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.core.safety.secrets import refuse_secrets

LISTS = ("decisions", "open_loops", "next_actions")
MAX_ITEMS = 50


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    """An agent's own account of where the work stands."""

    uuid: str
    scope: str
    author: str
    session: str | None = None
    branch: str | None = None
    created_at: datetime
    summary: str
    decisions: tuple[str, ...] = ()
    open_loops: tuple[str, ...] = ()
    next_actions: tuple[str, ...] = ()

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.summary, *self.decisions, *self.open_loops, *self.next_actions)


def check_checkpoint(checkpoint: Checkpoint) -> None:
    check_text(checkpoint.summary, "summary")
    for name in LISTS:
        items = getattr(checkpoint, name)
        if len(items) > MAX_ITEMS:
            raise InvalidError(f"{name} has {len(items):,} items and the limit is {MAX_ITEMS}")
        for item in items:
            check_text(item, f"item in {name}")
    refuse_secrets(*checkpoint.texts)
