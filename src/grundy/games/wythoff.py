"""Wythoff's game, and Fraenkel's: take from one heap, or from both amounts less than t apart."""

from collections.abc import Iterable, Iterator
from math import isqrt

from grundy.core.budget import Budget
from grundy.core.game import Game
from grundy.core.integers import brief, digits
from grundy.core.options import Option, Parts, Step
from grundy.core.presentation import Presentation
from grundy.core.space import Space
from grundy.core.valuation import Theorem
from grundy.core.values import POSITIVE, Value
from grundy.engines.offers import Program, direct

Pair = tuple[int, int]


def _options(a: int, b: int, *, t: int) -> Iterator[Option]:
    for left in range(a):
        yield left, b
    for left in range(b):
        yield a, left
    for taken in range(1, min(a, b + t) + 1):
        for other in range(max(1, taken - t + 1), min(b, taken + t - 1) + 1):
            yield a - taken, b - other


def _describe(position: Pair, parts: Parts) -> str:
    first, second = (before - after for before, after in zip(position, parts[0], strict=True))
    if first == second:
        return f"take {digits(first)} from both"
    takes = (first, "first"), (second, "second")
    return "take " + " and ".join(f"{digits(n)} from the {which}" for n, which in takes if n)


class _BeattyPairs(Theorem):
    name = "Wythoff's theorem"
    knows_values = total = False

    def __init__(self, game: "Wythoff", budget: Budget) -> None:
        super().__init__(game, budget)
        self.t = game.t

    def pair(self, index: int) -> Pair:
        """The P-position whose second heap exceeds its first by `index` * t."""
        k, t = abs(index), self.t
        smaller = ((2 - t) * k + isqrt((t * t + 4) * k * k)) // 2
        return (smaller, smaller + t * k) if index >= 0 else (smaller + t * k, smaller)

    def partner(self, heap: int) -> int:
        """The one heap that makes a P-position with this one."""
        t = self.t
        root = isqrt((t * t + 4) * heap * heap)
        estimates = ((t - 2) * heap + root) // (2 * t), (root - (t + 2) * heap) // (2 * t)
        pairs = (self.pair(estimate + error) for estimate in estimates for error in (-1, 0, 1))
        return next(second for first, second in pairs if first == heap)

    def value(self, position: Pair) -> Value:
        return 0 if self.pair((position[1] - position[0]) // self.t) == position else POSITIVE

    def reason(self, position: Pair) -> str:
        pair = self.pair((position[1] - position[0]) // self.t)
        gap = "k" if self.t == 1 else f"{brief(self.t)}k"
        return (
            f"the kth P-position has the least heap that no earlier one has, and another {gap} "
            "larger (0,0 comes first, at k = 0); the one to compare with is "
            f"{brief(pair[0])},{brief(pair[1])}"
        )

    def zeros(self, position: Pair) -> list[Pair]:
        (a, b), t = position, self.t
        found = [(self.partner(b), b), (a, self.partner(a))]
        for x, y in map(self.pair, sorted({(b - a) // t, -((a - b) // t)})):
            found += [(x, y)] if x < a and y < b else []
        return [(x, y) for x, y in found if x <= a and y <= b and (x, y) != position]

    def moves_to(self, position: Pair, target: int) -> Iterator[Step]:
        if target:
            return super().moves_to(position, target)
        return (Step((pair,)) for pair in self.zeros(position))


class Wythoff(Game):
    space = Space(2)
    presentation = Presentation("numbers", "3,5", _describe)

    def __init__(self, t: int = 1) -> None:
        self.t = t
        self.name = "wythoff" if t == 1 else f"wythoff:{digits(t)}"

    def options(self, position: Pair) -> Iterator[Option]:
        return _options(*position, t=self.t)

    def strategies(self) -> Iterable[object]:
        return [direct(self, _BeattyPairs), Program(_options, {"t": self.t}, 2)]
