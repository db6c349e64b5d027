"""What is counted, what comes of it, and what every source of counts can do."""

from collections import Counter
from collections.abc import Mapping
from math import prod
from typing import NamedTuple

from grundy.core.budget import Budget
from grundy.core.cells import D_CELL, INFINITE_DRAW, NO_POSITION, UNKNOWN, WINS_AT_ONCE
from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import length
from grundy.core.values import Quantity
from grundy.engines.walsh import spectrum
from grundy.ir.arithmetic import TRUE
from grundy.ir.nodes import Condition, Number
from grundy.planning.sizes import Box


class Selection(NamedTuple):
    """The components of a box that meet `where`. `addend` is summed over those that are P.

    The terms are in the variables that laws are stated in.
    """

    box: Box
    where: Condition = TRUE
    addend: Number | None = None


class Tally(NamedTuple):
    P: int
    N: int
    sum: int = 0


class Census(NamedTuple):
    """How many masks give each transform of the values, and how many components there are."""

    masks: Counter[int]
    valued: int
    # With those that win at once, which have no value.
    choices: int


class Source:
    """A way to count. Each method raises Infeasible where another source may do better."""

    def __init__(self, of: Quantity, budget: Budget) -> None:
        self.of, self.budget = of, budget

    def tally(self, selection: Selection) -> Tally:
        raise NotImplementedError

    def counts(self, box: Box) -> Counter[int]:
        """How many components have each value."""
        raise Infeasible("")

    def census(self, box: Box) -> Census:
        return census_of(self.counts(box), self.budget)

    def sums(self, box: Box, heaps: int, total: int | None, unordered: bool) -> Tally:
        """The sums of a few components, read all together."""
        raise Infeasible("")


def volume(box: Box) -> int:
    return prod(map(length, box))


def tally_of(counts: Mapping[int, int], of: Quantity, total: int = 0) -> Tally:
    """From how many components have each cell."""
    _refuse(counts, [INFINITE_DRAW, D_CELL] if of == "outcomes" else [INFINITE_DRAW])
    losing = counts.get(0, 0)
    return Tally(losing, sum(counts.values()) - losing - counts.get(NO_POSITION, 0), total)


def census_of(counts: Counter[int], budget: Budget) -> Census:
    valued = with_values(counts)
    choices = counts.total() - counts[NO_POSITION]
    return Census(spectrum(valued, budget), sum(valued.values()), choices)


def with_values(counts: Mapping[int, int]) -> dict[int, int]:
    """Raises unless each other cell is no position, or wins at once."""
    _refuse(counts, list(range(INFINITE_DRAW, WINS_AT_ONCE)))
    return {value: times for value, times in counts.items() if value >= 0 and times}


def _refuse(counts: Mapping[int, int], endless: list[int]) -> None:
    if counts.get(UNKNOWN):
        raise Infeasible("its law does not cover the whole range")
    if any(map(counts.get, endless)):
        raise BadInput("the game has cycles that allow draws, and count tells only P from N")
