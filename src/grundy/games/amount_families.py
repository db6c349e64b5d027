"""The named families of amounts. Each gives its members up to a limit, in ascending order."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, count, takewhile
from operator import mul

from grundy.engines.takes.amounts import Family
from grundy.engines.takes.primes import primes_to
from grundy.ir.nodes import Binary, Constant, Number, Variable


class Sequence:
    """A family of amounts: `term` gives the kth from k = 0, where there is such a formula."""

    def __init__(self, members: Callable[[], Iterator[int]], term: Number | None = None) -> None:
        self.members, self.term = members, term

    def __call__(self, limit: int) -> Iterator[int]:
        return takewhile(limit.__ge__, self.members())


K = Variable("k")


def _fibonacci() -> Iterator[int]:
    term, following = 1, 2
    while True:
        yield term
        term, following = following, term + following


@cache
def powers(base: int) -> Family:
    return Sequence(lambda: (base**k for k in count()), Binary("**", Constant(base), K))


FAMILIES: dict[str, Family] = {
    "squares": Sequence(lambda: (root * root for root in count(1))),
    "cubes": Sequence(lambda: (root**3 for root in count(1))),
    "primes": primes_to,
    "fibonacci": Sequence(_fibonacci),
    "triangular": Sequence(lambda: accumulate(count(1))),
    "factorials": Sequence(lambda: accumulate(count(1), mul)),
}
