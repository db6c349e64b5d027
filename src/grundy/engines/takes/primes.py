"""Primes and divisors, for the subtraction games that take them."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress, count
from math import gcd, isqrt

from grundy.core.errors import Infeasible
from grundy.core.integers import brief

# Miller-Rabin with these bases is exact below the bound (Sorenson and Webster).
_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
_EXACT_BELOW = 318_665_857_834_031_151_167_461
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
    for prime, times in _factorise(number).items():
        if len(found) * times > _MOST_DIVISORS:
            raise Infeasible(f"{brief(number)} has more than {_MOST_DIVISORS:,} divisors")
        found += [divisor * prime**power for power in range(1, times + 1) for divisor in found]
    return sorted(found)


def _factorise(number: int) -> Counter[int]:
    factors: Counter[int] = Counter()
    rest = number
    for base in _BASES:
        while rest % base == 0:
            factors[base] += 1
            rest //= base
    if rest >= _EXACT_BELOW:
        raise Infeasible(f"{brief(number)} is too large to factorise")
    pending = [rest] if rest > 1 else []
    while pending:
        rest = pending.pop()
        if rest < _BASES[-1] ** 2 or _is_prime(rest):
            factors[rest] += 1
        else:
            pending += [factor := _rho(rest), rest // factor]
    return factors


def _is_prime(number: int) -> bool:
    twos = ((number - 1) & -(number - 1)).bit_length() - 1
    for base in _BASES:
        power = pow(base, number >> twos, number)
        if power != 1 and all(pow(power, 1 << k, number) != number - 1 for k in range(twos)):
            return False
    return True


def _rho(number: int) -> int:
    """A proper factor of a composite, by Pollard's method."""
    for shift in count(1):
        slow = fast = 2
        factor = 1
        while factor == 1:
            slow = (slow * slow + shift) % number
            fast = ((fast * fast + shift) ** 2 + shift) % number
            factor = gcd(slow - fast, number)
        if factor != number:
            break
    return factor
