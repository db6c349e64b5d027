"""What a traversal makes of a game. Any convention whose values are numbered from 0 will do."""

from collections.abc import Callable
from operator import xor
from typing import NamedTuple

from grundy.core.values import least_missing


class Convention(NamedTuple):
    # The value of a move that leaves nothing, and of one that leaves two parts.
    zero: int
    plus: Callable[[int, int], int]
    # The value of a position, from the set of its options' values.
    from_options: Callable[[set[int]], int]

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
