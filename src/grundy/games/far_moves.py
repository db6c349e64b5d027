"""The legal moves that a few numbers could name, where a built-in game has too many to list.

The numbers are those of a move's name, as in `take 2, leave 3 and 4`, or of what it leaves.
"""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from itertools import chain
from math import isqrt

from grundy.core.options import Labelled, Option, Split
from grundy.core.ruleset import Ruleset
from grundy.engines.takes.amounts import Amounts, Family
from grundy.games.amount_families import FAMILIES
from grundy.games.chomp import Chomp
from grundy.games.coins import CoinGame, Grunt, MockTurtles, TurningTurtles, Twins
from grundy.games.cram import Board, Cram
from grundy.games.euclid import Euclid
from grundy.games.ferguson import Ferguson
from grundy.games.fibonacci_nim import FibonacciNim
from grundy.games.moore import Moore
from grundy.games.staircase import SilverDollar, Staircase
from grundy.games.subtraction import AllBut, Take
from grundy.games.take_and_break import TakeAndBreak
from grundy.games.treblecross import Treblecross
from grundy.games.turnips import Turnips
from grundy.games.wythoff import Wythoff

Numbers = Sequence[int]
Heaps = tuple[int, ...]


@singledispatch
def options_named(game: Ruleset, position: object, numbers: Numbers) -> Iterator[Option] | None:
    """Legal options, among them every one that `numbers` name. None if the game can't tell."""
    return None


def _is_member(family: Family, amount: int) -> bool:
    if family in (FAMILIES["primes"], FAMILIES["cubes"]):
        from sympy import integer_nthroot, isprime

        cubes = family == FAMILIES["cubes"]
        return bool(integer_nthroot(amount, 3)[1] if cubes else isprime(amount))
    square = {FAMILIES["squares"]: amount, FAMILIES["triangular"]: 8 * amount + 1}.get(family)
    return amount in family(amount) if square is None else isqrt(square) ** 2 == square


def _may_take(amounts: Amounts, heap: int, amount: int) -> bool:
    return (
        amount in amounts.constants
        or any(heap - amount in left for left in amounts.heaps_left(heap))
        or (amounts.divisors and heap % amount == 0 and (amount < heap or amounts.whole_heap))
        or any(_is_member(family, amount) for family in amounts.families)
    )


@options_named.register
def _subtraction(game: Take | AllBut, heap: int, numbers: Numbers) -> Iterator[Option]:
    allowed = isinstance(game, Take)
    amounts = game.amounts if isinstance(game, Take) else game.excluded.amounts
    for amount in (*numbers, *(heap - left for left in numbers)):
        if 0 < amount <= heap and _may_take(amounts, heap, amount) == allowed:
            yield heap - amount


@options_named.register
def _code(game: TakeAndBreak, heap: int, numbers: Numbers) -> Iterator[Option]:
    for parts in [], [heap - take for take in numbers[:1]], sorted(numbers), sorted(numbers[1:]):
        if min(parts, default=1) > 0 and sum(parts) <= heap:
            digit, sizes = game.code.digit(heap - sum(parts)), len(set(parts))
            fits = {"": True, "!": sizes == len(parts), "?": sizes > 1, "=": sizes == 1}
            if digit.allows(len(parts)) and (len(parts) < 2 or fits[digit.modifier]):
                yield Split(*parts)


@options_named.register
def _treblecross(game: Treblecross, cells: int, numbers: Numbers) -> Iterator[Option]:
    for cell in chain(range(1, 6), *((n, n + 3, cells - 2 - n) for n in numbers)):
        if 1 <= cell <= cells:
            strips = (strip for strip in (cell - 3, cells - cell - 2) if strip > 0)
            yield Labelled(f"mark cell {cell}", Split(*strips))


@options_named.register
def _wythoff(game: Wythoff, heaps: Heaps, numbers: Numbers) -> Iterator[Option]:
    (a, b), (x, y) = heaps, (numbers[0], numbers[-1]) if numbers else (0, 0)
    for first, second in (x, 0), (0, x), (x, y), (a - x, b - y):
        close = not first or not second or abs(first - second) < game.t
        if close and 0 <= first <= a and 0 <= second <= b and first + second:
            yield a - first, b - second


@options_named.register
def _euclid(game: Euclid, pair: Heaps, numbers: Numbers) -> Iterator[Option]:
    smaller, larger = sorted(pair)
    for left in (*numbers, *(larger - taken for taken in numbers)) if smaller else ():
        if 0 <= left < larger and (larger - left) % smaller == 0:
            yield (smaller, left) if pair[0] == smaller else (left, smaller)


@options_named.register
def _ferguson(game: Ferguson, boxes: Heaps, numbers: Numbers) -> Iterator[Option]:
    return ((part, box - part) for box in boxes for part in numbers if 0 < part < box)


@options_named.register
def _fibonacci(game: FibonacciNim, position: int | Heaps, numbers: Numbers) -> Iterator[Option]:
    heap, cap = (position, position - 1) if isinstance(position, int) else position
    takes = (*numbers, *(heap - left for left in numbers))
    return ((heap - take, game.factor * take) for take in takes if 0 < take <= min(heap, cap))


@options_named.register
def _staircase(game: Staircase, row: Heaps, numbers: Numbers) -> Iterator[Option]:
    amounts = [before - after for before, after in zip(row, numbers, strict=False)]
    if numbers:
        amounts.append(numbers[0] - numbers[-1] if type(game) is SilverDollar else numbers[0])
    for step, coins in enumerate(game.steps(row)):
        yield from (game.moved(row, step, n) for n in amounts if step and 0 < n <= coins)


@options_named.register
def _moore(game: Moore, heaps: Heaps, numbers: Numbers) -> Iterator[Option]:
    taken = dict(zip(numbers[1::2], numbers[::2], strict=False))
    for after in tuple(numbers), tuple(n - taken.get(place, 0) for place, n in enumerate(heaps, 1)):
        if len(after) == len(heaps) and all(0 <= x <= n for x, n in zip(after, heaps, strict=True)):
            yield from [after] * (0 < sum(map(int.__ne__, after, heaps)) <= game.most)


@options_named.register
def _chomp(game: Chomp, rows: Heaps, numbers: Numbers) -> Iterator[Option]:
    # A bite cuts rows down to a length that was typed, or to one less than the column typed.
    for length in {*numbers, *(column - 1 for column in numbers), 0}:
        for row in (n for n, size in enumerate(rows) if (n == 0) <= length < size):
            yield rows[:row] + tuple(min(size, length) for size in rows[row:] if length)


@options_named.register
def _cram(game: Cram, board: Board, numbers: Numbers) -> Iterator[Option] | None:
    if len(numbers) != 4:
        return None
    (r, c), (row, column) = cells = [(numbers[n] - 1, numbers[n + 1] - 1) for n in (0, 2)]
    inside = min(r, c) >= 0 and row < board.rows and column < board.columns
    if inside and {row - r, column - c} == {0, 1} and board.blocked.isdisjoint(cells):
        label = f"cover {r + 1},{c + 1} and {row + 1},{column + 1}"
        return iter([Labelled(label, board.covered(*cells))])
    return iter(())


@options_named.register
def _coins(game: CoinGame, head: object, numbers: Numbers) -> Iterator[Option] | None:
    if not isinstance(head, int):
        return None
    others = sorted(set(numbers) - {head})
    count, coins = len(others), [*others, head]
    symmetric = len(set(map(int.__add__, coins, reversed(coins)))) == 1
    legal = {
        TurningTurtles: count <= 1,
        Twins: count == 1,
        MockTurtles: count <= 2,
        Turnips: count == 2 and symmetric,
        Grunt: count == 3 and symmetric and others[0] == 1,
    }.get(type(game))
    if legal is None:
        return None
    return iter([Split(*others)] * (legal and all(0 < coin < head for coin in others)))
