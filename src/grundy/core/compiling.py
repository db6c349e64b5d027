"""The time that a thread spends compiling, which is no part of a question's own work."""

import threading
import time
from contextvars import ContextVar

# Set while any thread compiles a kernel, which is then cached. A process has only one compiler.
building_kernel = threading.Event()


class CompileClock:
    """Adds up the time inside its `with` blocks, which may nest."""

    def __init__(self) -> None:
        self.depth = 0
        self.seconds = self.processor_seconds = 0.0
        self._began = 0.0, 0.0

    def __enter__(self) -> None:
        if not self.depth:
            self._began = time.monotonic(), time.thread_time()
        self.depth += 1

    def __exit__(self, *exception: object) -> None:
        if self.depth == 1:
            self.seconds += time.monotonic() - self._began[0]
            self.processor_seconds += time.thread_time() - self._began[1]
        self.depth -= 1


_clock: ContextVar[CompileClock | None] = ContextVar("compile clock", default=None)


def compiling() -> CompileClock:
    """This context's clock. Write `with compiling():` around loading or running a compiler."""
    if (clock := _clock.get()) is None:
        _clock.set(clock := CompileClock())
    return clock
