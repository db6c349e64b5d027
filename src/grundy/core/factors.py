"""Prime factors. SymPy is slow to load, so it is asked only where trial division fails."""

from collections import Counter
from functools import cache
from itertools import accumulate, chain, compress
from math import gcd, isqrt, prod

from grundy.core.errors import Infeasible
from grundy.core.integers import brief

_TRIED_BELOW, _TRIED_BEFORE_GCD = 1 << 12, 41
_SIEVED_BELOW, _BLOCK = 1 << 25, 256
# Up to here SymPy's test of primality is exact, and it finds a factor within seconds.
_MOST_FACTORISED = 10**24


def factorise(number: int) -> Counter[int]:
    """The exponent of each prime in a number ≥ 1."""
    factors: Counter[int] = Counter()
    prime = 2
    while number > 1:
        if not (prime := _small_factor(number, prime)):
            return factors + _large_factors(number)
        factors[prime] += 1
        number //= prime
    return factors


def least_prime(number: int) -> int:
    """The least prime factor, or 1 for a number below 2."""
    return 1 if number < 2 else _small_factor(number, 2) or min(_large_factors(number))


def prime_count(limit: int) -> int:
    """How many primes are at most `limit`. It takes about a second at 10^10."""
    if limit >= _SIEVED_BELOW:
        from sympy import primepi

        return int(primepi(limit))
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
def _tried_primes() -> int:
    """The product of the odd primes that trial division would try."""
    return prod(compress(range(1, _TRIED_BELOW, 2), _odd_primes(16)[0]))


def _small_factor(number: int, least: int) -> int:
    """The least prime factor of a number with none below `least`, or 0 if it is hard to find."""
    for trial in chain([2], range(least | 1, _TRIED_BELOW, 2)):
        if trial * trial > number:
            return number
        if number % trial == 0:
            return trial
        if trial == _TRIED_BEFORE_GCD and gcd(number, _tried_primes()) == 1:
            return number if number < _TRIED_BELOW**2 else 0
    return 0


def _large_factors(number: int) -> Counter[int]:
    if number > _MOST_FACTORISED:
        raise Infeasible(f"{brief(number)} is too large to factorise")
    from sympy import factorint

    return Counter({int(prime): int(times) for prime, times in factorint(number).items()})
