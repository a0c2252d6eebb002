"""How long work tells a front end where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of the step, the count done and the total."""


def unreported(step: str, done: int, total: int) -> None:
    """The `Progress` of a caller that shows none."""
