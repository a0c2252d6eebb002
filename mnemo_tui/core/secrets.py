"""Credentials must never be stored. Naming a variable is fine."""

import re

from mnemo_tui.core.errors import RefusedError

_RULES = {
    "AWS access key": re.compile(r"AKIA[0-9A-Z]{16}"),
    "GitHub token": re.compile(r"gh[pousr]_[A-Za-z0-9]{36}"),
    "private key": re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY"),
}


class SecretError(RefusedError):
    """Names the rule, never the value."""


def find_secret(text: str) -> str | None:
    """The name of the first rule that the text breaks."""
    return next((name for name, pattern in _RULES.items() if pattern.search(text)), None)


def refuse_secrets(*texts: str) -> None:
    for text in texts:
        if rule := find_secret(text):
            raise SecretError(
                f"not stored: the text holds a secret ({rule}); say where it is kept instead"
            )
