"""Prime factors. SymPy is slow to load, so it is asked only where trial division fails."""

from collections import Counter
from itertools import chain

from grundy.core.errors import Infeasible
from grundy.core.integers import brief

_TRIED_BELOW = 1 << 12
_SIEVED_BELOW = 1 << 22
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
    from sympy import primepi, sieve

    if 2 <= limit < _SIEVED_BELOW:
        return int(sieve.search(limit)[0])
    return int(primepi(limit))


def _small_factor(number: int, least: int) -> int:
    """The least prime factor of a number with none below `least`, or 0 if it is hard to find."""
    for trial in chain([2], range(least | 1, _TRIED_BELOW, 2)):
        if trial * trial > number:
            return number
        if number % trial == 0:
            return trial
    return 0


def _large_factors(number: int) -> Counter[int]:
    if number > _MOST_FACTORISED:
        raise Infeasible(f"{brief(number)} is too large to factorise")
    from sympy import factorint

    return Counter({int(prime): int(times) for prime, times in factorint(number).items()})
