"""The product of two coin-turning games: one gives the rows to turn, and one the columns."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import cast

from grundy.core.bits import ones
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game, checked_term
from grundy.core.integers import digits, length
from grundy.core.nimbers import half_width, inverse, multiply
from grundy.core.offers import StoredAs, UserCode
from grundy.core.options import Labelled, Option, Split, State, Step, as_parts
from grundy.core.position import Position
from grundy.core.unlisted import FEW_PARTS, MOST_PARTS, Each, size_of, terms_of
from grundy.core.valuation import Theorem, Valuation
from grundy.core.values import Value
from grundy.engines.offers import Direct, Tabulator, direct
from grundy.engines.rules.coin_table import Runs
from grundy.engines.tables.valuations import TableValuation
from grundy.games.coins import CoinGame, Row, runs_of
from grundy.games.rule_coins import RuleCoins
from grundy.games.tartan_boxes import Boxes, Factor

Pair = tuple[int, int]

_LISTED_TURNS = 20_000
_LONGEST_TABLE = 2_000_000


def _block(head: Pair, rows: Sequence[int], columns: Sequence[int]) -> Step:
    """The move that turns some rows and columns, with the head's. A large one is left in boxes."""
    x, y = head
    if (size_of(rows) + 1) * (size_of(columns) + 1) <= FEW_PARTS + 1:
        return Step(tuple((row, column) for row in (*rows, x) for column in (*columns, y))[:-1])
    above, left = runs_of(rows, x), runs_of(columns, y)
    height, width = _with_head(above, x), _with_head(left, y)
    if len(height) * len(width) > MOST_PARTS:
        raise Infeasible("a move turns too many coins to list")
    boxes = [Each(row, column) for row in above for column in width]
    boxes += [Each(range(x, x + 1), column) for column in left]
    return Step(as_parts(tuple(boxes)), f"turn {_show_runs(height)},{_show_runs(width)}")


def _with_head(runs: Runs, head: int) -> Runs:
    if runs and runs[-1].stop == head:
        return *runs[:-1], range(runs[-1].start, head + 1)
    return *runs, range(head, head + 1)


def _show_runs(runs: Runs) -> str:
    words = [digits(run[0]) + f"..{digits(run[-1])}" * (length(run) > 1) for run in runs]
    return words[0] if len(words) == 1 else "{" + " ".join(words) + "}"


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
        self.has_rule = bool(game.rules)
        self.boxes = Boxes([*map(Factor, self.games, self.sides)], 1)

    def covers(self, position: Pair) -> bool:
        return all(side.covers(coin) for side, coin in zip(self.sides, position, strict=True))

    def factors(self, position: Pair) -> list[int]:
        pairs = zip(self.sides, position, strict=True)
        return [cast(int, side.value(coin)) for side, coin in pairs]

    def value(self, position: Pair) -> int:
        return multiply(*self.factors(position))

    def reason(self, position: Pair) -> str:
        return "the value is the nim product of the coin's values in the two games"

    def has_computed(self, position: Pair) -> bool:
        """Each factor's table grows as it is asked, so no other plan would do better."""
        return self.covers(position)

    def box_value(self, box: Each) -> int:
        return multiply(*map(Factor.value, self.boxes.factors, box.sides))

    def changing(self, total: int) -> Boxes:
        if self.boxes.total != total:
            self.boxes = Boxes(self.boxes.factors, total)
        return self.boxes

    def winning_count_in_box(self, box: Each, total: int) -> int | None:
        with suppress(Infeasible):
            return self.changing(total).count(*box.sides)
        return None

    def hopeful_places(self, box: Each, total: int) -> Iterator[int]:
        return self.changing(total).places(box)

    def few_turns(self, position: Pair) -> tuple[int, Iterable[Sequence[int]]] | None:
        """The side with fewer moves, and those moves, if there are few enough to go through."""
        turns = [iter(side.turns(coin)) for side, coin in zip(self.games, position, strict=True)]
        listed: tuple[list[Sequence[int]], ...] = [], []
        for _ in range(_LISTED_TURNS + 1):
            for side in 0, 1:
                if (others := next(turns[side], None)) is None:
                    return side, listed[side]
                listed[side].append(others)
        # A rule's moves have all been gone through for its table.
        rules = (side for side in (0, 1) if isinstance(self.games[side], RuleCoins))
        return next(((side, chain(listed[side], turns[side])) for side in rules), None)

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
            own = values[side] ^ cast(int, self.sides[side].sum_value(as_parts(terms_of(others))))
            yield side, others, values[1 - side] ^ multiply(change, inverse(own))

    def moves_to(self, position: Pair, target: int) -> Iterator[Step]:
        for side, others, needed in self.replies(position, target):
            other = 1 - side
            for step in self.sides[other].moves_to(position[other], needed):
                rows, columns = (step.parts, others) if side else (others, step.parts)
                yield _block(position, rows, columns)

    def count_moves_to(self, position: Pair, target: int) -> int | None:
        if self.has_rule and (change := self.value(position) ^ target):
            cell = Each(*(range(coin, coin + 1) for coin in position))
            if (count := self.winning_count_in_box(cell, change)) is not None:
                return count
        if self.few_turns(position) is None:
            return None
        return sum(
            self.sides[1 - side].count_moves_to(position[1 - side], needed) or 0
            for side, _, needed in self.replies(position, target)
        )


class Tartan(CoinGame):
    presentation = CoinGame.presentation._replace(form="numbers", example="3,4")

    def __init__(self, rows: Game, columns: Game) -> None:
        self.sides = _factor(rows), _factor(columns)
        self.rules = [side.rule for side in self.sides if isinstance(side, RuleCoins)]
        self.name = f"tartan:{rows.name},{columns.name}"
        spaces = [side.space for side in self.sides]
        plain = spaces[0].first == spaces[1].first and not any(space.valid for space in spaces)
        self.space = CoinGame.space._replace(
            coordinates=2,
            first=min(space.first for space in spaces),
            valid=None if plain else self.has_coin,
        )

    @property
    def key(self) -> Hashable:
        return self.sides

    def has_coin(self, cell: Pair) -> bool:
        return all(side.space.exists(coin) for side, coin in zip(self.sides, cell, strict=True))

    def admit(self, position: State) -> Hashable:
        admitted: State = super().admit(position)
        for side, coin in (
            () if isinstance(admitted, Row) else zip(self.sides, admitted, strict=True)
        ):
            side.admit(coin)
        return cast(Hashable, admitted)

    def at(self, *positions: State) -> Position:
        """The coins of a box are checked side by side, where its value is taken."""
        space = self.space._replace(valid=None)
        terms = (checked_term(term, self.admit, space) for term in positions)
        parts = as_parts(tuple(terms))
        if type(parts) is tuple and self.space.valid is not None:
            parts = tuple(map(self.admit, parts))
        return Position(((self, parts),))

    def steps(self, head: Pair) -> Iterator[Step]:
        for rows in self.sides[0].turns(head[0]):
            for columns in self.sides[1].turns(head[1]):
                yield _block(head, rows, columns)

    def turns(self, head: Pair) -> Iterator[Sequence[Pair]]:
        return (step.parts for step in self.steps(head))

    def options(self, position: State) -> Iterator[Option]:
        if isinstance(position, Row):
            yield from super().options(position)
            return
        for step in self.steps(position):
            option = Split(*terms_of(step.parts))
            yield option if step.label is None else Labelled(step.label, option)

    def strategies(self) -> Iterator[object]:
        yield direct(self, _Product)
        if self.rules:
            yield UserCode(self.revision, self.verify, self.review)
            yield StoredAs(self.identity)

    def user_code(self) -> Iterator[tuple[int, UserCode]]:
        for axis, side in enumerate(self.sides):
            if isinstance(side, RuleCoins) and (code := side.rule.offer(UserCode)):
                yield axis, code

    def revision(self) -> Hashable:
        return tuple(code.revision() for _, code in self.user_code())

    def verify(self, position: State) -> None:
        for head in sorted(position)[-1:] if isinstance(position, Row) else [position]:
            for axis, code in self.user_code() if type(head) is tuple and len(head) == 2 else ():
                code.verify(head[axis])

    def review(self) -> None:
        for _, code in self.user_code():
            code.review()

    def identity(self) -> str:
        stored = (rule.offer(StoredAs) for rule in self.rules)
        return " ".join([self.name, *(offer.identity() for offer in stored if offer)])

    def __repr__(self) -> str:
        return "tartan({!r}, {!r})".format(*self.sides) if self.rules else super().__repr__()


def _factor(game: Game) -> CoinGame:
    if not isinstance(game, CoinGame):
        from grundy.games.rule import Rule

        if isinstance(game, Rule):
            return RuleCoins(game)
        raise BadInput(f"{game.name} is not a coin-turning game; write tartan:twins,ruler")
    if game.coordinates != 1:
        raise BadInput(f"{game.name} is a product already, and a factor has one row of coins")
    return game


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
