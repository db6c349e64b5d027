"""One object that carries time, memory, threads, progress and cancellation through the engines."""

import os
import sys
import time
from collections.abc import Callable
from contextvars import ContextVar

from grundy.core.advice import advice
from grundy.core.compiling import compiling
from grundy.core.errors import BadInput, LimitMet
from grundy.core.policy import Policy

_LOOK_EVERY = 0.005  # seconds between two measures of memory
_FIRST_LOOK = 0.5  # under the default limit, quicker work does not wait for psutil to load
_MODULE_BYTES = 4 << 20  # the most growth that is put down to importing one module
_SPARE_BYTES = 24 << 20  # the interpreter's own comings and goings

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
        # Processor time that other threads have spent for this one, while it waited.
        self.delegated_seconds = 0.0
        self._compile_clock = compiling()
        self._compiled_before: float | None = None
        self.memory_given = memory_limit is not None
        self._memory = MemoryWatch(self, "the work", spare=1)
        self.policy = Policy()

    def restart(self) -> None:
        """Start the clock again for one question of many, which is not charged for compiling."""
        self._compile_clock = compiling()
        self._started, self._compiled_before = time.monotonic(), self._compile_clock.seconds

    @property
    def is_compiling(self) -> bool:
        return self._compile_clock.depth > 0

    def excuse(self, seconds: float) -> None:
        """Take time that was not the work's, such as a wait for a reader, off the clock."""
        self._started += seconds

    def resume(self) -> None:
        """Do not count the memory that the caller has taken since the last `check`."""
        self._memory.pause()

    def overtime(self) -> float:
        """The seconds since the time limit passed; negative until it has."""
        clock, before = self._compile_clock, self._compiled_before
        if self.time_limit is None or (before is not None and clock.depth):
            return -float("inf")
        excused = 0 if before is None else clock.seconds - before
        return time.monotonic() - self._started - excused - self.time_limit

    def processor_seconds(self) -> float:
        """A clock of this thread's work, compiling aside. Only its differences mean anything."""
        return time.thread_time() + self.delegated_seconds - compiling().processor_seconds

    def cancel(self) -> None:
        """Make the work raise KeyboardInterrupt soon. Safe to call from another thread."""
        self._cancelled = True

    def check(self) -> None:
        """Raise if the work was cancelled, its time is up, or it has outgrown a given limit."""
        if self._cancelled:
            raise KeyboardInterrupt
        if self.overtime() > 0:
            raise LimitMet(
                f"the time limit of {self.time_limit:g} s was met"
                + advice("; a larger {} goes further", "time_limit")
            )
        if self.memory_given:
            self._memory.check()

    def report(self, task: str, done: int, total: int | None = None) -> None:
        """Show progress, then `check`."""
        if self._progress is not None:
            self._progress(task, done, total)
        try:
            self.check()
        except LimitMet as error:
            progress = f", with {done:,} done" if done else ""
            raise LimitMet(f"{task}{progress}: {error}") from None

    def require(self, size: int, purpose: str) -> None:
        """Raise unless `size` bytes are within the memory limit."""
        if size >= 1 << 60:
            raise LimitMet(f"{purpose} needs more memory than any machine has")
        if size > self.memory_limit:
            if size > (machine := _machine_memory()):
                remedy = f"; this machine has only {show_bytes(machine)}"
            else:
                remedy = advice("; a larger {} goes further", "memory_limit")
            raise LimitMet(
                f"{purpose} needs {show_bytes(size)}, over the memory limit of "
                f"{show_bytes(self.memory_limit)}{remedy}"
            )


# The budget of the front end's question, for readers of files, which are handed none.
ambient: ContextVar[Budget | None] = ContextVar("ambient budget", default=None)


class MemoryWatch:
    """Holds the growth of the process, from the first `check` on, to the memory limit.

    Growth that comes with importing or compiling is the libraries', and is not counted.
    With `spare`, the watch is a last resort. The more of it, the longer it leaves an engine to fill
    the limit and say what for.
    """

    def __init__(self, budget: Budget, purpose: str, *, spare: float = 0) -> None:
        self._budget = budget
        self._purpose = purpose
        self._spare = spare * _SPARE_BYTES
        self._compile_clock = compiling()
        self._held = 0
        self._due = time.monotonic() + (0 if budget.memory_given else _FIRST_LOOK)
        self._last: tuple[int, int, float] | None = None

    def pause(self) -> None:
        """Do not count what other work allocates before the next `check`."""
        self._last = None

    def check(self) -> None:
        if time.monotonic() < self._due or self._compile_clock.depth:
            return
        now = resident_bytes(), len(sys.modules), self._compile_clock.seconds
        last, self._last = self._last, now
        self._due = time.monotonic() + _LOOK_EVERY
        if last is None or last[2] != now[2]:
            return
        growth = now[0] - last[0]
        if growth > 0:
            growth = max(0, growth - max(0, now[1] - last[1]) * _MODULE_BYTES)
        self._held = max(0, self._held + growth)
        # What a stopped question leaves with the allocator must not stop the next one.
        if growth > 0 and self._held > self._budget.memory_limit + self._spare:
            self._budget.require(self._held, self._purpose)


def show_bytes(size: int) -> str:
    unit = min(max(size.bit_length() - 1, 0) // 10, 6)
    return f"{size / 1024**unit:.4g} {('bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB')[unit]}"


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def resident_bytes() -> int:
    """The memory that this process holds now."""
    import psutil

    return psutil.Process().memory_info().rss


def _machine_memory() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.virtual_memory().total
    total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")  # quicker than loading psutil
    try:
        with open("/sys/fs/cgroup/memory.max", "rb") as container_limit:
            return min(total, int(container_limit.read()))
    except (OSError, ValueError):
        return total
