"""How long work reports where it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with (stage, done, total). It may raise, which cancels the work."""


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
