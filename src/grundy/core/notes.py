"""Remarks on how the work goes. They go to the logger `grundy` unless a front end takes them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_listeners: list[tuple[Callable[[str], None], bool]] = []


@contextmanager
def shown(listener: Callable[[str], None], verbose: bool) -> Iterator[None]:
    _listeners.append((listener, verbose))
    try:
        yield
    finally:
        _listeners.pop()


def note(text: str, *, warning: bool = False) -> None:
    """A warning is for everyone, and any other note for those who ask."""
    if not _listeners:
        import logging  # slow enough to matter to a small question

        logging.getLogger("grundy").log(logging.WARNING if warning else logging.INFO, text)
    elif warning or _listeners[-1][1]:
        _listeners[-1][0](text)
