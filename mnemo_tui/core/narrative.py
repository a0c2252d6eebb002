"""Where a memory falls in the story of the user's work."""

from datetime import datetime
from typing import NamedTuple


class Narrative(NamedTuple):
    """Both parts are read within a scope, so renaming a project does not disturb them."""

    period: str
    event: str


def place(text: str, session: str | None, created_at: datetime) -> Narrative:
    quarter = (created_at.month - 1) // 3 + 1
    return Narrative(f"{created_at.year} Q{quarter}", session or created_at.date().isoformat())
