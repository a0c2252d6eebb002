"""Credentials must never be stored. Naming a variable, or the place where one is kept, is fine.

Every prompt is checked, so a pattern is compiled only once a text has a word that it needs, and
none looks further than a fixed distance.
"""

from itertools import chain

from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.safety import random_keys, secret_slots


class SecretError(RefusedError):
    """A refusal of text that holds a secret. It names the rule, never the value."""


def find_secret(text: str) -> str | None:
    """The name of the first rule that the text breaks."""
    return next(chain(random_keys.broken_rules(text), secret_slots.broken_rules(text)), None)


def refuse_secrets(*texts: str) -> None:
    for text in texts:
        if rule := find_secret(text):
            raise SecretError(
                f"not stored: the text holds a secret ({rule}); say where it is kept instead"
            )
