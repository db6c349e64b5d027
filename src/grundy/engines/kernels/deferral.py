"""Whether to go on in a slower way, rather than wait for a kernel to be compiled."""

from collections import Counter
from collections.abc import Callable

from grundy.core.policy import SECOND
from grundy.core.thresholds import Thresholds
from grundy.engines.kernels.jit import is_built

# A process with many small questions compiles a kernel once doing without it has cost this much.
_MOST_LOST = 3 * SECOND
_lost: Counter[Callable[..., object]] = Counter()


class Deferral:
    """One engine's patience with a kernel that is not in the cache.

    No answer may depend on the cache. So the engine counts the work that the kernel would have
    counted, and does the slower work inside `with compiling():`, off the question's clock.
    """

    def __init__(self, kernel: Callable[..., object], thresholds: Thresholds) -> None:
        self.kernel = kernel
        self.left = 0 if is_built(kernel) else thresholds.deferred_work

    def allows(self, work: float, foreseen: float = 0) -> bool:
        """Whether to do so much work now, of all that is `foreseen`. A refusal is final."""
        if max(work, foreseen) >= self.left or _lost[self.kernel] > _MOST_LOST:
            self.left = 0
            return False
        self.left -= work
        _lost[self.kernel] += int(work)
        return True
