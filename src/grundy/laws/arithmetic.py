"""Laws in which only the prime factors of a heap matter."""

from collections.abc import Iterator

from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir.law_terms import K, Trailing, plus
from grundy.ir.nodes import Binary, Constant, Number
from grundy.ir.prime_terms import Multiplicity, OverPrimes, PrimeFactor, PrimeIndex
from grundy.laws.law import Law, N
from grundy.laws.measures import short_sequence, through


def find_arithmetic(cells: Array, of: Quantity) -> Law | None:
    if cells.ndim > 1:
        return None
    for measure in _measures(cells[: len(cells) // 4], of):
        if (term := through(measure, cells, of)) is not None:
            return Law("arithmetic", of, term)
    return None


def _measures(fit: Array, of: Quantity) -> Iterator[Number]:
    yield from (OverPrimes("+", K, N), OverPrimes("+", Constant(1), N))
    yield from (OverPrimes("*", plus(K, 1), N), OverPrimes("^", K, N))
    yield from (OverPrimes("max", K, N), OverPrimes("gcd", K, N))
    for prime in PrimeFactor("least", N), PrimeFactor("greatest", N):
        yield from (prime, PrimeIndex(prime))
    yield Trailing(0, N)
    yield from (Multiplicity(prime, N) for prime in (3, 5, 7))
    # Where a move divides by 2, or by anything odd, the odd part may be all that counts.
    yield Binary("-", OverPrimes("+", K, N), Trailing(0, N))
    # Where each prime's exponent is a game of its own, the powers of 2 show that game.
    powers = {k: int(fit[1 << k]) for k in range(1, (len(fit) - 1).bit_length())}
    if of == "values" and (each := short_sequence(powers, K, of)) is not None:
        yield from (OverPrimes(operator, each, N) for operator in ("^", "+"))
