"""The prime terms of a law over a long range, a segment at a time."""

from collections.abc import Callable
from functools import cached_property
from math import isqrt

import numpy as np

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.engines.arrays import Array
from grundy.engines.counting.sieve_kernel import OPERATORS, sieve
from grundy.engines.kernels.deferral import StandIns, interpreted
from grundy.engines.takes.primes import primes_to
from grundy.ir.law_terms import Trailing
from grundy.ir.nodes import Number
from grundy.ir.prime_terms import Multiplicity, OverPrimes, PrimeFactor, PrimeIndex

_LARGEST, _LARGEST_INDEXED = 1 << 40, 1 << 30
_PYTHON_WORK = 1200  # for each number sieved


class Sieve:
    """Gives terms of the heap itself. `weights` gives a term in k at each exponent k."""

    def __init__(self, last: int, weights: Callable[[Number], Array], budget: Budget) -> None:
        if last > _LARGEST:
            raise Infeasible("the heaps are too large to sieve")
        self.last, self.weights, self.budget = last, weights, budget
        self.primes = np.fromiter(primes_to(isqrt(last)), np.int64)
        self.stand_ins = StandIns(budget.policy.engines)

    def values(self, term: Number, heaps: range) -> Array:
        match term:
            case Trailing(0):
                return _multiplicities(2, heaps)
            case Multiplicity(base):
                return _multiplicities(base, heaps)
            case PrimeIndex(prime):
                (words, before), found = self._prime_bits, self.values(prime, heaps)
                upto = words[found >> 6] << (~found & 63).astype(np.uint64)
                return np.asarray(before[found >> 6] + np.bitwise_count(upto))
            case PrimeFactor(which):
                return self._sieved(which, np.zeros(64, np.int64), 1, heaps)
        assert isinstance(term, OverPrimes)
        return self._sieved(term.operator, self.weights(term.term), term.operator == "*", heaps)

    def _sieved(self, operator: str, weights: Array, start: int, heaps: range) -> Array:
        results, found = np.full(len(heaps), start, np.int64), np.ones(len(heaps), np.int64)
        work, foreseen = len(heaps) * _PYTHON_WORK, (self.last - heaps.start) * _PYTHON_WORK
        chosen = self.stand_ins.choose(sieve, _plain_sieve, work + 500 * len(self.primes), foreseen)
        chosen(heaps.start, self.primes, OPERATORS.index(operator), weights, results, found)
        return results

    @cached_property
    def _prime_bits(self) -> tuple[Array, Array]:
        """A bit for each number that is prime, and how many primes come before each word."""
        if self.last > _LARGEST_INDEXED:
            raise Infeasible("there are too many primes to number")
        self.budget.require(2 * self.last, "the primes up to the last heap")
        is_prime = np.ones(self.last // 64 * 64 + 64, bool)
        is_prime[:2] = False
        for prime in self.primes.tolist():
            self.budget.check()
            is_prime[prime * prime :: prime] = False
        words = np.packbits(is_prime, bitorder="little").view("<u8")
        ones = np.bitwise_count(words).astype(np.int64)
        return words, np.cumsum(ones) - ones


def _plain_sieve(*arguments: object) -> None:
    views = (each.data if isinstance(each, np.ndarray) else each for each in arguments)
    plain: Callable[..., None] = interpreted(sieve)
    plain(*views)


def is_sieved(term: object, heap: Number) -> bool:
    match term:
        case PrimeIndex(prime):
            return prime.operand == heap
        case Trailing(0) | Multiplicity() | PrimeFactor() | OverPrimes():
            return term.operand == heap
    return False


def _multiplicities(base: int, heaps: range) -> Array:
    found, power = np.zeros(len(heaps), np.int64), base
    while power < heaps.stop:
        found[-heaps.start % power if heaps.start else power :: power] += 1
        power *= base
    return found
