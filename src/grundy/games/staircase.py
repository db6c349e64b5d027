"""Staircase Nim and the silver dollar game: Nim on every other step, or every other gap."""

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import xor
from typing import Any

from grundy.core.budget import Budget
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.integers import brief, digits
from grundy.core.method import Method
from grundy.core.options import Option, Parts, Step

Row = tuple[int, ...]


class Staircase(Game):
    name = "staircase"
    form = "whole row"
    example = "0,2,1"
    coordinates = None
    theorem = "the staircase reduction to Nim"

    def admit(self, position: Any) -> Hashable:
        return self.admit_numbers(position)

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

    def formula(self, position: Row, budget: Budget) -> int:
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

    def moves_to(self, position: Row, target: int, method: Method) -> Iterator[Step]:
        return (Step((self.moved(position, *move),)) for move in self.changes(position, target))

    def count_moves_to(self, position: Row, target: int, method: Method) -> int:
        return sum(1 for _ in self.changes(position, target))

    def describe(self, position: Row, parts: Parts) -> str:
        step = next(step for step, coins in enumerate(parts[0]) if coins < position[step])
        return f"move {digits(position[step] - parts[0][step])} down from step {step}"


class SilverDollar(Staircase):
    """Sliding a coin left moves empty cells from the gap on its left to the gap on its right."""

    name = "silver-dollar"
    example = "1,5,6"
    first = 1
    theorem = "the reduction of gaps to Nim"

    def admit(self, position: Any) -> Hashable:
        cells = tuple(sorted(self.admit_numbers(position)))
        for cell, following in pairwise(cells):
            if cell == following:
                raise BadInput(
                    f"two coins are on cell {brief(cell)}; each needs its own, as in {self.example}"
                )
        return cells

    def steps(self, position: Row) -> Sequence[int]:
        return [0, *reversed([cell - before - 1 for before, cell in pairwise((0, *position))])]

    def moved(self, position: Row, step: int, amount: int) -> Row:
        coin = len(position) - step
        return (*position[:coin], position[coin] - amount, *position[coin + 1 :])

    def reason(self, position: Row) -> str:
        return "with the coins paired from the right, the gap inside each pair is a Nim heap"

    def describe(self, position: Row, parts: Parts) -> str:
        cell, after = next(
            pair for pair in zip(position, parts[0], strict=True) if pair[0] != pair[1]
        )
        return f"slide the coin on {digits(cell)} to {digits(after)}"
