"""Prime factors. SymPy is slow to load, so it is asked only where trial division fails."""

from collections import Counter
from functools import cache
from itertools import accumulate, compress, pairwise
from math import gcd, isqrt, prod

from grundy.core.errors import Infeasible
from grundy.core.integers import brief

_TRIED_BELOW = 1 << 12
_BLOCK = 256
# Up to here SymPy's test of primality is exact, and it finds a factor within seconds.
_MOST_FACTORISED = 10**24


def factorise(number: int) -> Counter[int]:
    """The exponent of each prime in a number ≥ 1."""
    factors: Counter[int] = Counter()
    while number > 1:
        if not (prime := _small_factor(number)):
            return factors + _large_factors(number)
        factors[prime] += 1
        number //= prime
    return factors


def least_prime(number: int) -> int:
    """The least prime factor, or 1 for a number below 2."""
    return 1 if number < 2 else _small_factor(number) or min(_large_factors(number))


def primes_sieved(limit: int) -> int:
    """How many primes are at most `limit`, by a sieve that is kept."""
    if limit < 2:
        return 0
    odd_primes, before = _odd_primes(max(limit.bit_length(), 16))
    stop = (limit + 1) // 2
    return 1 + before[stop // _BLOCK] + odd_primes.count(1, stop - stop % _BLOCK, stop)


@cache
def _odd_primes(bits: int) -> tuple[bytes, list[int]]:
    """Whether each odd number below 2^bits is prime, and how many are before each block."""
    size = 1 << bits - 1
    sieve = bytearray([1]) * size
    sieve[0] = 0
    for prime in range(3, isqrt(2 * size) + 1, 2):
        if sieve[prime // 2]:
            sieve[prime * prime // 2 :: prime] = bytes(len(range(prime * prime // 2, size, prime)))
    counts = (sieve.count(1, start, start + _BLOCK) for start in range(0, size, _BLOCK))
    return bytes(sieve), [*accumulate(counts, initial=0)]


@cache
def _tried_primes() -> list[tuple[int, list[int]]]:
    """The odd primes that trial division tries, in runs of doubling length, with their products."""
    primes = [*compress(range(1, _TRIED_BELOW, 2), _odd_primes(12)[0])]
    runs = (primes[start:stop] for start, stop in pairwise([0, 8, 16, 32, 64, 128, 256, None]))
    return [(prod(run), run) for run in runs]


def _small_factor(number: int) -> int:
    """The least prime factor of a number above 1, or 0 if it is hard to find."""
    if not number & 1:
        return 2
    for product, primes in _tried_primes():
        if primes[0] * primes[0] > number:
            return number
        if (common := gcd(number, product)) > 1:
            for prime in primes:
                if not common % prime:
                    return prime
    return number if number < _TRIED_BELOW**2 else 0


def _large_factors(number: int) -> Counter[int]:
    if number > _MOST_FACTORISED:
        raise Infeasible(f"{brief(number)} is too large to factorise")
    from sympy import factorint

    return Counter({int(prime): int(times) for prime, times in factorint(number).items()})
