"""A law predicts every cell of a table, at any size."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.period import Period
from grundy.core.values import Quantity


class Program(NamedTuple):
    """A law as code: functions in the small part of Python that also translates to C++.

    The last function is `law`. It takes the coordinates and returns a cell, or a negative number
    where there is none. Only non-negative numbers may be divided.
    """

    functions: str
    constants: dict[str, list[int]]


class Law:
    kind: str
    # Set where g(n + period) = g(n) + saltus is the whole law.
    period: Period | None = None
    # How many table entries the law depends on without stating them in its formula.
    hidden_entries = 0
    # The part of a table that the law was checked on, where that was not all of it.
    checked_shape: tuple[int, ...] | None = None

    def at(self, position: Any) -> int | None:
        """The cell at a position, or None where the law is silent."""
        raise NotImplementedError

    def formula(self, of: Quantity) -> str:
        raise NotImplementedError

    def program(self) -> Program:
        raise NotImplementedError

    def count_with(self, cell: int, span: range) -> int:
        """How many heaps of an ascending range have a cell, without listing them."""
        raise Infeasible("this law can't be searched over a range")

    def heaps_with(self, cell: int, span: range) -> Iterator[int]:
        pending = [span]
        while pending:
            part = pending.pop()
            if self.count_with(cell, part):
                half = length(part) // 2
                if half:
                    pending += [part[half:], part[:half]]
                else:
                    yield part[0]
