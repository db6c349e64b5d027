"""Increasing sequences of heaps: polynomials and recurrences, perhaps interleaved."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, pairwise, product
from math import comb, lcm
from typing import Protocol

from grundy.laws.law import Program
from grundy.laws.words import affine, listing

_EXPORTED_BELOW = 1 << 63
_MOST_EARLY = 4
_MOST_STRANDS = 6
_MOST_TERMS = 4000  # that an exponential sequence may have below 2^63


class Strand(Protocol):
    unknowns: int  # how many terms fix it
    is_closed: bool  # whether its formula gives a term without the earlier ones

    def term(self, k: int) -> int: ...
    def rank(self, limit: int) -> int:
        """How many terms are at most `limit`."""

    def formula(self) -> str: ...
    def rank_program(self, name: str) -> Program: ...


class Polynomial:
    is_closed = True

    def __init__(self, terms: Sequence[int]) -> None:
        self.unknowns = len(terms)
        powers = [[k**power for power in range(len(terms))] for k in range(len(terms))]
        solution = _solve(powers, terms) or []
        self.divisor = lcm(*(part.denominator for part in solution))
        self.coefficients = [int(part * self.divisor) for part in solution]

    def keeps_rising(self, start: int) -> bool:
        """True if no difference of any order is negative at `start`."""
        differences = [
            sum(
                (-1) ** (order - i) * comb(order, i) * self.term(start + i)
                for i in range(order + 1)
            )
            for order in range(1, self.unknowns)
        ]
        return min(differences) >= 0 and differences[0] > 0

    def term(self, k: int) -> int:
        return int(sum(c * k**power for power, c in enumerate(self.coefficients))) // self.divisor

    def rank(self, limit: int) -> int:
        low, high = 0, 1
        while self.term(high) <= limit:
            high *= 2
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.term(middle) <= limit else (low, middle)
        return low

    def formula(self) -> str:
        names = ["", "k", "k^2", "k^3", "k^4"]
        text = affine(*reversed(list(zip(self.coefficients, names, strict=False))))
        return text if self.divisor == 1 else f"({text})/{self.divisor}"

    def rank_program(self, name: str) -> Program:
        horner = "0"
        for coefficient in reversed(self.coefficients):
            horner = f"({horner}) * k + {coefficient}" if horner != "0" else str(coefficient)
        source = f"""
def {name}_term(k):
    return ({horner}) // {self.divisor}

def {name}(n):
    low = 0
    high = 1
    while {name}_term(high) <= n:
        high *= 2
    while low < high:
        middle = (low + high) // 2
        if {name}_term(middle) <= n:
            low = middle + 1
        else:
            high = middle
    return low
"""
        return Program(source, {})


class Recurrent:
    """x(k) = constant + the weighted terms before it. With no weights, each is the last squared."""

    def __init__(
        self, seeds: Sequence[int], weights: list[int], constant: int, unknowns: int
    ) -> None:
        self.terms, self.weights, self.constant, self.unknowns = (
            [*seeds],
            weights,
            constant,
            unknowns,
        )

        self.is_closed = len(weights) < 2

    def term(self, k: int) -> int:
        terms = self.terms
        while len(terms) <= k:
            earlier = zip(self.weights, reversed(terms), strict=False)
            mixed = sum(weight * term for weight, term in earlier) + self.constant
            terms.append(mixed if self.weights else terms[-1] ** 2)
        return terms[k]

    def keeps_rising(self, start: int) -> bool:
        """True if it does so exponentially, far past what a program is asked."""
        for k in range(1, _MOST_TERMS):
            if self.term(k) <= self.term(k - 1):
                return False
            if self.term(k) > _EXPORTED_BELOW**2:
                return True
        return False

    def rank(self, limit: int) -> int:
        return next(k for k in count() if self.term(k) > limit)

    def formula(self) -> str:
        first = self.terms[0]
        if not self.weights:
            return f"{first}^(2^k)"
        if len(self.weights) == 1:
            ratio = self.weights[0]
            shift = Fraction(self.constant, ratio - 1)
            scale, divisor = (first + shift) * shift.denominator, shift.denominator
            power = (1, f"{ratio}^(k+1)") if scale == ratio else (int(scale), f"{ratio}^k")
            text = affine(power, (-shift.numerator, ""))
            return text if divisor == 1 else f"({text})/{divisor}"
        before = ((weight, f"x(k-{lag})") for lag, weight in enumerate(self.weights, 1))
        seeds = listing(self.terms[: len(self.weights)])
        return f"x(k) = {affine(*before, (self.constant, ''))} from {seeds}"

    def rank_program(self, name: str) -> Program:
        terms = [self.term(k) for k in range(self.rank(_EXPORTED_BELOW - 1))]
        return counting_program(name, terms)


def counting_program(name: str, terms: list[int]) -> Program:
    source = f"""
def {name}(n):
    k = 0
    while k < {len(terms)} and {name.upper()}[k] <= n:
        k += 1
    return k
"""
    return Program(source, {name.upper(): terms})


class Growth:
    """A few early terms, then the terms of the strands in turn."""

    def __init__(self, early: list[int], strands: list[Strand]) -> None:
        self.early, self.strands = early, strands

    def term(self, index: int) -> int:
        if index < len(self.early):
            return self.early[index]
        k, strand = divmod(index - len(self.early), len(self.strands))
        return self.strands[strand].term(k)

    def rank(self, limit: int) -> int:
        early = sum(term <= limit for term in self.early)
        return early + sum(strand.rank(limit) for strand in self.strands)

    def formula(self) -> str:
        text = f"{' or '.join(strand.formula() for strand in self.strands)} for k ≥ 0"
        return f"{listing(self.early)}, or {text}" if self.early else text

    def program(self, functions: str) -> Program:
        """A program that may call `rank(n)`."""
        parts = [s.rank_program(f"strand{number}") for number, s in enumerate(self.strands)]
        names = [f"strand{number}" for number in range(len(parts))]
        if self.early:
            parts.append(counting_program("early", self.early))
            names.append("early")
        rank = f"\ndef rank(n):\n    return {' + '.join(f'{name}(n)' for name in names)}\n"
        constants = {name: items for part in parts for name, items in part.constants.items()}
        return Program("".join(part.functions for part in parts) + rank + functions, constants)


def fit_growth(terms: list[int], fitted_below: int, size: int) -> Growth | None:
    """A law for all the terms below `size`, fixed by those below `fitted_below`."""
    fitted = sum(term < fitted_below for term in terms)
    shapes = [(e, s) for e in range(_MOST_EARLY + 1) for s in range(1, _MOST_STRANDS + 1)]
    shapes.sort(key=lambda shape: shape[0] + 2 * shape[1])
    # Strands that have a closed form read better than one recurrence over all the terms.
    for closed, (early, width) in product((True, False), shapes):
        strands = []
        for first in range(early, early + width):
            strand = _fit_strand(terms[first::width], len(range(first, fitted, width)))
            if strand is None or (closed and not strand.is_closed):
                break
            strands.append(strand)
        else:
            growth = Growth(terms[:early], strands)
            spare = len(terms) - early - sum(strand.unknowns for strand in strands)
            if spare >= 2 and growth.term(len(terms)) >= size and _stays_in_order(growth):
                return growth
    return None


def _stays_in_order(growth: Growth) -> bool:
    index, width = len(growth.early), len(growth.strands)
    while growth.term(index) < _EXPORTED_BELOW:
        if any(a >= b for a, b in pairwise(map(growth.term, range(index, index + width + 1)))):
            return False
        index += 1 + index // 8
    return True


def _fit_strand(terms: list[int], fitted: int) -> Strand | None:
    for strand in _candidates(terms[: min(fitted, len(terms) - 1, 9)]):
        fits = all(strand.term(k) == term for k, term in enumerate(terms))
        if fits and strand.keeps_rising(len(terms) - 1):
            return strand
    return None


def _candidates(terms: list[int]) -> Iterator[Polynomial | Recurrent]:
    """Laws that the first few terms determine, those that need the fewest first."""
    if terms and terms[0] > 1:
        yield Recurrent(terms[:1], [], 0, 1)
    for unknowns in range(2, len(terms) + 1):
        if unknowns <= 5:
            yield Polynomial(terms[:unknowns])
        order, has_constant = divmod(unknowns, 2)
        rows = [[*terms[k : k + order][::-1], *[1] * has_constant] for k in range(unknowns - order)]
        solution = _solve(rows, terms[order:unknowns])
        if solution is not None and all(part.denominator == 1 for part in solution):
            *weights, constant = map(int, solution if has_constant else [*solution, Fraction()])
            yield Recurrent(terms[:order], weights, constant, unknowns)


def _solve(rows: list[list[int]], results: Sequence[int]) -> list[Fraction] | None:
    """The one solution of a square linear system, if it has one."""
    system = [[*map(Fraction, row), Fraction(r)] for row, r in zip(rows, results, strict=True)]
    for column in range(len(system)):
        pivot = next((row for row in system[column:] if row[column]), None)
        if pivot is None:
            return None
        system.remove(pivot)
        pivot = [entry / pivot[column] for entry in pivot]
        system = [[a - row[column] * b for a, b in zip(row, pivot, strict=True)] for row in system]
        system.insert(column, pivot)
    return [row[-1] for row in system]
