"""The named families of amounts. Each gives its members up to a limit, in ascending order."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, count, takewhile
from operator import mul

from grundy.engines.takes.amounts import Family
from grundy.engines.takes.primes import primes_to


def _family(members: Callable[[], Iterator[int]]) -> Family:
    return lambda limit: takewhile(limit.__ge__, members())


def _fibonacci() -> Iterator[int]:
    term, following = 1, 2
    while True:
        yield term
        term, following = following, term + following


@cache
def powers(base: int) -> Family:
    return _family(lambda: (base**exponent for exponent in count()))


FAMILIES: dict[str, Family] = {
    "squares": _family(lambda: (root * root for root in count(1))),
    "cubes": _family(lambda: (root**3 for root in count(1))),
    "primes": primes_to,
    "fibonacci": _family(_fibonacci),
    "triangular": _family(lambda: accumulate(count(1))),
    "factorials": _family(lambda: accumulate(count(1), mul)),
}
