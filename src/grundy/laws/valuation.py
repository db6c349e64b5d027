"""A law as a way to values."""

from collections.abc import Callable, Iterator, Sequence

from grundy.core.budget import Budget
from grundy.core.cells import D_CELL, WINS_AT_ONCE
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import length
from grundy.core.moves import ascending
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import Each
from grundy.core.valuation import LONGEST_LISTED_RANGE, MOST_TALLIED, Valuation
from grundy.core.values import INSTANT_WIN, POSITIVE, Infinite, Value
from grundy.laws.law import Law


class LawValuation(Valuation):
    patience: int | None = 50_000

    def __init__(
        self,
        game: Ruleset,
        budget: Budget,
        law: Law,
        evidence: Evidence,
        argument: Callable[[], list[str]] = list,
    ) -> None:
        super().__init__(game, budget, evidence)
        self.law = law
        self._argument = argument
        self.knows_values = law.of == "values"
        self.holds_below = self.knows_values
        self._coordinates = game.coordinates
        if self.knows_values and evidence.basis == "machine proof":
            self.proved_cell = law.at
        self.period = law.period if self.knows_values else None
        # The nim-sum of the values below each heap.
        self._prefixes = [0]
        self._has_large_values = False

    def cell(self, position: State) -> int | None:
        """What the law gives a position, or None where it gives nothing."""
        if self._coordinates == 1:
            if type(position) is not int:
                return None
        elif type(position) is not tuple or len(position) != self._coordinates:
            return None
        else:
            for number in position:
                if type(number) is not int:
                    return None
        cell = self.law.at(position)
        return cell if cell is None or cell >= 0 or cell == WINS_AT_ONCE else None

    def covers(self, position: State) -> bool:
        return self.cell(position) is not None

    def covered_values(self, positions: Sequence[State]) -> Sequence[Value] | None:
        try:
            return self.values(positions)
        except Infeasible:
            return None

    def value(self, position: State) -> Value:
        cell = self.cell(position)
        if cell is None:
            raise Infeasible(f"the law says nothing of {self.game.presentation.show(position)}")
        if self.knows_values:
            return INSTANT_WIN if cell == WINS_AT_ONCE else cell
        return Infinite(frozenset()) if cell == D_CELL else POSITIVE if cell else 0

    def box_value(self, box: Each) -> Value:
        """A long run of heaps near 0 is the difference of two prefixes, which serve later runs."""
        span, prefixes = ascending(box.sides[0]), self._prefixes
        plain = self.knows_values and self.period is None and not box.sides[1:] and span.step == 1
        if plain and 0 <= span.start < span.stop <= LONGEST_LISTED_RANGE:
            missing = range(len(prefixes) - 1, span.stop)
            for heap in missing if len(missing) <= 2 * box.size else ():
                if not heap % 256:
                    self.budget.check()
                if (cell := self.cell(heap)) is None or cell < 0:
                    break
                prefixes.append(prefixes[-1] ^ cell)
            if span.stop < len(prefixes):
                return prefixes[span.start] ^ prefixes[span.stop]
        return super().box_value(box)

    def _tallied(self, span: range) -> int | None:
        # Once a tally has failed, a glance may show a value that the next would never come to.
        glance = map(self.cell, span[:MOST_TALLIED] if self._has_large_values else ())
        if any(cell is not None and cell >= MOST_TALLIED for cell in glance):
            return None
        total = super()._tallied(span)
        self._has_large_values |= total is None
        return total

    def run(self, span: range) -> Sequence[int]:
        if not self.knows_values:
            raise Infeasible("a law of outcomes says nothing of a split")
        return super().run(span) if self.period is None else self.period.run(span)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        if length(span) < 1000:
            return super().heaps_with(value, span)
        return self.law.heaps_with(value, span)

    def count_with(self, value: int, span: range) -> int:
        if length(span) < 1000:
            return super().count_with(value, span)
        return self.law.count_with(value, span)

    def argument(self) -> list[str]:
        return self._argument()

    def reason(self, position: State) -> str:
        fitted = self.evidence.basis == "fitted law"
        return f"{'the table follows this law: ' * fitted}{self.law.formula()}"
