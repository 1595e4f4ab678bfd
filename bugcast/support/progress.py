"""How long work tells whoever is waiting how far it has come."""

from collections.abc import Callable

# It is called with what is being done, how many steps are done, and how many there are.
Progress = Callable[[str, int, int], None]


def no_progress(label: str, done: int, total: int) -> None:
    """Tell nobody."""
