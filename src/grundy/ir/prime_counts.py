"""The number of primes up to a limit, for laws that speak of a prime's index."""

from functools import lru_cache
from math import isqrt

from grundy.core.factors import primes_sieved

_SIEVED_BELOW = 1 << 25


# Most numbers have one of a few small primes as their least.
@lru_cache(1024)
def prime_count(limit: int) -> int:
    """How many primes are at most `limit`. It takes about a second at 10^11."""
    return primes_sieved(limit) if limit < _SIEVED_BELOW else _count_by_quotients(limit)


def _count_by_quotients(limit: int) -> int:
    """Sieve by each prime in turn, keeping only how many numbers survive up to each limit // k."""
    import numpy as np

    root = isqrt(limit)
    quotients = limit // np.arange(1, root + 1)
    # The survivors from 2 up to k, and up to limit // (k + 1).
    low, high = np.arange(-1, root), quotients - 1
    for prime in range(2, root + 1):
        if low[prime] > (smaller := low[prime - 1]):
            square, inside = prime * prime, root // prime
            reach = min(root, limit // square)
            high[:inside] -= high[prime - 1 :: prime] - smaller
            high[inside:reach] -= low[quotients[inside:reach] // prime] - smaller
            low[square:] -= low[np.arange(square, root + 1) // prime] - smaller
    return int(high[0])
