"""Primes and divisors, for the subtraction games that take them."""

from collections.abc import Iterator
from itertools import compress
from math import isqrt

from grundy.core.errors import Infeasible
from grundy.core.factors import factorise
from grundy.core.integers import brief

_MOST_DIVISORS = 5_000_000
_SEGMENT = 1 << 20


def primes_to(limit: int) -> Iterator[int]:
    """The primes up to `limit`, lazily."""
    start = 2
    while start <= limit:
        stop = min(limit + 1, start + min(_SEGMENT, 16 * start))
        sieve = bytearray([1]) * (stop - start)
        for prime in primes_to(isqrt(stop - 1)):
            first = max(prime * prime, -(-start // prime) * prime)
            sieve[first - start :: prime] = bytes(len(range(first, stop, prime)))
        yield from compress(range(start, stop), sieve)
        start = stop


def divisors(number: int) -> list[int]:
    found = [1]
    for prime, times in factorise(number).items():
        if len(found) * times > _MOST_DIVISORS:
            raise Infeasible(f"{brief(number)} has more than {_MOST_DIVISORS:,} divisors")
        found += [divisor * prime**power for power in range(1, times + 1) for divisor in found]
    return sorted(found)
