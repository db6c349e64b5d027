"""What a traversal makes of a game. Any convention whose values are numbered from 0 will do."""

from collections.abc import Callable
from operator import xor
from typing import NamedTuple

from grundy.core.values import least_missing


class Race(NamedTuple):
    """Numbers that count the moves left, where the winner `hurries` or else takes longest."""

    name: str
    misere: bool
    hurries: bool

    def loses(self, number: int) -> bool:
        return number % 2 == self.misere

    def shown(self, number: int) -> int | None:
        return number


class Foreclosure(NamedTuple):
    """Grundy values, from `first` up, of the game without the moves that decide it.

    0 has ended. In normal play, 1 has a move that ends something.
    """

    name: str
    misere: bool

    @property
    def first(self) -> int:
        return 1 if self.misere else 2

    def loses(self, number: int) -> bool:
        return number == self.first or not (number or self.misere)

    def shown(self, number: int) -> int | None:
        return number - self.first if number >= self.first else None


class Flags(NamedTuple):
    """0 has ended. Any other number is 1, plus a bit for each goal that holds some option.

    The last goal has the numbers that are P.
    """

    name: str
    misere: bool
    goals: tuple[frozenset[int], ...]

    @property
    def largest(self) -> int:
        """Of a single component."""
        return 1 << len(self.goals)

    def loses(self, number: int) -> bool:
        return number in self.goals[-1]

    def shown(self, number: int) -> int | None:
        return None


Form = Race | Foreclosure | Flags


class Convention(NamedTuple):
    # The value of a move that leaves nothing, and of one that leaves two parts.
    zero: int
    plus: Callable[[int, int], int]
    # The value of a position, from the set of its options' values.
    from_options: Callable[[set[int]], int]
    # Where the values are a compound's numbers, and no mex: what compilers and provers read.
    form: Form | None = None

    @property
    def is_short(self) -> bool:
        """Whether a compound ends as soon as any one of its components has."""
        return self.form is not None and not self.plus(0, 1)

    @property
    def ended(self) -> int:
        """The value of a position that has no move."""
        return self.from_options(set())


def _misere_mex(seen: set[int]) -> int:
    return least_missing(seen) if seen else 1


def _no_sum(left: int, right: int) -> int:
    raise AssertionError("misère Grundy values do not add, so a sum must be one position")


NORMAL = Convention(0, xor, least_missing)
MISERE = Convention(1, _no_sum, _misere_mex)
