"""How long jobs tell their caller where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the steps done, and the steps in all if they are known."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""
