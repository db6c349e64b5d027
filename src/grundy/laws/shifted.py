"""The law of a sequence whose first index is far from 0."""

from grundy.core.period import Period
from grundy.core.values import Quantity
from grundy.laws.law import Law


class Shifted(Law):
    def __init__(self, law: Law, first: int) -> None:
        self.law, self.first = law, first
        self.kind, self.checked_shape = law.kind, law.checked_shape
        self.period = None
        if (period := law.period) is not None:
            # Only its numbers are reported; `at` does the predicting.
            self.period = Period((), period.preperiod + first, period.length, period.saltus)

    def at(self, position: int) -> int | None:
        return self.law.at(position - self.first) if position >= self.first else None

    def formula(self, of: Quantity) -> str:
        return f"with n = index - {self.first}, {self.law.formula(of)}"
