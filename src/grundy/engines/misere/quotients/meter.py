"""Runs the loops in Python until compiling them pays, and charges them to an allowance."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from grundy.core.advice import advice
from grundy.core.allowance import Allowance
from grundy.core.budget import show_bytes
from grundy.core.errors import Infeasible

if TYPE_CHECKING:
    from grundy.engines.kernels.deferral import StandIns

Loop = TypeVar("Loop", bound=Callable[..., object])

# Nominal nanoseconds: a step of a loop, a call of one, and loading the compiled loops.
_PYTHON_STEP, _COMPILED_STEP, _CALL, _LOADING = 150, 3, 10_000, 4e8
# The steps between two looks at the budget, where a loop can be cut up.
STEPS_AT_ONCE = 1 << 24


class Paused(Infeasible):
    """The allowance is spent. With another, the work goes on from its last whole step."""


class Meter:
    def __init__(self, allowance: Allowance) -> None:
        self.allowance, self.budget = allowance, allowance.budget
        self.interpreted = 0.0
        # The part of the memory limit that one monoid may take.
        self.memory_share = 0.8
        # How long before the time limit to pause, so that what was found can still be given.
        self.spare_seconds = -math.inf
        self.compiled: dict[Callable[..., object], Callable[..., object]] = {}
        self.stand_ins: StandIns | None = None

    def charge(self, work: float) -> None:
        self.budget.check()
        if self.allowance.left <= 0 or self.budget.overtime() > -self.spare_seconds:
            raise Paused("the work allowed was spent")
        self.allowance.spend(work)

    def loop(self, loop: Loop, steps: float) -> Loop:
        """A loop to call now, which will take about so many steps."""
        work = steps * _PYTHON_STEP
        if self.stand_ins is None:
            if self.interpreted + work < self.budget.policy.engines.compiled_quotient_work:
                self.charge(work + _CALL)
                self.interpreted += work
                return loop
            if self.allowance.work < _LOADING:
                raise Paused("the work allowed was spent")
            self.charge(_LOADING)
            from grundy.engines.kernels.deferral import StandIns
            from grundy.engines.misere.quotients.loops_kernel import COMPILED

            self.compiled, self.stand_ins = COMPILED, StandIns(self.budget.policy.engines)
        self.charge(steps * _COMPILED_STEP + _CALL)
        return self.stand_ins.choose(cast(Loop, self.compiled[loop]), loop, work + _CALL)

    def require(self, size: int, purpose: str) -> None:
        """Raises Infeasible and not LimitMet, since a search may still fit."""
        if size > self.memory_share * self.budget.memory_limit:
            raise Infeasible(
                f"{purpose} needs {show_bytes(size)} of memory"
                + advice("; a larger {} goes further", "memory_limit")
            )


def zeros(count: int, typecode: str = "i") -> array[int]:
    return array(typecode, [0]) * count
