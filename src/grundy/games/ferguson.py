"""Ferguson's game: empty one box, and share the other between both, leaving neither empty."""

from collections.abc import Iterable, Iterator

from grundy.core.bits import submasks
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.options import Option, Parts, Step
from grundy.core.presentation import Presentation
from grundy.core.space import Space
from grundy.core.valuation import Theorem
from grundy.core.values import lowest_clear_bit
from grundy.engines.offers import direct, families_of

Pair = tuple[int, int]


def _shares(position: Pair, target: int) -> Iterator[tuple[int, int, int]]:
    """For each box that can be shared into `target`: its size, and the bits below that one.

    With each new box less 1, every lower bit is in both numbers (`common`) or in one (`free`).
    """
    for box in dict.fromkeys(position):
        if box >= 2 and target <= box.bit_length():
            ones = (1 << target) - 1
            common = (box - 2) % (2 << target) - ones
            if 0 <= common <= ones:
                yield box, common, ones ^ common


def _describe(position: Pair, parts: Parts) -> str:
    return f"share {digits(sum(parts[0]))} as {' and '.join(map(digits, parts[0]))}"


def _options(a: int, b: int) -> Iterator[Option]:
    for box in a, b:
        for part in range(1, box):
            yield part, box - part


class _TrailingOnes(Theorem):
    name = "the trailing-ones formula for Ferguson's game"

    def value(self, position: Pair) -> int:
        return lowest_clear_bit(position[0] - 1 | position[1] - 1)

    def reason(self, position: Pair) -> str:
        return "the value of a,b is the number of trailing ones in (a - 1) OR (b - 1)"

    def moves_to(self, position: Pair, target: int) -> Iterator[Step]:
        for box, common, free in _shares(position, target):
            for high in range(0, box - 1, 2 << target):
                for part in ((high | common | bits) + 1 for bits in submasks(free)):
                    yield Step(((part, box - part),))

    def count_moves_to(self, position: Pair, target: int) -> int:
        shares = _shares(position, target)
        return sum((box - 2 >> target + 1) + 1 << free.bit_count() for box, _, free in shares)


class Ferguson(Game):
    name = "ferguson"
    space = Space(2, first=1)
    presentation = Presentation("numbers", "3,4", _describe)

    def options(self, position: Pair) -> Iterator[Option]:
        return _options(*position)

    def strategies(self) -> Iterable[object]:
        return [direct(self, _TrailingOnes), families_of(_options, 2)]
