"""Coin turning: turn some coins, the rightmost from heads to tails.

In normal play a row is the sum of its heads, so a position is the place of one head. A `Row` is the
whole row, with its literal moves, as misère play needs.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from grundy.core.budget import Budget
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.integers import digits, length
from grundy.core.method import Method
from grundy.core.options import Option, Parts, Split, Step
from grundy.engines.codes.code import Code, Digit
from grundy.engines.codes.code_table import CodeTable
from grundy.engines.tables.shifted_table import ShiftedTable
from grundy.engines.tables.table import Table

GRUNDYS = Code((Digit(frozenset({2}), modifier="!"),))


class Row(frozenset[Any]):
    """The heads of a whole row."""


class CoinGame(Game):
    example = "5"
    first = 1

    def turns(self, head: Any) -> Iterable[Sequence[Any]]:
        """For each move, the coins that turn besides the head."""
        raise NotImplementedError

    def admit(self, position: Any) -> Hashable:
        return position if isinstance(position, Row) else super().admit(position)

    def options(self, position: Any) -> Iterator[Option]:
        if isinstance(position, Row):
            return (
                Row(position ^ {head, *others})
                for head in sorted(position)
                for others in self.turns(head)
            )
        return (Split(*others) for others in self.turns(position))

    def for_misere(self, positions: Parts) -> Parts:
        if any(isinstance(position, Row) for position in positions):
            return positions
        if len(set(positions)) < len(positions):
            raise BadInput(
                f"a head is listed twice; in misère play the heads of {self.name} make one row, "
                "and `+` starts another"
            )
        # Empty rows keep the numbering of later components.
        return tuple(Row(() if place else positions) for place in range(len(positions)))

    def show(self, position: Any) -> str:
        if isinstance(position, Row):
            return "{" + " ".join(map(super().show, sorted(position))) + "}"
        return super().show(position)

    def to_json(self, position: Any) -> Any:
        return super().to_json(tuple(sorted(position)) if isinstance(position, Row) else position)

    def describe(self, position: Any, parts: Parts) -> str:
        turned = position ^ parts[0] if isinstance(position, Row) else (position, *parts)
        return "turn " + " ".join(map(self.show, sorted(turned)))


class TurningTurtles(CoinGame):
    """Turn a head, and at most one coin to its left."""

    name = "turning-turtles"
    theorem = "the reduction of Turning Turtles to Nim"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        yield ()
        yield from zip(range(1, head))

    def formula(self, position: int, budget: Budget) -> int:
        return position

    def reason(self, position: int) -> str:
        return "a head on coin n is a Nim heap of n"

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        if target < position:
            yield Step((target,) if target else ())


class Twins(CoinGame):
    """Turn a head, and exactly one coin to its left."""

    name = "twins"
    theorem = "the reduction of Twins to Nim"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return zip(range(1, head))

    def formula(self, position: int, budget: Budget) -> int:
        return position - 1

    def reason(self, position: int) -> str:
        return "a head on coin n is a Nim heap of n - 1"

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        if target < position - 1:
            yield Step((target + 1,))


def odious(index: int) -> int:
    """The numbers with an odd count of ones, from index 0: 1, 2, 4, 7, 8..."""
    return 2 * index + 1 - index.bit_count() % 2


class MockTurtles(CoinGame):
    """Turn a head, and at most two coins to its left."""

    name = "mock-turtles"
    theorem = "the Mock Turtle theorem"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        yield ()
        for second in range(1, head):
            yield (second,)
            yield from ((first, second) for first in range(1, second))

    def formula(self, position: int, budget: Budget) -> int:
        return odious(position - 1)

    def reason(self, position: int) -> str:
        return "the value of coin n is the nth number with an odd count of binary ones"

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        half = target >> 1
        if not target:
            yield Step(())
        elif target.bit_count() % 2:
            if half + 1 < position:
                yield Step((half + 1,))
        else:
            # Counting coins from 0, the pair XORs to `half`, so the later one has its top bit.
            top = 1 << half.bit_length() - 1
            for block in range(top, position - 1, 2 * top):
                for later in range(block, min(block + top, position - 1)):
                    yield Step(((later ^ half) + 1, later + 1))

    def count_moves_to(self, position: int, target: int, method: Method) -> int | None:
        if not target or target.bit_count() % 2:
            return super().count_moves_to(position, target, method)
        top = 1 << target.bit_length() - 2
        blocks, rest = divmod(position - 1, 2 * top)
        return blocks * top + max(0, rest - top)


class Ruler(CoinGame):
    """Turn any run of coins that ends in a head."""

    name = "ruler"
    theorem = "the ruler function"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return (range(first, head) for first in range(head, 0, -1))

    def formula(self, position: int, budget: Budget) -> int:
        return position & -position

    def reason(self, position: int) -> str:
        return "the value of coin n is the largest power of 2 that divides n"

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        # The values of coins 1..m XOR to the Gray code of m, which is undone here.
        before, shift = (position - 1) ^ (position - 1) >> 1 ^ target, 1
        while before >> shift:
            before, shift = before ^ before >> shift, 2 * shift
        if before < position:
            run: Any = range(before + 1, position)
            label = f"turn {digits(before + 1)} to {digits(position)}"
            yield Step(tuple(run)) if length(run) < 20 else Step(run, label)


class Grunt(CoinGame):
    """Turn four coins placed symmetrically, the first and a head among them."""

    name = "grunt"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return ((1, 1 + inset, head - inset) for inset in range(1, head // 2))

    def tabulator(self, budget: Budget) -> Table:
        return ShiftedTable(CodeTable(GRUNDYS, budget), -1)
