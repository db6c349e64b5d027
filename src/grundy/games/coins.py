"""Coin turning: turn some coins, the rightmost from heads to tails.

In normal play a row is the sum of its heads, so a position is the place of one head. A `Row` is the
whole row, with its literal moves, as misère play needs.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.integers import brief, digits, length
from grundy.core.moves import ascending
from grundy.core.options import Option, Parts, Split, State, Step, parts_of
from grundy.core.period import Period
from grundy.core.presentation import Json, Presentation, plain_json, show_plainly
from grundy.core.range_sums import with_bit, xor_of
from grundy.core.ruleset import Ruleset
from grundy.core.space import Space
from grundy.core.unlisted import Copies, Each, Unlisted, terms_of
from grundy.core.valuation import Theorem
from grundy.core.values import Value
from grundy.engines.codes.code import Code, Digit
from grundy.engines.codes.code_table import CodeTable
from grundy.engines.offers import Program, Tabulator, direct, families_of
from grundy.engines.rules.coin_table import Runs
from grundy.engines.tables.shifted_table import ShiftedTable
from grundy.engines.tables.valuations import PeriodValuation

GRUNDYS = Code((Digit(frozenset({2}), modifier="!"),))


class Row(frozenset[State]):
    """The heads of a whole row."""


def _show(position: State) -> str:
    if isinstance(position, Row):
        return "{" + " ".join(map(show_plainly, sorted(position))) + "}"
    return show_plainly(position)


def _to_json(position: State) -> Json:
    return plain_json(tuple(sorted(position)) if isinstance(position, Row) else position)


def _describe(position: State, parts: Parts) -> str:
    turned = position ^ parts[0] if isinstance(position, Row) else (position, *parts)
    return "turn " + " ".join(map(_show, sorted(turned)))


def runs_of(coins: Sequence[int], below: int) -> Runs:
    """The coins that turn an odd number of times. All must be below the head."""
    ends = set[int]()
    for term in terms_of(coins):
        if type(term) is Each and not term.size:
            continue
        last = term.greatest if type(term) is Each else getattr(term, "position", term)
        if type(last) is not int:
            raise BadInput(f"{last!r:.60} is no coin; give several coins as grundy.split(a, b)")
        if last >= below:
            raise BadInput(
                f"it turns coin {brief(last)}, which is not below the head; "
                "a coin game gives only the other coins that turn, and the head is the last"
            )
        if type(term) is not Each:
            ends ^= {last, last + 1} if type(term) is not Copies or term.size % 2 else set()
        elif abs(term.sides[0].step) == 1:
            ends ^= {term.least, last + 1}
        else:
            ends ^= {end for coin in Unlisted((term,), term.size) for end in (coin, coin + 1)}
    ordered = sorted(ends)
    return tuple(map(range, ordered[::2], ordered[1::2]))


class CoinGame(Game):
    space = Space(first=1, joins=True)
    presentation = Presentation("number", "5", _describe, _show, _to_json)
    # The same moves as a function that can be compiled, for counting them where no formula does.
    program: Program | None = None

    def turns(self, head: State) -> Iterable[Sequence[State]]:
        """For each move, the coins that turn besides the head."""
        raise NotImplementedError

    def runs(self, head: int) -> Iterator[Runs]:
        """`turns`, for coins in one row."""
        return (runs_of(others, head) for others in self.turns(head))

    def admit(self, position: State) -> Hashable:
        return position if isinstance(position, Row) else super().admit(position)

    def options(self, position: State) -> Iterator[Option]:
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


class _NimHeap(PeriodValuation):
    """The head on coin `least` is an empty Nim heap, and each coin further adds one."""

    def __init__(self, least: int, name: str, game: Ruleset, budget: Budget) -> None:
        period = Period([NO_POSITION, 1 - least], 1, 1, 1)
        super().__init__(game, budget, period, f"the reduction of {name} to Nim")
        self.least = least

    def reason(self, position: int) -> str:
        return f"a head on coin n is a Nim heap of {'n - 1' if self.least else 'n'}"

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        if (coin := target + self.least) < position:
            yield Step((coin,) if coin else ())

    def count_moves_to(self, position: int, target: int) -> int:
        return int(target + self.least < position)

    def winning_count_in(self, span: range, total: int) -> int:
        heaps = range(span.start - self.least, span.stop - self.least, span.step)
        return with_bit(heaps, total.bit_length() - 1)


class TurningTurtles(CoinGame):
    """Turn a head, and at most one coin to its left."""

    name = "turning-turtles"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        yield ()
        yield from zip(range(1, head))

    def strategies(self) -> Iterable[object]:
        return [direct(self, partial(_NimHeap, 0, "Turning Turtles"))]


class Twins(CoinGame):
    """Turn a head, and exactly one coin to its left."""

    name = "twins"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return zip(range(1, head))

    def strategies(self) -> Iterable[object]:
        return [direct(self, partial(_NimHeap, 1, "Twins"))]


def odious(index: int) -> int:
    """The numbers with an odd count of ones, from index 0: 1, 2, 4, 7, 8..."""
    return 2 * index + 1 - index.bit_count() % 2


def _from_zero(coins: range) -> range:
    return range(coins.start - 1, coins.stop - 1, coins.step)


class _OdiousNumbers(Theorem):
    name = "the Mock Turtle theorem"

    def value(self, position: int) -> int:
        return odious(position - 1)

    def box_value(self, box: Each) -> int:
        indices = _from_zero(ascending(box.sides[0]))
        bits = xor_of(indices)
        return 2 * bits + (box.size + bits.bit_count()) % 2

    def winning_count_in(self, span: range, total: int) -> int:
        indices, half = _from_zero(span), total >> 1
        if not total.bit_count() % 2:
            return with_bit(indices, half.bit_length() - 1)
        # Where an index first differs from `half` at one bit, its moves grow in a straight line.
        count = int(half in indices)
        for bit in range(max(half, indices.stop).bit_length()):
            start = (half >> bit ^ 1) << bit
            below, within = (
                length(range(indices.start, start + size, indices.step)) for size in (0, 1 << bit)
            )
            if block := indices[below:within]:
                ends = with_bit(range(block[0]), bit) + with_bit(range(block[-1]), bit)
                count += ends * length(block) // 2
        return count

    def reason(self, position: int) -> str:
        return "the value of coin n is the nth number with an odd count of binary ones"

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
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

    def count_moves_to(self, position: int, target: int) -> int | None:
        if not target or target.bit_count() % 2:
            return super().count_moves_to(position, target)
        top = 1 << target.bit_length() - 2
        blocks, rest = divmod(position - 1, 2 * top)
        return blocks * top + max(0, rest - top)


def _up_to_two_coins(n: int) -> Iterator[Option]:
    yield Split()
    for second in range(1, n):
        yield Split(second)
        for first in range(1, second):
            yield Split(first, second)


class MockTurtles(CoinGame):
    """Turn a head, and at most two coins to its left."""

    name = "mock-turtles"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return map(parts_of, _up_to_two_coins(head))

    def strategies(self) -> Iterable[object]:
        return [direct(self, _OdiousNumbers), families_of(_up_to_two_coins, 1)]


class _RulerFunction(Theorem):
    name = "the ruler function"

    def value(self, position: int) -> int:
        return position & -position

    def box_value(self, box: Each) -> Value:
        if abs(box.sides[0].step) > 1:
            return super().box_value(box)
        ends: int = box.least - 1 ^ box.greatest
        return ends ^ ends >> 1

    def winning_count_in(self, span: range, total: int) -> int:
        # Undoing the Gray code keeps the top bit, which the head must have.
        return with_bit(span, total.bit_length() - 1)

    def reason(self, position: int) -> str:
        return "the value of coin n is the largest power of 2 that divides n"

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        # The values of coins 1..m XOR to the Gray code of m, which is undone here.
        before, shift = (position - 1) ^ (position - 1) >> 1 ^ target, 1
        while before >> shift:
            before, shift = before ^ before >> shift, 2 * shift
        if before < position:
            run: State = range(before + 1, position)
            label = f"turn {digits(before + 1)} to {digits(position)}"
            yield Step(tuple(run)) if length(run) < 20 else Step(run, label)


class Ruler(CoinGame):
    """Turn any run of coins that ends in a head."""

    name = "ruler"

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return (range(first, head) for first in range(head, 0, -1))

    def strategies(self) -> Iterable[object]:
        return [direct(self, _RulerFunction)]


def _symmetric_coins(n: int) -> Iterator[Option]:
    for inset in range(1, n // 2):
        yield Split(1, 1 + inset, n - inset)


class Grunt(CoinGame):
    """Turn four coins placed symmetrically, the first and a head among them."""

    name = "grunt"
    program = Program(_symmetric_coins, {}, 1)

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return map(parts_of, _symmetric_coins(head))

    def strategies(self) -> Iterable[object]:
        return [Tabulator(lambda budget: ShiftedTable(CodeTable(GRUNDYS, budget), -1))]
