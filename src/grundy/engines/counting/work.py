"""A bound on the steps of one method of counting."""

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible


class Work:
    """Nominal nanoseconds, and what to say when they run out."""

    def __init__(self, budget: Budget, most: float, excuse: str) -> None:
        self.budget, self.left, self.excuse = budget, most, excuse

    def spend(self, work: float) -> None:
        """Pay before doing the work. Raises Infeasible if too little is left."""
        self.budget.check()
        self.left -= work
        if self.left < 0:
            raise Infeasible(self.excuse)


def long_work(budget: Budget, excuse: str) -> Work:
    """For a method that nothing else can replace. A time limit lets it go on much longer."""
    limited = budget.time_limit is not None
    most = budget.policy.search_work * (1000 if limited else 1)
    return Work(budget, most, excuse)
