"""Going on in a slower way, rather than wait for a kernel to be compiled.

No answer may depend on the cache. So whatever stands in for a kernel gives the same results, is
charged the work that the kernel would be, and runs inside `with compiling():`, off the clock.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import cast

from grundy.core.compiling import compiling
from grundy.core.policy import SECOND
from grundy.core.thresholds import Thresholds
from grundy.engines.kernels.jit import Function, is_built

# A process with many small questions compiles a module's kernels once it has lost this much.
_MOST_LOST = 3 * SECOND
_lost: Counter[str] = Counter()


class Deferral:
    """One engine's patience with a kernel that is not in the cache."""

    def __init__(self, kernel: Callable[..., object], thresholds: Thresholds) -> None:
        self.module = kernel.__module__
        self.left = 0 if is_built(kernel) else thresholds.deferred_work

    def allows(self, work: float, foreseen: float = 0) -> bool:
        """Whether to do so much work now, of all that is `foreseen`. A refusal is final."""
        if max(work, foreseen) >= self.left or _lost[self.module] > _MOST_LOST:
            self.left = 0
            return False
        self.spend(work)
        return True

    def spend(self, work: float) -> None:
        self.left = max(0, self.left - work)
        _lost[self.module] += int(work)


class StandIns:
    """Chooses between kernels and plain functions that do the same, with one patience for all."""

    def __init__(self, thresholds: Thresholds) -> None:
        self.thresholds, self.left = thresholds, thresholds.deferred_work
        self.deferrals: dict[Callable[..., object], Deferral] = {}

    def choose(
        self, kernel: Function, plain: Function, work: float, foreseen: float = 0
    ) -> Function:
        """The one to call now. The work is that of `plain`."""
        if kernel not in self.deferrals:
            self.deferrals[kernel] = Deferral(kernel, self.thresholds)
        deferral = self.deferrals[kernel]
        deferral.left = min(deferral.left, self.left)
        if not deferral.allows(work, foreseen):
            return kernel
        self.left -= work
        return cast(Function, partial(_off_the_clock, plain))


def _off_the_clock(function: Callable[..., object], *arguments: object) -> object:
    with compiling():
        return function(*arguments)


def interpreted(kernel: Function, **meanings: Callable[..., object]) -> Function:
    """A kernel's own source, run by Python. `meanings` replace the intrinsics that it calls."""
    source = getattr(kernel, "py_func", kernel)
    names = source.__globals__ | meanings
    for name in source.__code__.co_names:
        if hasattr(names.get(name), "py_func"):
            names[name] = interpreted(names[name], **meanings)
    return cast(Function, FunctionType(source.__code__, names))
