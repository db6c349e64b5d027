"""Conditions and sums over one number, where the terms are polynomials on each residue class."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import comb, gcd, lcm

from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.engines.counting.work import Work
from grundy.ir.arithmetic import RELATIONS, ZERO
from grundy.ir.evaluation import function_of
from grundy.ir.heap_moves import first_with
from grundy.ir.nodes import (
    And,
    Binary,
    Compare,
    Condition,
    Constant,
    Not,
    Number,
    Or,
    Unary,
    Variable,
    walk,
)
from grundy.ir.terms import substitute

Function = Callable[[int], int]
_MOST_DEGREE = 12
_CALL = 1000


class Progressions:
    """Its methods raise Infeasible for a term of another kind, such as a root."""

    def __init__(self, variable: Variable, work: Work) -> None:
        self.variable, self.work = variable, work
        self._read: dict[Number, tuple[Function, int, int]] = {}

    def split(self, condition: Condition, spans: list[range]) -> tuple[list[range], list[range]]:
        """The parts of some ascending ranges where a condition holds, and where it fails."""
        holds, fails = list[range](), list[range]()
        match condition:
            case Not(operand):
                fails, holds = self.split(operand, spans)
            case And(operands):
                holds = spans
                for operand in operands:
                    holds, failed = self.split(operand, holds)
                    fails += failed
            case Or(operands):
                fails, holds = self.split(And(tuple(map(Not, operands))), spans)
            case Compare(relation, left, right):
                for part, gap, degree in self.polynomials(Binary("-", left, right), spans):
                    self.work.spend(_CALL * degree * 2**degree * length(part).bit_length())
                    for piece in _of_one_sign(gap, degree, part):
                        (holds if RELATIONS[relation](gap(piece[0]), 0) else fails).append(piece)
            case _:
                raise Infeasible("a condition is not made of comparisons")
        return holds, fails

    def total(self, term: Number, spans: list[range]) -> int:
        """The sum of a term over some ranges."""
        return sum(newton_sum(*each) for each in self.polynomials(term, spans))

    def polynomials(
        self, term: Number, spans: list[range]
    ) -> Iterator[tuple[range, Function, int]]:
        """Parts of the ranges on which the term is a polynomial, with a bound on its degree."""
        if (fork := fork_of(term)) is not None:
            condition, *sides = fork
            for side, parts in zip(sides, self.split(condition, spans), strict=True):
                yield from self.polynomials(side, parts) if parts else ()
            return
        if term not in self._read:
            degree, step = form_of(term)
            if degree > _MOST_DEGREE:
                raise Infeasible(f"a polynomial's degree is above {_MOST_DEGREE}")
            self._read[term] = function_of(term, [self.variable], {}), degree, step
        function, degree, step = self._read[term]
        for span in spans:
            classes = min(step // gcd(step, span.step), length(span))
            self.work.spend(3 * _CALL * classes * (degree + 1))
            yield from ((span[first::classes], function, degree) for first in range(classes))


def newton_sum(span: range, function: Function, degree: int) -> int:
    """The sum of a polynomial over a range, from its forward differences at the start."""
    found, gaps = 0, list(map(function, span[: degree + 1]))
    for order in range(len(gaps)):
        found += gaps[0] * comb(length(span), order + 1)
        gaps = [after - before for before, after in pairwise(gaps)]
    return found


def fork_of(term: Number) -> tuple[Condition, Number, Number] | None:
    """For a term with min, max or abs: a test, and plainer terms for where it holds and fails."""
    for node in walk(term):
        match node:
            case Binary("min" | "max" as symbol, first, second):
                test = Compare("<=" if symbol == "min" else ">=", first, second)
            case Unary("abs", first):
                test, second = Compare(">=", first, ZERO), Binary("-", ZERO, first)
            case _:
                continue
        return test, substitute(term, {node: first}), substitute(term, {node: second})
    return None


def form_of(term: Number) -> tuple[int, int]:
    """A degree and a step: at step k + r the term is a polynomial in k with whole coefficients."""
    match term:
        case Constant() | Variable():
            return isinstance(term, Variable), 1
        case Unary("-" | "~", operand):
            return form_of(operand)
        case Binary("+" | "-" | "*" as symbol, left, right):
            (first, step), (second, other) = form_of(left), form_of(right)
            return first + second if symbol == "*" else max(first, second), lcm(step, other)
        case Binary("//" | "%" as symbol, left, Constant(divisor)) if divisor:
            degree, step = form_of(left)
            return degree * (symbol == "//"), step * abs(divisor) if degree else step
        case Binary("**", left, Constant(exponent)) if exponent >= 0:
            degree, step = form_of(left)
            return degree * exponent, step
    raise Infeasible("a term is not a polynomial on each residue class")


def _of_one_sign(function: Function, degree: int, span: range) -> list[range]:
    """Ranges that cover a span, on each of which a polynomial is 0 or keeps its sign."""
    if not degree or length(span) <= 1:
        return [span] if span else []

    def gain(n: int) -> int:
        return function(n + span.step) - function(n)

    pieces: list[range] = []
    for part in _of_one_sign(gain, degree - 1, span):
        sign, size = -1 if gain(part[0]) < 0 else 1, length(part)
        zero = first_with(lambda i: sign * function(part[i]) >= 0, 0, size)  # noqa: B023
        past = first_with(lambda i: sign * function(part[i]) > 0, zero, size)  # noqa: B023
        pieces += filter(None, (part[:zero], part[zero:past], part[past:]))
    return pieces
