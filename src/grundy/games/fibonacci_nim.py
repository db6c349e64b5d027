"""Fibonacci Nim: take at most k times the last take. The opening move may not take all."""

from bisect import bisect
from collections.abc import Hashable, Iterator
from itertools import accumulate
from typing import Any

from grundy.core.budget import Budget
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.integers import brief, digits
from grundy.core.method import Formula, Method
from grundy.core.options import Option, Parts, Step
from grundy.core.values import POSITIVE, Value

State = int | tuple[int, int]

_TABULATED = 3000


def _heap_and_cap(position: State) -> tuple[int, int]:
    return (position, max(0, position - 1)) if isinstance(position, int) else position


class _Rows(Method):
    """For each heap, the caps at which its value rises: a larger cap only adds options."""

    name = "table of values"

    def __init__(self, game: "FibonacciNim", budget: Budget) -> None:
        super().__init__(game, budget)
        self.factor = game.factor
        self.rises: list[list[int]] = []

    def covers(self, position: State) -> bool:
        return _heap_and_cap(position)[0] <= _TABULATED

    def value(self, position: State) -> int:
        heap, cap = _heap_and_cap(position)
        rows = self.rises
        while len(rows) <= heap:
            self.budget.check()
            seen, rises = set(), list[int]()
            for take, row in enumerate(reversed(rows), 1):
                seen.add(bisect(row, self.factor * take))
                while len(rises) in seen:
                    rises.append(take)
            rows.append(rises)
        return bisect(rows[heap], cap)


class FibonacciNim(Game):
    form = "numbers"
    example = "13 or 13,4"
    theorem = "Whinihan's and Schwenk's theorem"
    formula_is_total = False

    def __init__(self, factor: int = 2) -> None:
        self.factor = factor
        self.name = "fibonacci-nim" if factor == 2 else f"fibonacci-nim:{digits(factor)}"
        self._losing = [1]  # the opening P-positions
        self._lag = 0

    def admit(self, position: Any) -> Hashable:
        numbers = self.admit_numbers(position)
        if len(numbers) not in (1, 2):
            raise BadInput(f"a position of {self.name} is written like {self.example}")
        return numbers if len(numbers) == 2 else numbers[0]

    def options(self, position: State) -> Iterator[Option]:
        heap, cap = _heap_and_cap(position)
        return ((heap - take, self.factor * take) for take in range(1, min(heap, cap) + 1))

    def terms(self, heap: int, budget: Budget) -> list[int]:
        """The heap as a greedy sum of opening P-positions, smallest first."""
        losing, factor = self._losing, self.factor
        while losing[-1] < heap:
            while losing[self._lag] * factor < losing[-1]:
                self._lag += 1
            losing.append(losing[-1] + losing[self._lag])
            if not len(losing) % 4096:
                budget.check()
                size = len(losing) * (40 + losing[-1].bit_length() // 8)
                budget.require(size, f"the list of P-positions of {self.name}")
        terms = []
        while heap:
            terms.append(losing[bisect(losing, heap) - 1])
            heap -= terms[-1]
        return terms[::-1]

    def formula(self, position: State, budget: Budget) -> Value:
        heap, cap = _heap_and_cap(position)
        return POSITIVE if heap and self.terms(heap, budget)[0] <= cap else 0

    def reason(self, position: State) -> str:
        terms = self.terms(_heap_and_cap(position)[0], Budget())
        shown = " + ".join(map(brief, terms[:4][::-1])) or "0"
        if len(terms) > 4:
            shown = f"... + {shown}"
        terms_are = "Fibonacci numbers" if self.factor == 2 else "the opening P-positions"
        return (
            f"as a greedy sum of {terms_are} the heap is {shown}, "
            "and the player to move wins exactly if the last term may be taken"
        )

    def methods(self, budget: Budget) -> list[Method]:
        return [Formula(self, budget), _Rows(self, budget)]

    def moves_to(self, position: State, target: int, method: Method) -> Iterator[Step]:
        if target:
            yield from super().moves_to(position, target, method)
            return
        heap, cap = _heap_and_cap(position)
        terms = self.terms(heap, method.budget)
        for count, take in enumerate(accumulate(terms), 1):
            if take <= cap and (take == heap or terms[count] > self.factor * take):
                yield Step(((heap - take, self.factor * take),))

    def describe(self, position: State, parts: Parts) -> str:
        return f"take {digits(parts[0][1] // self.factor)}"
