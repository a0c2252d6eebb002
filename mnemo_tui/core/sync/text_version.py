"""The protocol text or a skill, as the user had it at one time."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class TextVersion:
    name: str
    at: datetime
    author: str
    packaged: str
    """The text that mnemo shipped then, which is the base when an upgrade ships another."""
    text: str
