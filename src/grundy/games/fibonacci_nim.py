"""Fibonacci Nim: take at most k times the last take. The opening move may not take all."""

from bisect import bisect
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import accumulate

from grundy.core.budget import Budget
from grundy.core.errors import BadInput
from grundy.core.evidence import Evidence
from grundy.core.game import Game
from grundy.core.integers import brief, digits
from grundy.core.options import Option, Parts, State, Step
from grundy.core.presentation import Presentation
from grundy.core.ruleset import admit_numbers
from grundy.core.valuation import Theorem, Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.offers import direct

Heap = int | tuple[int, int]

_TABULATED = 3000


def _heap_and_cap(position: Heap) -> tuple[int, int]:
    return (position, max(0, position - 1)) if isinstance(position, int) else position


class _Rows(Valuation):
    """For each heap, the caps at which its value rises: a larger cap only adds options."""

    def __init__(self, game: "FibonacciNim", budget: Budget) -> None:
        super().__init__(game, budget, Evidence("computation", "table of values"))
        self.factor = game.factor
        self.rises: list[list[int]] = []

    def covers(self, position: Heap) -> bool:
        return _heap_and_cap(position)[0] <= _TABULATED

    def value(self, position: Heap) -> int:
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


class _GreedySum(Theorem):
    name = "Whinihan's and Schwenk's theorem"
    knows_values = total = False

    def __init__(self, game: "FibonacciNim", budget: Budget) -> None:
        super().__init__(game, budget)
        self.factor = game.factor
        self._losing = [1]  # the opening P-positions
        self._lag = 0

    def value(self, position: Heap) -> Value:
        heap, cap = _heap_and_cap(position)
        return POSITIVE if heap and self.terms(heap)[0] <= cap else 0

    def terms(self, heap: int) -> list[int]:
        """The heap as a greedy sum of opening P-positions, smallest first."""
        losing, factor = self._losing, self.factor
        while losing[-1] < heap:
            while losing[self._lag] * factor < losing[-1]:
                self._lag += 1
            losing.append(losing[-1] + losing[self._lag])
            if not len(losing) % 4096:
                self.budget.check()
                size = len(losing) * (40 + losing[-1].bit_length() // 8)
                self.budget.require(size, f"the list of P-positions of {self.game.name}")
        terms = []
        while heap:
            terms.append(losing[bisect(losing, heap) - 1])
            heap -= terms[-1]
        return terms[::-1]

    def reason(self, position: Heap) -> str:
        terms = self.terms(_heap_and_cap(position)[0])
        shown = " + ".join(map(brief, terms[:4][::-1])) or "0"
        if len(terms) > 4:
            shown = f"... + {shown}"
        terms_are = "Fibonacci numbers" if self.factor == 2 else "the opening P-positions"
        return (
            f"as a greedy sum of {terms_are} the heap is {shown}, "
            "and the player to move wins exactly if the last term may be taken"
        )

    def moves_to(self, position: Heap, target: int) -> Iterator[Step]:
        if target:
            yield from super().moves_to(position, target)
            return
        heap, cap = _heap_and_cap(position)
        terms = self.terms(heap)
        for count, take in enumerate(accumulate(terms), 1):
            if take <= cap and (take == heap or terms[count] > self.factor * take):
                yield Step(((heap - take, self.factor * take),))


def _describe(factor: int, position: Heap, parts: Parts) -> str:
    return f"take {digits(parts[0][1] // factor)}"


class FibonacciNim(Game):
    def __init__(self, factor: int = 2) -> None:
        self.factor = factor
        self.name = "fibonacci-nim" if factor == 2 else f"fibonacci-nim:{digits(factor)}"
        self.presentation = Presentation("numbers", "13 or 13,4", partial(_describe, factor))

    def admit(self, position: State) -> Hashable:
        numbers = admit_numbers(self, position)
        if len(numbers) not in (1, 2):
            raise BadInput(f"a position of {self.name} is written like {self.presentation.example}")
        return numbers if len(numbers) == 2 else numbers[0]

    def options(self, position: Heap) -> Iterator[Option]:
        heap, cap = _heap_and_cap(position)
        return ((heap - take, self.factor * take) for take in range(1, min(heap, cap) + 1))

    def strategies(self) -> Iterable[object]:
        return [direct(self, _GreedySum, _Rows)]
