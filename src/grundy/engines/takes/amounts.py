"""What may be taken from a heap in a subtraction game, as data."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from grundy.ir.expression import Expression, N

# Gives, in ascending order, every member up to a limit.
Family = Callable[[int], Iterable[int]]

# What Python spends on a heap, on finding its divisors, on a span, and on an option.
HEAP_WORK, DIVISORS_WORK, SPAN_WORK, OPTION_WORK = 1500, 10_000, 2000, 50


class Amounts(NamedTuple):
    constants: tuple[int, ...] = ()
    families: tuple[Family, ...] = ()
    # The least and greatest amount of each inclusive range.
    spans: tuple[tuple[Expression, Expression], ...] = ()
    divisors: bool = False
    whole_heap: bool = False  # with divisors, whether the heap counts among its own

    def listed(self, limit: int) -> list[int]:
        """The constants and family members from 1 to `limit`, in order."""
        members = {amount for family in self.families for amount in family(limit)}
        return sorted(members.union(a for a in self.constants if a <= limit))

    def heaps_left(self, heap: int) -> Iterator[range]:
        """What the spans can leave of a heap."""
        for least, most in self.spans if heap else ():
            yield range(max(0, heap - most(heap)), max(0, heap - max(1, least(heap)) + 1))

    @property
    def is_fixed(self) -> bool:
        """Whether the same amounts apply to every heap."""
        return not self.divisors and all(
            least.constant and (most.constant or most.tree == N) for least, most in self.spans
        )

    @property
    def largest(self) -> int | None:
        """The largest amount, if there are finitely many and they are fixed."""
        if self.families or not self.is_fixed or not all(most.constant for _, most in self.spans):
            return None
        return max([0, *self.constants, *(most() for _, most in self.spans)])
