"""Nested shares of a question's work."""

from __future__ import annotations

import math

from grundy.core.budget import Budget


class Allowance:
    """Work that may be spent. What a part spends, the whole that it came from spends too.

    Counts can't see into a user's code, so an allowance also ends after `seconds` of the
    processor's time. That is set far enough out to matter only where the count is wrong.
    """

    def __init__(self, budget: Budget, work: float, seconds: float = math.inf) -> None:
        self.budget, self.work, self.spent = budget, work, 0.0
        self.deadline = seconds if seconds == math.inf else budget.processor_seconds() + seconds
        self.whole: Allowance | None = None
        self.bound: Allowance | None = None

    def part(self, work: float, seconds: float = math.inf) -> Allowance:
        part = Allowance(self.budget, work, seconds)
        part.whole = part.bound = self
        return part

    def overdrawn(self, extra: float) -> Allowance:
        """A part that may pass this allowance's end, for work that is lost if it is cut short."""
        part = self.part(self.left + extra)
        part.bound = self.bound
        return part

    def spend(self, work: float) -> None:
        self.spent += work
        if self.whole is not None:
            self.whole.spend(work)

    @property
    def left(self) -> float:
        if self.deadline < math.inf and self.budget.processor_seconds() > self.deadline:
            return 0.0
        own = max(0.0, self.work - self.spent)
        return own if self.bound is None else min(own, self.bound.left)
