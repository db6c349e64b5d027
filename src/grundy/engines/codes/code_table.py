"""The table of a take-and-break code: plain Python while it is short, then a kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grundy.core.budget import Budget, MemoryWatch
from grundy.core.cells import Shape
from grundy.core.compiling import compiling
from grundy.core.policy import SECOND
from grundy.engines.codes.code import Added, Code
from grundy.engines.codes.code_sets import CodeSets
from grundy.engines.tables.table import Table

if TYPE_CHECKING:
    from grundy.engines.codes.three_parts import ThreeParts
    from grundy.engines.codes.two_parts import TwoParts
    from grundy.engines.kernels.deferral import Deferral

_KERNEL_START = 64
_LONGEST_COMPILED_CYCLE = 64


class CodeTable(Table):
    def __init__(self, code: Code, budget: Budget, added: Added = ()) -> None:
        super().__init__(budget)
        self.code, self.added = code, added
        self.sets = CodeSets(code, added)
        self.kernel: TwoParts | ThreeParts | None = None

    def fill(self, shape: Shape) -> None:
        (stop,) = shape
        self.reserve(stop)
        heap_work = 4000 + 60 * len(self.sets.finite) + stop * self.sets.token_work // 2
        driver = "two_parts" if self.code.has_two_parts else "three_parts"
        allowance = self.python_allowance(f"{__package__}.{driver}")
        try:
            # A kernel that is loaded and will be wanted in the end may as well start now.
            heaps = (
                max(stop, self.wanted)
                if allowance < self.budget.policy.engines.compiled_table_work
                else stop
            )
            if self.kernel is None and stop > _KERNEL_START and heaps * heap_work > allowance:
                self.interpret(_KERNEL_START)
                self.kernel = self.load_kernel()
            if self.kernel is None:
                self.interpret(stop)
            else:
                self.stand_in(self.kernel.deferral, stop)
                self.kernel.fill(stop)
        except BaseException:
            # Finished cells are sound, and all else can be made again from them.
            self.sets, self.kernel = CodeSets(self.code, self.added), None
            raise

    def stand_in_work(self, start: int, stop: int) -> float:
        sets = self.sets
        token_work = 0.7 * len(sets.splits) if self.code.most_parts <= 2 else sets.token_work
        return (stop - start) * (8000 + 60 * len(sets.finite) + (start + stop) * token_work / 2)

    def stand_in(self, deferral: Deferral, stop: int) -> None:
        """Go on with NumPy for as long as that beats compiling. The kernel counts the work."""
        from grundy.engines.codes.array_pairs import ArrayPairs

        # A table that is grown in search of a period is likely to be grown again.
        work, last = self.work, 3 * stop if self.metered else max(stop, self.wanted)
        self.sets.use(ArrayPairs())
        with compiling():
            while self.size < stop:
                start = len(self.sets.values)
                end = min(stop, max(self.size, start + start // 8) + 1)
                ahead = (self.stand_in_work(start, heap) for heap in (end, last))
                if not deferral.allows(*ahead):
                    break
                self.interpret(end)
        self.work = work

    def interpret(self, stop: int) -> None:
        memory = MemoryWatch(self.budget, "the table of splits")
        next_look = 0
        while self.size < stop:
            value = self.sets.next_value(self.budget.check)
            if len(self.sets.values) > self.size:
                self.append([value])
            self.work = self.sets.work
            if self.work >= next_look:
                next_look = self.work + SECOND // 20
                memory.check()
                self.advance(self.size, stop)

    def has_three_parts(self) -> bool:
        code = self.code
        return (
            not code.has_modifiers
            and code.most_parts <= 3
            and len(code.cycle) <= _LONGEST_COMPILED_CYCLE
            and all(digit.most_parts <= 2 for digit in code.cycle)
        )

    def load_kernel(self) -> TwoParts | ThreeParts | None:
        if self.added:
            return None
        if self.code.has_two_parts:
            from grundy.engines.codes.two_parts import TwoParts

            self.restart_count()
            return TwoParts(self, self.code)
        if self.has_three_parts():
            from grundy.engines.codes.three_parts import ThreeParts

            self.restart_count()
            return ThreeParts(self, self.code)
        return None
