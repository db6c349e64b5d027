"""The subtraction games over one range whose values have a closed form."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from grundy.core.errors import Infeasible
from grundy.core.integers import brief
from grundy.core.method import Method
from grundy.core.options import Step
from grundy.engines.takes.amounts import Amounts
from grundy.games.nim import Nim
from grundy.games.subtraction import Take
from grundy.ir.expression import Expression

if TYPE_CHECKING:
    from grundy.core.budget import Budget
    from grundy.laws.law import Law

_MOST_STEPS = 100_000_000


def take_game(name: str, amounts: Amounts) -> Take:
    """The subtraction game with these amounts, with its theorem if it has one."""
    if len(amounts.spans) == 1 and amounts == Amounts(spans=amounts.spans):
        ((least, most),) = amounts.spans
        if least.constant and most.constant and most() >= max(1, least()):
            return TakeBetween(name, amounts, max(1, least()), most())
        if least.constant and least() <= 1:
            match most.postfix:
                case ("n",) | ("n", 1, "//"):
                    return Nim(name)
                case ("n", *divisor, "//") if (parts := _constant(most, divisor)) > 1:
                    return TakeFraction(name, amounts, parts)
    return Take(name, amounts)


def _constant(expression: Expression, postfix: list[int | str]) -> int:
    """The K of `n // K`, or 0 if `postfix` is not a whole constant by itself."""
    depth = 0
    for item in postfix:
        depth += 1 if isinstance(item, int) else -(item != "isqrt")
        if item == "n" or depth < 1:
            return 0
    return expression.with_postfix(postfix)() if depth == 1 else 0


class TakeBetween(Take):
    theorem = "the formula for a range of amounts"

    def __init__(self, name: str, amounts: Amounts, least: int, most: int) -> None:
        super().__init__(name, amounts)
        self.least, self.most = least, most

    def formula(self, position: int, budget: Budget) -> int:
        return position % (self.least + self.most) // self.least

    def reason(self, position: int) -> str:
        remainder = f"n mod {brief(self.least + self.most)}"
        return (
            f"g(n) = {remainder}"
            if self.least == 1
            else f"g(n) = ({remainder}) // {brief(self.least)}"
        )

    def runs(self, position: int, target: int) -> Iterator[range]:
        """The options of a value: a block in each of the two periods that they touch."""
        lap = self.least + self.most
        lowest, stop = max(0, position - self.most), position - self.least + 1
        for start in lowest // lap * lap, lowest // lap * lap + lap:
            first = start + target * self.least
            yield range(max(first, lowest), min(first + self.least, start + lap, stop))

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        return (Step((heap,)) for run in self.runs(position, target) for heap in run)

    def count_moves_to(self, position: int, target: int, method: Method) -> int:
        return sum(max(0, run.stop - run.start) for run in self.runs(position, target))


class TakeFraction(Take):
    """Take up to n // K. A heap and its options hold each value up to n // K exactly once."""

    theorem = "the recurrence for taking up to a fraction"

    def __init__(self, name: str, amounts: Amounts, parts: int) -> None:
        super().__init__(name, amounts)
        self.parts = parts

    def formula(self, position: int, budget: Budget) -> int:
        heap, parts = position, self.parts
        steps = min(heap // parts, parts * heap.bit_length())
        if steps > _MOST_STEPS and budget.time_limit is None:
            raise Infeasible(
                f"the recurrence of {self.name} needs about {brief(steps)} steps here; "
                "--time-limit goes further"
            )
        while True:
            for _ in range(1 << 14):
                quotient, remainder = divmod(heap, parts)
                if not remainder:
                    return quotient
                # Take at once all the steps that keep this quotient.
                heap -= -(-remainder // (quotient + 1)) * (quotient + 1)
            budget.check()

    def reason(self, position: int) -> str:
        parts = brief(self.parts)
        return f"g(n) = n / {parts} when {parts} divides n, and otherwise g(n - n // {parts} - 1)"

    def law(self) -> Law | None:
        from grundy.laws.recurrence import Recurrence, Rewrite

        parts = self.parts
        if parts > 1000:
            return None
        rules = [Rewrite(parts, r, 1, parts - 1, r - 1, 0, 0) for r in range(1, parts)]
        return Recurrence([0], [Rewrite(parts, 0, 0, 0, 0, 1, 0), *rules])

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        heap, lowest, width = target * self.parts, position - position // self.parts, self.parts - 1
        steps = 0
        while heap < lowest:
            # The recurrence backwards: the next heap of this value.
            stride = heap // width + 1
            heap += -(-(min(stride * width, lowest) - heap) // stride) * stride
            steps += 1
            if not steps % (1 << 14):
                method.budget.check()
        if heap < position:
            yield Step((heap,))
