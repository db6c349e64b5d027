"""Count and find the winning moves in a box of heads, from each factor's moves alone.

Moves that change the factors' values by u and v change the product by u * v. So the moves that
change it by t number the sum, over u, of the rows' moves by u times the columns' moves by t / u.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import cast

from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.moves import ascending
from grundy.core.nimbers import half_width, inverse, multiply
from grundy.core.unlisted import Each
from grundy.core.valuation import LONGEST_LISTED_RANGE, Valuation
from grundy.engines.rules.coin_table import CoinTable
from grundy.games.coins import CoinGame
from grundy.games.rule_coins import TabulatedCoins

_MOST_CHANGES = 1 << 22
_FEW_CHANGES = 1 << 12
_MOST_KEPT = 1 << 20
_PIECES = 32


class Factor:
    """The moves of one game of a product, by how much they change its value."""

    def __init__(self, game: CoinGame, values: Valuation) -> None:
        self.game, self.values = game, values
        self.has_formula = values.winning_count_in(range(1, 2), 1) is not None
        self.kept, self.kept_size = OrderedDict[range, Mapping[int, int]](), 0

    @cached_property
    def table(self) -> CoinTable:
        if isinstance(self.values, TabulatedCoins):
            return self.values.table
        return CoinTable(self.game, self.game.runs, self.game.program, self.values.budget)

    def value(self, heads: range) -> int:
        return cast(int, self.values.box_value(Each(heads)))

    def changes(self, heads: range) -> Mapping[int, int]:
        """How many moves of an ascending range make each change."""
        if heads not in self.kept:
            found = self._by_formula(heads) if self.has_formula else self.table.changes(heads)
            while self.kept_size > _MOST_KEPT:
                self.kept_size -= 1 + len(self.kept.popitem(last=False)[1])
            self.kept[heads] = found
            self.kept_size += 1 + len(found)
        self.kept.move_to_end(heads)
        return self.kept[heads]

    def _by_formula(self, heads: range) -> dict[int, int]:
        if _change_bound(heads) > _MOST_CHANGES:
            raise Infeasible("the moves of such far coins can't be counted")
        changes = range(1, _change_bound(heads))
        return {
            change: n for change, n in zip(changes, self.counts(heads, changes), strict=True) if n
        }

    def counts(self, heads: range, changes: Sequence[int]) -> Iterator[int]:
        if not self.has_formula:
            found = self.changes(heads)
            yield from (found.get(change, 0) for change in changes)
            return
        for place, change in enumerate(changes):
            if not place % 1024:
                self.values.budget.check()
            yield self.values.winning_count_in(heads, change) or 0


def _change_bound(heads: range) -> int:
    """In the games with a formula, no coin has a value of twice its place."""
    return 2 << heads[-1].bit_length()


class Boxes:
    """The moves that change a product's value by `total`, which is not 0."""

    def __init__(self, factors: Sequence[Factor], total: int) -> None:
        self.factors, self.total = factors, total
        self.quotients: dict[int, int] = {}

    def lead(self, sides: Sequence[range]) -> int:
        """The side whose changes are listed. The other is asked about their quotients."""
        return min((0, 1), key=lambda axis: (self.factors[axis].has_formula, sides[axis][-1]))

    def count(self, *sides: range) -> int:
        sides = tuple(map(ascending, sides))
        lead = self.lead(sides)
        changes = self.factors[lead].changes(sides[lead])
        if fresh := [change for change in changes if change not in self.quotients]:
            self.quotients.update(zip(fresh, self.divided(fresh), strict=True))
        wanted = [*map(self.quotients.__getitem__, changes)]
        counts = self.factors[1 - lead].counts(sides[1 - lead], wanted)
        return sum(own * other for own, other in zip(changes.values(), counts, strict=True))

    def divided(self, divisors: list[int]) -> Iterator[int]:
        if len(divisors) <= 4 * _FEW_CHANGES or self.total >> 64:
            for divisor in divisors:
                self.factors[0].values.budget.check()
                yield multiply(self.total, inverse(divisor))
            return
        import numpy as np

        from grundy.engines.nim_product import nim_product

        # In the field of 2^w nimbers, the inverse is the power 2 + 4 + ... + 2^(w - 1).
        square, quotient = np.array(divisors, np.uint64), np.array(self.total, np.uint64)
        for _ in range(2 * half_width(max(divisors)) - 1):
            self.factors[0].values.budget.check()
            square = nim_product(square, square)
            quotient = nim_product(quotient, square)
        yield from quotient.tolist()

    def places(self, box: Each) -> Iterator[int]:
        """The places in a box of its cells that have such a move, and perhaps of others."""
        sides = [*map(ascending, box.sides)]
        lead = self.lead(sides)
        if self.factors[lead].has_formula and _change_bound(sides[lead]) > _FEW_CHANGES:
            return self.sure_place_first(box)
        return self.counted_places(box)

    def counted_places(self, box: Each) -> Iterator[int]:
        rows, columns = box.sides
        try:
            self.count(rows, columns)
        except Infeasible:
            yield from self.sure_place_first(box)
            return
        for x in _with_moves(rows, lambda piece: self.count(piece, columns)):
            for y in _with_moves(columns, partial(self.count, rows[x : x + 1])):
                yield x * length(columns) + y

    def sure_place_first(self, box: Each) -> Iterator[int]:
        """A cell whose value has the total's top bit has a move, and halving finds such a cell."""
        sides, top = list(box.sides), self.total.bit_length() - 1

        def has_top_bit() -> int:
            return multiply(*map(Factor.value, self.factors, sides)) >> top & 1

        sure = None
        if has_top_bit():
            for axis in 0, 1:
                while half := length(whole := sides[axis]) // 2:
                    sides[axis] = whole[:half]
                    if not has_top_bit():
                        sides[axis] = whole[half:]
            rows, columns = box.sides
            yield (sure := rows.index(sides[0][0]) * length(columns) + columns.index(sides[1][0]))
        if box.size > LONGEST_LISTED_RANGE:
            raise Infeasible(f"not every head of {box!r:.80} was looked at")
        yield from (place for place in range(box.size) if place != sure)


def _with_moves(side: range, count: Callable[[range], int]) -> Iterator[int]:
    """The places of the heads that have moves. Short pieces come first, as they cost the least."""
    size, cuts = length(side), [0]
    while cuts[-1] < size:
        cuts.append(min(size, cuts[-1] + max(1, min(cuts[-1], size // _PIECES))))
    pending = [*pairwise(cuts)][::-1]
    while pending:
        start, stop = pending.pop()
        if count(side[start:stop]):
            if stop - start == 1:
                yield start
            else:
                middle = (start + stop) // 2
                pending += [(middle, stop), (start, middle)]
