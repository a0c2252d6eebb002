"""Text that tries to steer an agent instead of informing it."""

import re

_OVERRIDE = re.compile(r"ignore (?:all )?(?:previous|prior) instructions", re.I)


def suspicion(text: str) -> str | None:
    """Why a person should read the text before any agent does, if there is a reason."""
    return "it tries to override an agent's instructions" if _OVERRIDE.search(text) else None
