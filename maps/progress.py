"""How long work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how much is done, and how much there is in all, if that is known."""


def silent(task: str, done: int, total: int | None) -> None:
    """Reports nothing."""
