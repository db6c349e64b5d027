"""Staircase Nim and the silver dollar game: Nim on every other step, or every other gap."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import xor

from grundy.core.budget import Budget
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.integers import brief, digits
from grundy.core.options import Option, Parts, State, Step
from grundy.core.presentation import Presentation
from grundy.core.ruleset import admit_numbers
from grundy.core.space import Space
from grundy.core.valuation import Theorem
from grundy.engines.counting.offers import Columns
from grundy.engines.offers import direct

Row = tuple[int, ...]


def _describe_step(position: Row, parts: Parts) -> str:
    step = next(step for step, coins in enumerate(parts[0]) if coins < position[step])
    return f"move {digits(position[step] - parts[0][step])} down from step {step}"


def _describe_slide(position: Row, parts: Parts) -> str:
    cell, after = next(pair for pair in zip(position, parts[0], strict=True) if pair[0] != pair[1])
    return f"slide the coin on {digits(cell)} to {digits(after)}"


class _OddSteps(Theorem):
    name = "the staircase reduction to Nim"

    def __init__(self, game: "Staircase", budget: Budget) -> None:
        super().__init__(game, budget)
        self.steps, self.moved = game.steps, game.moved

    def value(self, position: Row) -> int:
        return reduce(xor, self.steps(position)[1::2], 0)

    def reason(self, position: Row) -> str:
        return (
            "coins moved off an even step can be moved on at once, so the odd steps are Nim heaps"
        )

    def changes(self, position: Row, target: int) -> Iterator[tuple[int, int]]:
        steps = self.steps(position)
        change = reduce(xor, steps[1::2], target)
        for step in range(1, len(steps)):
            odd = steps[step - 1 | 1]
            amount = odd - (odd ^ change) if step % 2 else (odd ^ change) - odd
            if 0 < amount <= steps[step]:
                yield step, amount

    def moves_to(self, position: Row, target: int) -> Iterator[Step]:
        return (Step((self.moved(position, *move),)) for move in self.changes(position, target))

    def count_moves_to(self, position: Row, target: int) -> int:
        return sum(1 for _ in self.changes(position, target))


class _Gaps(_OddSteps):
    name = "the reduction of gaps to Nim"

    def reason(self, position: Row) -> str:
        return "with the coins paired from the right, the gap inside each pair is a Nim heap"


class Staircase(Game):
    name = "staircase"
    space = Space(None, rows=True)
    presentation = Presentation("whole row", "0,2,1", _describe_step)

    def admit(self, position: State) -> Hashable:
        return admit_numbers(self, position)

    def steps(self, position: Row) -> Sequence[int]:
        """The coins on each step, from the floor up."""
        return position

    def moved(self, position: Row, step: int, amount: int) -> Row:
        changed = position[step - 1] + amount, position[step] - amount
        return position[: step - 1] + changed + position[step + 1 :]

    def options(self, position: Row) -> Iterator[Option]:
        for step, coins in enumerate(self.steps(position)):
            for amount in range(1, coins + 1) if step else ():
                yield self.moved(position, step, amount)

    def strategies(self) -> Iterable[object]:
        return [direct(self, _OddSteps), Columns(2, slice(1, None, 2))]


class SilverDollar(Staircase):
    """Sliding a coin left moves empty cells from the gap on its left to the gap on its right."""

    name = "silver-dollar"
    space = Space(None, first=1, rows=True)
    presentation = Presentation("whole row", "1,5,6", _describe_slide)

    def admit(self, position: State) -> Hashable:
        cells = tuple(sorted(admit_numbers(self, position)))
        for cell, following in pairwise(cells):
            if cell == following:
                raise BadInput(
                    f"two coins are on cell {brief(cell)}; each needs its own, as in 1,5,6"
                )
        return cells

    def steps(self, position: Row) -> Sequence[int]:
        return [0, *reversed([cell - before - 1 for before, cell in pairwise((0, *position))])]

    def moved(self, position: Row, step: int, amount: int) -> Row:
        coin = len(position) - step
        return (*position[:coin], position[coin] - amount, *position[coin + 1 :])

    def strategies(self) -> Iterable[object]:
        return [direct(self, _Gaps)]
