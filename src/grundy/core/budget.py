"""One object that carries time, memory, threads, progress and cancellation through the engines."""

import os
import sys
import time
from collections.abc import Callable

from grundy.core.errors import BadInput, LimitMet
from grundy.core.policy import Policy

_LIBRARY_BYTES = 600 << 20  # NumPy, Numba and the compiler

MAX_THREADS = 1024

Progress = Callable[[str, int, int | None], None]


class Budget:
    """Limits for one question. The clock starts when the budget is made.

    `time_limit` is in seconds. `memory_limit` is in bytes, covers tables and searches but not
    Python and its libraries, and defaults to 4 GiB or half of the machine's memory if that is
    less. `threads` defaults to the cores that the process may use.
    `progress(task, done, total)` is called during long work;
    `total` is None where it is unknown.
    """

    def __init__(
        self,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        for name, limit in ("time", time_limit), ("memory", memory_limit), ("thread", threads):
            if limit is not None and not (isinstance(limit, int | float) and limit > 0):
                raise BadInput(f"the {name} limit must be a positive number, not {limit!r}")
        if threads is not None and (not isinstance(threads, int) or threads > MAX_THREADS):
            raise BadInput(f"threads must be a whole number up to {MAX_THREADS}, not {threads}")
        self.time_limit = time_limit
        self.memory_limit = int(memory_limit or min(_machine_memory() // 2, 4 << 30))
        self.threads = threads or usable_cores()
        self._progress = progress
        self._started = time.monotonic()
        self._cancelled = False
        self.policy = Policy()

    def restart(self) -> None:
        """Start the clock again, for the next question."""
        self._started = time.monotonic()

    def overtime(self) -> float:
        """The seconds since the time limit passed; negative until it has."""
        return time.monotonic() - self._started - (self.time_limit or float("inf"))

    def processor_seconds(self) -> float:
        """A clock of this thread's own work. Only its differences mean anything."""
        return time.thread_time()

    def cancel(self) -> None:
        """Make the work raise KeyboardInterrupt soon. Safe to call from another thread."""
        self._cancelled = True

    def check(self) -> None:
        """Raise if the work was cancelled or its time is up."""
        if self._cancelled:
            raise KeyboardInterrupt
        if self.overtime() > 0:
            raise LimitMet(
                f"the time limit of {self.time_limit:g} s was met; "
                "a larger --time-limit goes further"
            )

    def report(self, task: str, done: int, total: int | None = None) -> None:
        """Show progress, then `check`."""
        if self._progress is not None:
            self._progress(task, done, total)
        try:
            self.check()
        except LimitMet as error:
            raise LimitMet(f"{task}, with {done:,} done: {error}") from None

    def require(self, size: int, purpose: str) -> None:
        """Raise unless `size` bytes are within the memory limit."""
        if size > self.memory_limit:
            raise LimitMet(
                f"{purpose} needs {show_bytes(size)}, over the memory limit of "
                f"{show_bytes(self.memory_limit)}; a larger --memory-limit goes further"
            )


class MemoryWatch:
    """Holds Python objects, whose size can't be added up cheaply, to the memory limit."""

    def __init__(self, budget: Budget, purpose: str) -> None:
        self._budget = budget
        self._purpose = purpose
        self._held = 0
        self._last: int | None = None

    def pause(self) -> None:
        """Do not count what other work allocates before the next `check`."""
        self._last = None

    def check(self) -> None:
        now = resident_bytes()
        if self._last is not None:
            self._held = max(0, self._held + now - self._last)
        self._last = now
        self._budget.require(self._held, self._purpose)


def show_bytes(size: int) -> str:
    if size >= 1 << 70:
        return "more than any machine has"
    unit = min(max(size.bit_length() - 1, 0) // 10, 6)
    return f"{size / 1024**unit:.4g} {('bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB')[unit]}"


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def resident_bytes() -> int:
    """The memory that this process holds now, as closely as the system tells."""
    try:
        with open("/proc/self/statm", "rb") as statistics:
            return int(statistics.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return sys.getallocatedblocks() * 96


def held_bytes(before: int = 0) -> int:
    """A low estimate of what the work holds, for stopping code that never looks at its budget."""
    return (resident_bytes() - before - _LIBRARY_BYTES) // 2


def _machine_memory() -> int:
    try:
        total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, ValueError, OSError):
        total = 8 << 30
    try:
        with open("/sys/fs/cgroup/memory.max", "rb") as container_limit:
            return min(total, int(container_limit.read()))
    except (OSError, ValueError):
        return total
