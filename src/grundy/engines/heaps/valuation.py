"""What the methods for one heap share: their account of work, and the rule's own moves."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import ClassVar

from grundy.core import moves
from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.options import Option, State, Step
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.valuation import Valuation
from grundy.core.values import least_missing
from grundy.ir.heap_moves import Reach

_WORK_BETWEEN_LOOKS = 5_000_000


class HeapValuation(Valuation):
    """A constructor raises Infeasible unless the rule is of its kind."""

    method: ClassVar[Evidence]
    # Whether it wants a family for each lap of a short loop.
    spells_loops: ClassVar[bool] = True
    patience: int | None = 50_000

    def __init__(self, game: Ruleset, budget: Budget, reach: Reach, ended: int) -> None:
        super().__init__(game, budget, self.method)
        self.reach, self.ended = reach, ended
        self.allowance, self.unpaid = Allowance(budget, 0), 0

    def allow(self, allowance: Allowance) -> None:
        self.allowance = allowance

    def spend(self, work: int) -> None:
        self.unpaid += work
        if self.unpaid > _WORK_BETWEEN_LOOKS:
            self.allowance.spend(self.unpaid)
            self.unpaid = 0
            self.budget.check()
            if self.allowance.left <= 0:
                raise Infeasible("working from the form of the rule did not finish")

    def mex(self, seen: set[int]) -> int:
        return least_missing(seen) if seen else self.ended

    def options(self, heap: int) -> Iterable[Option]:
        # Only the rule can make its labels.
        labelled = self.reach.labelled
        return (
            patient_options(self.game, heap, self.patience)
            if labelled
            else self.reach.options(heap)
        )

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        return moves.moves_to(self.options(position), target, self)

    def count_moves_to(self, position: int, target: int) -> int:
        return moves.count_moves_to(self.options(position), target, self)


class Piecewise(HeapValuation):
    """Values in pieces, each a period counted from its start. They are added from heap 0 up."""

    def __init__(self, game: Ruleset, budget: Budget, reach: Reach, ended: int) -> None:
        super().__init__(game, budget, reach, ended)
        self.starts: list[int] = []
        self.pieces: list[Period] = []
        self.known = 0  # the first heap that no piece holds

    def extend(self, last: int) -> None:
        """Add a piece. It need not go past heap `last`."""
        raise NotImplementedError

    def add(self, piece: Period, stop: int) -> None:
        self.starts.append(self.known)
        self.pieces.append(piece)
        self.known = stop

    def has_computed(self, position: State) -> bool:
        return type(position) is int and position < self.known

    def place(self, heap: int) -> int:
        return bisect_right(self.starts, heap) - 1

    def value(self, position: int) -> int:
        while self.known <= position:
            self.extend(position)
        place = self.place(position)
        return self.pieces[place].at(position - self.starts[place])

    def overlaps(self, span: range) -> Iterator[tuple[int, Period, range]]:
        """Each piece that a range meets, with its start, and the range counted from there."""
        for place in range(self.place(span[0]), self.place(span[-1]) + 1):
            self.budget.check()
            start = self.starts[place]
            stop = self.starts[place + 1] if place + 1 < len(self.starts) else self.known
            both = moves.intersect(span, range(start, stop))
            yield start, self.pieces[place], range(both.start - start, both.stop - start, both.step)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        for start, piece, part in self.overlaps(span):
            yield from (start + heap for heap in piece.heaps_with(value, part))

    def count_with(self, value: int, span: range) -> int:
        return sum(piece.count_with(value, part) for _, piece, part in self.overlaps(span))
