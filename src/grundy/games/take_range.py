"""The subtraction games over one range whose values have a closed form."""

from collections.abc import Iterator

from grundy.core.advice import advice
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import brief
from grundy.core.options import Step
from grundy.core.period import Computed, Period
from grundy.core.values import Value
from grundy.engines.offers import direct
from grundy.engines.takes.amounts import Amounts
from grundy.games.nim import Nim
from grundy.games.subtraction import Take
from grundy.ir.law_terms import binary
from grundy.ir.nodes import Binary, Variable
from grundy.laws.known import formula_law, fraction_law
from grundy.laws.law import N
from grundy.laws.valuation import LawValuation

_MOST_STEPS = 100_000_000
_STEPS_AT_ONCE = 1 << 14


def take_game(name: str, amounts: Amounts) -> Take:
    """The subtraction game with these amounts, with its theorem if it has one."""
    if len(amounts.constants) == 1 and amounts == Amounts(amounts.constants):
        return TakeBetween(name, amounts, amounts.constants[0], amounts.constants[0])
    if len(amounts.spans) == 1 and amounts == Amounts(spans=amounts.spans):
        ((least, most),) = amounts.spans
        if least.constant and most.constant and most() >= max(1, least()):
            return TakeBetween(name, amounts, max(1, least()), most())
        if least.constant and least() <= 1:
            match most.tree:
                case Variable():
                    return Nim(name)
                case Binary("//", Variable(), divisor) if (parts := most.part(divisor)).constant:
                    if parts() >= 1:
                        return TakeFraction(name, amounts, parts()) if parts() > 1 else Nim(name)
    return Take(name, amounts)


class _Between(LawValuation):
    total = True

    def __init__(self, game: "TakeBetween", budget: Budget) -> None:
        self.least, self.most = game.least, game.most
        lap = self.least + self.most
        period = Period(Computed(lambda heap: self.law.at(heap) or 0, lap), 0, lap)
        term = binary(binary(N, "%", lap), "//", self.least)
        law = formula_law(term, "n", "values", "periodic", period)
        super().__init__(
            game, budget, law, Evidence("theorem", "the formula for a range of amounts")
        )

    def runs(self, position: int, target: int) -> Iterator[range]:
        """The options of a value: a block in each of the two periods that they touch."""
        lap = self.least + self.most
        lowest, stop = max(0, position - self.most), position - self.least + 1
        for start in lowest // lap * lap, lowest // lap * lap + lap:
            first = start + target * self.least
            yield range(max(first, lowest), min(first + self.least, start + lap, stop))

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        return (Step((heap,)) for run in self.runs(position, target) for heap in run)

    def count_moves_to(self, position: int, target: int) -> int:
        return sum(max(0, run.stop - run.start) for run in self.runs(position, target))


class _Fraction(LawValuation):
    """A heap and its options hold each value up to n // K exactly once."""

    total = True

    def __init__(self, game: "TakeFraction", budget: Budget) -> None:
        evidence = Evidence("theorem", "the recurrence for taking up to a fraction")
        super().__init__(game, budget, fraction_law(game.parts), evidence)
        self.parts = game.parts

    def covers(self, position: int) -> bool:
        return True

    def value(self, position: int) -> Value:
        heap, parts = position, self.parts
        steps = min(heap // parts, parts * heap.bit_length())
        if steps > _MOST_STEPS and self.budget.time_limit is None:
            raise Infeasible(
                f"the recurrence of {self.game.name} needs about {brief(steps)} steps here"
                + advice("; a {} goes further", "time_limit")
            )
        # The law's own code can't be stopped, so a long descent is made here.
        while steps > _STEPS_AT_ONCE:
            for _ in range(_STEPS_AT_ONCE):
                if not (remainder := heap % parts):
                    return heap // parts
                stride = heap // parts + 1
                heap += -remainder // stride * stride
            self.budget.check()
        return super().value(heap)

    def count_moves_to(self, position: int, target: int) -> int:
        return sum(1 for _ in self.moves_to(position, target))

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        heap, lowest, width = target * self.parts, position - position // self.parts, self.parts - 1
        steps = 0
        while heap < lowest:
            # The recurrence backwards: the next heap of this value.
            stride = heap // width + 1
            heap += -(-(min(stride * width, lowest) - heap) // stride) * stride
            steps += 1
            if not steps % _STEPS_AT_ONCE:
                self.budget.check()
        if heap < position:
            yield Step((heap,))


class TakeBetween(Take):
    def __init__(self, name: str, amounts: Amounts, least: int, most: int) -> None:
        super().__init__(name, amounts)
        self.least, self.most = least, most

    def strategies(self) -> Iterator[object]:
        yield from (*super().strategies(), direct(self, _Between))


class TakeFraction(Take):
    def __init__(self, name: str, amounts: Amounts, parts: int) -> None:
        super().__init__(name, amounts)
        self.parts = parts

    def strategies(self) -> Iterator[object]:
        yield from (*super().strategies(), direct(self, _Fraction))
