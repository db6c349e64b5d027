"""The lines across which a law or a condition in two coordinates can change.

On each residue class a comparison is linear. A quadratic slope is read as a fraction that gives
the same floors as far as the count goes.
"""

from collections.abc import Callable
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.engines.counting.floor_sums import near_root
from grundy.engines.counting.progressions import fork_of, form_of
from grundy.ir import law_terms as terms
from grundy.ir.arithmetic import ZERO
from grundy.ir.evaluation import function_of
from grundy.ir.law_terms import K, Surd, binary, compare, plus
from grundy.ir.nodes import And, Binary, Choice, Compare, Condition, Not, Number, Or, Variable
from grundy.ir.terms import Linear, difference, linear, substitute

A, B = map(Variable, terms.default_names(2))
_MOST_GAPS = 100
_Function = Callable[..., int]


class Border(NamedTuple):
    """The line where a x + b y + c = 0."""

    a: Fraction
    b: Fraction
    c: Fraction


class Borders:
    """Gathers from terms in A and B, or raises Infeasible. Residues count modulo `step`."""

    def __init__(self, largest: int) -> None:
        self.largest, self.step = largest, 1
        # The signs that matter: each of a linear term, less perhaps a surd with its factor.
        self._gaps: dict[tuple[Number, Surd | None], tuple[_Function, _Function]] = {}

    def within(self, xs: range, ys: range) -> set[Border]:
        """The borders on one residue class, where (x, y) stands for (xs[x], ys[y])."""

        def plane(function: _Function) -> Border:
            base = function(xs.start, ys.start)
            a, b = function(xs.start + xs.step, ys.start), function(xs.start, ys.start + ys.step)
            return Border(Fraction(a - base), Fraction(b - base), Fraction(base))

        found = set()
        for (_, surd), functions in self._gaps.items():
            rest, factor = map(plane, functions)
            if surd is None:
                found.add(rest)
                continue
            reach = max(64, int(abs(factor.a) + abs(factor.b))) * self.largest + int(abs(factor.c))
            root = Fraction(*near_root(surd.square, 1 << reach.bit_length()))
            slope = (surd.whole + surd.sign * root) / surd.divisor
            a, b, c = (x - slope * y for x, y in zip(rest, factor, strict=True))
            found |= {Border(a, b, c), Border(a, b, c + 1)}
        return found

    def add_cell(self, term: Number) -> None:
        """Make a term constant between borders."""
        match term:
            case Choice(condition, then, otherwise):
                self.add_cell(terms.Cases(((condition, then),), otherwise))
            case terms.Cases(cases, otherwise):
                for condition, then in cases:
                    self.add_condition(condition)
                    self.add_cell(then)
                self.add_cell(otherwise)
            case terms.Symmetric(body):
                self.add_cell(Choice(compare(A, "<=", B), body, substitute(body, {A: B, B: A})))
            case terms.Except(general, subject, pairs):
                self.add_condition(terms.Among((subject,), tuple((at,) for at, _ in pairs)))
                self.add_cell(general)
            case terms.Lookup(_, inner) | terms.Shortcut(inner, _):
                self.add_cell(inner)
            case _ if self.add_polynomial(term):
                raise Infeasible("a cell is not constant between lines")

    def add_polynomial(self, term: Number) -> int:
        """Make a term a polynomial between borders, and give a bound on its degree."""
        if (fork := fork_of(term)) is not None:
            self.add_condition(fork[0])
            return max(map(self.add_polynomial, fork[1:]))
        degree, step = form_of(term)
        self.step = lcm(self.step, step)
        return degree

    def add_condition(self, condition: Condition) -> None:
        match condition:
            case Compare(_, left, right):
                self._add_gap(Binary("-", left, right))
            case Not(operand):
                self.add_condition(operand)
            case And(operands) | Or(operands):
                for operand in operands:
                    self.add_condition(operand)
            case terms.Among(subjects, rows):
                for row in rows:
                    for subject, item in zip(subjects, row, strict=True):
                        self._add_gap(plus(subject, -item))
            case terms.Some((Compare("==", x, first), Compare("==", y, second))):
                self.add_condition(_beatty_pair(x, first, y, second))
            case _:
                raise Infeasible("a condition is not made of comparisons")

    def _add_gap(self, gap: Number) -> None:
        if (fork := fork_of(gap)) is not None:
            self.add_condition(fork[0])
            self._add_gap(fork[1])
            self._add_gap(fork[2])
            return
        surd, weight, rest = _surd_of(linear(gap))
        parts = rest.times(-weight).term(), ZERO if surd is None else surd.factor
        if max(map(self.add_polynomial, parts)) > 1 or len(self._gaps) > _MOST_GAPS:
            raise Infeasible("the comparisons are not a few lines")
        first, second = (function_of(part, [A, B], {}) for part in parts)
        self._gaps[parts[0], surd] = first, second


def _surd_of(form: Linear) -> tuple[Surd | None, int, Linear]:
    """A surd that a form adds or takes once, its sign, and the rest."""
    for atom, weight in form.weights.items():
        if isinstance(atom, Surd) and abs(weight) == 1:
            return atom, weight, form.plus(Linear({atom: weight}, 0), -1)
    return None, 1, form


def _beatty_pair(x: Number, first: Number, y: Number, second: Number) -> Condition:
    """Where two slopes differ by a whole number, y - x tells which pair (x, y) could be."""
    (low, up, before), (high, also_up, after) = (_surd_of(linear(t)) for t in (first, second))
    if low and high and low.factor == high.factor and up == also_up == 1:
        parallel = low.sign == high.sign and (
            low.square * high.divisor**2 == high.square * low.divisor**2
        )
        gain = Fraction(high.whole, high.divisor) - Fraction(low.whole, low.divisor)
        lead = difference(low.factor, K)
        plain = not (before.weights or after.weights or lead.weights)
        if parallel and plain and gain and gain.denominator == 1:
            gap = plus(Binary("-", y, x), before.constant - after.constant)
            k = plus(binary(gap, "//", int(gain)), -lead.constant)
            whole = compare(binary(gap, "%", int(gain)), "==", 0)
            return And((whole, compare(k, ">=", 0), compare(x, "==", substitute(first, {K: k}))))
    raise Infeasible("the pairs do not lie between lines")
