"""Euclid's game: take a positive multiple of the smaller number from the larger."""

from collections.abc import Iterable, Iterator

from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.options import Option, Parts, Step
from grundy.core.presentation import Presentation
from grundy.core.space import Space
from grundy.core.valuation import Theorem
from grundy.engines.offers import direct, families_of

Pair = tuple[int, int]


def _with_larger(position: Pair, larger: int) -> Pair:
    a, b = position
    return (a, larger) if a <= b else (larger, b)


def _options(a: int, b: int) -> Iterator[Option]:
    if 0 < a <= b:
        for times in range(1, b // a + 1):
            yield a, b - times * a
    elif 0 < b < a:
        for times in range(1, a // b + 1):
            yield a - times * b, b


def _value(smaller: int, larger: int) -> int:
    """Above the remainder's position, of value v, the multiples count up from 0 and skip v."""
    quotients = []
    while smaller:
        quotient, remainder = divmod(larger, smaller)
        quotients.append(quotient)
        smaller, larger = remainder, smaller
    value = 0
    for quotient in reversed(quotients):
        value = quotient - (quotient <= value)
    return value


def _describe(position: Pair, parts: Parts) -> str:
    return f"take {digits(sum(position) - sum(parts[0]))} from {digits(max(position))}"


class _ContinuedFraction(Theorem):
    name = "the continued fraction rule for Euclid's game"

    def value(self, position: Pair) -> int:
        return _value(*sorted(position))

    def reason(self, position: Pair) -> str:
        return (
            "with quotient q, the value is q if that exceeds the value after taking all q "
            "multiples, and q - 1 otherwise"
        )

    def moves_to(self, position: Pair, target: int) -> Iterator[Step]:
        smaller, larger = sorted(position)
        if smaller:
            last = _value(larger % smaller, smaller)
            kept = 0 if target == last else target + (target < last)
            if kept < larger // smaller:
                yield Step((_with_larger(position, larger % smaller + kept * smaller),))


class Euclid(Game):
    name = "euclid"
    space = Space(2)
    presentation = Presentation("numbers", "15,24", _describe)

    def options(self, position: Pair) -> Iterator[Option]:
        return _options(*position)

    def strategies(self) -> Iterable[object]:
        return [direct(self, _ContinuedFraction), families_of(_options, 2)]
