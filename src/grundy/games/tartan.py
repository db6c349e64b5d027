"""The product of two coin-turning games: one gives the rows to turn, and one the columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import cast

from grundy.core.bits import ones
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import length
from grundy.core.nimbers import half_width, inverse, multiply
from grundy.core.options import MOST_PARTS, Parts, Step
from grundy.core.valuation import Theorem, Valuation
from grundy.core.values import Value
from grundy.engines.offers import Direct, Tabulator, direct
from grundy.engines.tables.valuations import TableValuation
from grundy.games.coins import CoinGame

Pair = tuple[int, int]

_LISTED_TURNS = 20_000
_LONGEST_TABLE = 2_000_000


def _block(head: Pair, rows: Sequence[int], columns: Sequence[int]) -> list[Pair]:
    height, width = (
        length(side) if isinstance(side, range) else len(side) for side in (rows, columns)
    )
    if (height + 1) * (width + 1) > MOST_PARTS:
        raise Infeasible("a move turns too many coins to list")
    return [(x, y) for x in (*rows, head[0]) for y in (*columns, head[1])][:-1]


def _side_valuation(side: CoinGame, budget: Budget) -> Valuation:
    if (theorem := side.offer(Direct)) is not None:
        return next(iter(theorem.valuations(budget)))
    tabulator = side.offer(Tabulator)
    assert tabulator is not None
    return _Growing(side, tabulator.table(budget))


class _Growing(TableValuation):
    """A table that grows to hold each coin that it is asked about."""

    def covers(self, position: int) -> bool:
        return position < _LONGEST_TABLE

    def value(self, position: int) -> Value:
        if position >= self.table.size:
            self.table.grow((max(position + 1, 2 * self.table.size),))
        return super().value(position)


class _Product(Theorem):
    """A move that changes the two games' values by u and v changes the product by u * v."""

    name = "the Tartan theorem"

    def __init__(self, game: "Tartan", budget: Budget) -> None:
        super().__init__(game, budget)
        self.games = game.sides
        self.sides = [_side_valuation(side, budget) for side in game.sides]
        self.total = all(side.total for side in self.sides)

    def covers(self, position: Pair) -> bool:
        return all(side.covers(coin) for side, coin in zip(self.sides, position, strict=True))

    def factors(self, position: Pair) -> list[int]:
        pairs = zip(self.sides, position, strict=True)
        return [cast(int, side.value(coin)) for side, coin in pairs]

    def value(self, position: Pair) -> int:
        return multiply(*self.factors(position))

    def reason(self, position: Pair) -> str:
        return "the value is the nim product of the coin's values in the two games"

    def few_turns(self, position: Pair) -> tuple[int, list[Sequence[int]]] | None:
        """The side with fewer moves, and those moves, if there are few enough to go through."""
        listed = [
            list(islice(side.turns(coin), _LISTED_TURNS + 1))
            for side, coin in zip(self.games, position, strict=True)
        ]
        side = int(len(listed[1]) < len(listed[0]))
        return (side, listed[side]) if len(listed[side]) <= _LISTED_TURNS else None

    def replies(self, position: Pair, target: int) -> Iterator[tuple[int, Sequence[int], int]]:
        """A side, a move in it, and the value that the other side must then move to."""
        values = self.factors(position)
        change = multiply(*values) ^ target
        few = self.few_turns(position)
        if not change:
            return
        if few is None:
            for u, v in _lowerings(values[0], values[1], change, self.budget):
                for step in self.sides[0].moves_to(position[0], values[0] ^ u):
                    yield 0, step.parts, values[1] ^ v
            raise Infeasible("only moves that lower both values of a far coin are listed")
        side, turns = few
        for others in turns:
            self.budget.check()
            own = values[side] ^ cast(int, self.sides[side].sum_value(cast(Parts, others)))
            yield side, others, values[1 - side] ^ multiply(change, inverse(own))

    def moves_to(self, position: Pair, target: int) -> Iterator[Step]:
        for side, others, needed in self.replies(position, target):
            other = 1 - side
            for step in self.sides[other].moves_to(position[other], needed):
                rows, columns = (step.parts, others) if side else (others, step.parts)
                yield Step(tuple(_block(position, rows, columns)))

    def count_moves_to(self, position: Pair, target: int) -> int | None:
        if self.few_turns(position) is None:
            return None
        return sum(
            self.sides[1 - side].count_moves_to(position[1 - side], needed) or 0
            for side, _, needed in self.replies(position, target)
        )


class Tartan(CoinGame):
    space = CoinGame.space._replace(coordinates=2)
    presentation = CoinGame.presentation._replace(form="numbers", example="3,4")

    def __init__(self, rows: CoinGame, columns: CoinGame) -> None:
        for side in rows, columns:
            if not isinstance(side, CoinGame):
                raise BadInput(f"{side.name} is not a coin-turning game; write tartan:twins,ruler")
        self.sides = rows, columns
        self.name = f"tartan:{rows.name},{columns.name}"

    def turns(self, head: Pair) -> Iterator[Sequence[Pair]]:
        for rows in self.sides[0].turns(head[0]):
            for columns in self.sides[1].turns(head[1]):
                yield _block(head, rows, columns)

    def strategies(self) -> Iterable[object]:
        return [direct(self, _Product)]


def _lowerings(x: int, y: int, product: int, budget: Budget) -> Iterator[Pair]:
    """Each u and v with u * v == product that lower x and y: their top bits are bits of those."""
    for i in ones(x):
        for j in ones(y):
            yield from _factors(i, j, product, budget)


def _factors(i: int, j: int, product: int, budget: Budget) -> Iterator[Pair]:
    """Each u with top bit i and v with top bit j such that u * v == product."""
    if i < j:
        yield from ((u, v) for v, u in _factors(j, i, product, budget))
        return
    if not i:
        yield from [(1, 1)] if product == 1 else []
        return
    half = half_width(1 << i)
    high, low = divmod(product, 1 << half)
    if high >> half:
        return
    if j < half:
        for u1, v in _factors(i - half, j, high, budget):
            yield u1 << half | multiply(low, inverse(v)), v
        return
    # Given the high halves, u0 = u1 t, where t^2 + b t = c is linear in the bits of t.
    for u1 in range(1 << i - half, 2 << i - half):
        for v1 in range(1 << j - half, 2 << j - half):
            budget.check()
            scale = inverse(multiply(u1, v1))
            b, c = 1 ^ multiply(high, scale), multiply(low, scale) ^ 1 << half - 1
            for t in _roots(b, c, half):
                yield u1 << half | multiply(u1, t), v1 << half | multiply(v1, t ^ b)


def _roots(b: int, c: int, width: int) -> set[int]:
    basis: dict[int, Pair] = {}

    def reduced(image: int, source: int) -> Pair:
        while image.bit_length() in basis:
            other_image, other_source = basis[image.bit_length()]
            image, source = image ^ other_image, source ^ other_source
        return image, source

    for bit in range(width):
        image, source = reduced(multiply(1 << bit, 1 << bit ^ b), 1 << bit)
        if image:
            basis[image.bit_length()] = image, source
    left, root = reduced(c, 0)
    return set() if left else {root, root ^ b}
