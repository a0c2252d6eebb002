"""How much text an agent is handed unasked."""

from typing import NamedTuple

# Claude Code swaps a longer text for a short preview, so no setting goes beyond this.
MOST_CHARS = 9000


class Budget(NamedTuple):
    chars: int
    utf8_bytes: int | None = None
    """For an agent that counts bytes, of which a Chinese character takes three."""

    def admits(self, text: str) -> bool:
        within_bytes = self.utf8_bytes is None or len(text.encode()) <= self.utf8_bytes
        return within_bytes and len(text) <= min(self.chars, MOST_CHARS)

    def share(self, fraction: float) -> int:
        """The length at which one item is cut, so that it leaves room for others."""
        return int(min(self.chars, MOST_CHARS) * fraction)
