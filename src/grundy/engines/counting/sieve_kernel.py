"""A function of the prime factors, for each number of a segment."""

from math import gcd

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel

# How a prime joins the result. The last two take the prime, and the rest its exponent's weight.
OPERATORS = ("+", "*", "^", "max", "gcd", "least", "greatest")


@helper
def _joined(operator: int, result: int, weight: int, prime: int) -> int:
    if operator == 0:
        return result + weight
    if operator == 1:
        return result * weight
    if operator == 2:
        return result ^ weight
    if operator == 3:
        return max(result, weight)
    if operator == 4:
        return gcd(result, weight)
    return prime if operator == 6 or result == 1 else result


@lean_kernel
def sieve(
    first: int, primes: Array, operator: int, weights: Array, results: Array, found: Array
) -> None:
    """`primes` reach the root of the last number. `found`, all 1, takes the part made of those."""
    size = len(results)
    for prime in primes:
        times = max(1, (first + prime - 1) // prime)
        residue = times % prime
        for place in range(times * prime - first, size, prime):
            exponent, power = 1, prime
            if residue == 0:
                exponent, power = 2, prime * prime
                while (first + place) % (power * prime) == 0:
                    exponent, power = exponent + 1, power * prime
            found[place] *= power
            results[place] = _joined(operator, results[place], weights[exponent], prime)
            residue = 0 if residue == prime - 1 else residue + 1
    for place in range(size):
        if found[place] < first + place:
            last = (first + place) // found[place] if operator > 4 else 0
            results[place] = _joined(operator, results[place], weights[1], last)
