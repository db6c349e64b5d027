"""Remarks on how the work goes. They go to the logger `grundy` unless a front end takes them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]

_audience: ContextVar[tuple[Listener, bool] | None] = ContextVar("audience", default=None)


@contextmanager
def shown(listener: Listener, verbose: bool) -> Iterator[None]:
    """Send this context's warnings to `listener`, and its other notes too if `verbose`."""
    token = _audience.set((listener, verbose))
    try:
        yield
    finally:
        _audience.reset(token)


def note(text: str, *, warning: bool = False) -> None:
    """A warning is for everyone, and any other note for those who ask."""
    if (audience := _audience.get()) is None:
        import logging  # slow enough to matter to a small question

        logging.getLogger("grundy").log(logging.WARNING if warning else logging.INFO, text)
    elif warning or audience[1]:
        audience[0](text)
