"""The nodes of laws that depend on the factors of a number."""

from typing import Literal

from grundy.ir.law_terms import Bound, K, Say
from grundy.ir.nodes import Binary, Constant, Number

# A law is silent where it would have to count the primes further than this.
PRIMES_COUNTED = 10**10


class Multiplicity(Number):
    """How many times a base divides a number. Zero counts as divided no times."""

    base: int
    operand: Number

    def phrase(self, say: Say) -> str:
        return f"the exponent of {self.base} in {say(self.operand)}"


class PrimeFactor(Number):
    """The least or greatest prime factor, or 1 for a number below 2."""

    which: Literal["least", "greatest"]
    operand: Number

    def phrase(self, say: Say) -> str:
        return f"the {self.which} prime factor of {say(self.operand)}"


class PrimeIndex(Number):
    """The place of a prime factor among the primes: 1 for 2, 2 for 3, and 0 for 1.

    Its operand is free of k, and it stands in no law that recurs, repeats or sorts.
    """

    prime: PrimeFactor

    def phrase(self, say: Say) -> str:
        return f"the index of {say(self.prime)}"


class OverPrimes(Number):
    """A term in k, combined over the exponents k of the primes in a number.

    A number below 2 has none, and gives 1 for a product or else 0.
    """

    operator: Literal["+", "*", "^", "max", "gcd"]
    term: Number
    operand: Number

    def phrase(self, say: Say) -> str:
        n, names = say(self.operand), {"+": "sum", "*": "product", "^": "XOR", "max": "greatest"}
        what = names.get(self.operator, self.operator)
        match self.operator, self.term:
            case "+", Bound():
                return f"Ω({n})"
            case "+", Constant(1):
                return f"ω({n})"
            case "*", Binary("+", Bound(), Constant(1)):
                return f"the number of divisors of {n}"
            case _, Bound():
                return f"the {what} of the exponents of the primes in {n}"
        return f"the {what} of {say(self.term)} over the exponents {say(K)} of the primes in {n}"
