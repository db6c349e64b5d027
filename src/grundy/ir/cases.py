"""Cut a family of moves into cases, until each is loops with known ends and few tests."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import permutations
from typing import NamedTuple

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import FALSE, ZERO
from grundy.ir.facts import Facts, surpluses
from grundy.ir.folding import fold, negated
from grundy.ir.heap_moves import isolated
from grundy.ir.nodes import Binary, Compare, Condition, Constant, Number, Variable
from grundy.ir.terms import Linear, conjuncts, difference, free_names, linear, substitute

MOST_UNROLLED = 32
_MOST_RESIDUES = 8


class Case(NamedTuple):
    """One option for each choice of `bound`, outermost first, that passes all the tests.

    With no option, it is where the rule may fail. `facts` hold whatever the choice.
    """

    bound: tuple[Variable, ...]
    tests: tuple[Condition, ...]
    option: ir.Option | None
    facts: Facts

    @property
    def is_empty(self) -> bool:
        return FALSE in self.tests

    def where(self, *more: Condition) -> Case:
        tests = conjuncts(fold(ir.And((*self.tests, *more)), self.facts))
        option = self.option and fold(self.option, self.facts.given(tests))
        return self._replace(tests=tests, option=option)

    def without(self, test: Condition) -> Case:
        return self._replace(tests=tuple(other for other in self.tests if other != test))

    def having(self, variable: Variable, term: Number) -> Case:
        """With a term in place of a variable, which stays bound only if the term has it."""
        tests = tuple(substitute(test, {variable: term}) for test in self.tests)
        option = self.option and substitute(self.option, {variable: term})
        bound = tuple(v for v in self.bound if v != variable or mentions(term, v))
        return Case(bound, tests, option, self.facts).where()

    def innermost(self, node: ir.Node) -> Variable | None:
        names = free_names(node)
        return next((v for v in reversed(self.bound) if v.name in names), None)


def mentions(root: object, *variables: Variable) -> bool:
    return not free_names(root).isdisjoint(variable.name for variable in variables)


def plus(term: Number, constant: int) -> Number:
    return linear(term).plus(Linear({}, constant)).term()


def limit(test: Condition, variable: Variable) -> tuple[bool, Number] | None:
    """If a test only bounds a variable: whether from above, and the last value that passes."""
    match test:
        case Compare("<" | "<=" | ">" | ">="):
            weight, rest = isolated(surpluses(test)[0], variable) or (0, Linear({}, 0))
            if weight > 0:
                rest = Linear({}, weight - 1).plus(rest, -1)
            if weight:
                return weight < 0, fold(Binary("//", rest.term(), Constant(abs(weight))))
        case ir.And(operands) | ir.Or(operands):
            found = [each for operand in operands if (each := limit(operand, variable))]
            if len(found) == len(operands) and len({above for above, _ in found}) == 1:
                above = found[0][0]
                return above, extreme(above == isinstance(test, ir.Or), [end for _, end in found])
    return None


def extreme(greatest: bool, terms: Iterable[Number]) -> Number:
    return reduce(lambda one, other: Binary("max" if greatest else "min", one, other), terms)


def remainder_test(test: Condition) -> tuple[Number, Number, int] | None:
    """The x, m and r of a comparison of x % m with the constant r."""
    if isinstance(test, Compare) and test.relation in ("==", "!="):
        gap = difference(test.left, test.right)
        match list(gap.weights.items()):
            case [(Binary("%", number, modulus), 1 | -1 as sign)]:
                return number, modulus, -sign * gap.constant
            case [(Binary("&", number, Constant(1)), 1 | -1 as sign)]:
                return number, Constant(2), -sign * gap.constant
    return None


def cut(case: Case) -> list[Case] | None:
    """Simpler cases with the same options between them, if there are any. They may overlap."""
    ways = _by_value, _by_alternative, _by_formula, _by_residue, _by_offset, _by_corner, _by_side
    for way in ways:
        if (pieces := next(way(case), None)) is not None:
            return [piece for piece in pieces if not piece.is_empty]
    return None


def _by_value(case: Case) -> Iterator[list[Case]]:
    known = case.facts.given(case.tests)
    for variable in case.bound:
        low, high = known.bounds(variable)
        if low is not None and high is not None and high - low < MOST_UNROLLED:
            yield [case.having(variable, Constant(value)) for value in range(low, high + 1)]


def _by_alternative(case: Case) -> Iterator[list[Case]]:
    for test in case.tests:
        variable = case.innermost(test)
        if isinstance(test, ir.Or) and variable and not limit(test, variable):
            yield [case.without(test).where(operand) for operand in test.operands]


def _by_formula(case: Case) -> Iterator[list[Case]]:
    for node in ir.walk((case.option, case.tests)):
        match node:
            case ir.Choice(test, then, otherwise):
                pass
            case Binary("min" | "max" as operator, then, otherwise):
                test = Compare("<=" if operator == "min" else ">=", then, otherwise)
            case ir.Unary("abs", then):
                test, otherwise = Compare(">=", then, ZERO), ir.Unary("-", then)
            case _:
                continue
        if case.innermost(node):
            yield [
                case._replace(
                    tests=tuple(substitute(each, {node: side}) for each in case.tests),
                    option=case.option and substitute(case.option, {node: side}),
                ).where(holds)
                for side, holds in ((then, test), (otherwise, negated(test)))
            ]


def _by_residue(case: Case) -> Iterator[list[Case]]:
    for test in case.tests:
        match remainder_test(test), case.innermost(test):
            case (number, Constant(modulus), wanted), Variable() as variable if modulus > 0:
                sign, rest = isolated(linear(number), variable) or (0, Linear({}, 0))
            case _:
                continue
        assert isinstance(test, Compare)
        if abs(sign) != 1 or (test.relation == "!=" and modulus > _MOST_RESIDUES):
            continue
        residues = [wanted] if 0 <= wanted < modulus else []
        if test.relation == "!=":
            residues = [residue for residue in range(modulus) if residue != wanted]
        firsts = (Linear({}, residue).plus(rest, -1).times(sign).term() for residue in residues)
        laps = Binary("*", Constant(modulus), variable)
        yield [case.without(test).having(variable, Binary("+", first, laps)) for first in firsts]


def _by_offset(case: Case) -> Iterator[list[Case]]:
    """An inner variable that stays near an outer one, as in abs(i - j) < 3."""
    for variable in case.bound[1:]:
        own = (limit(test, variable) for test in case.tests if case.innermost(test) == variable)
        for (low_above, low), (above, high) in permutations(filter(None, own), 2):
            gap = difference(high, low)
            if above and not low_above and not gap.weights and gap.constant < MOST_UNROLLED:
                yield [case.having(variable, plus(low, k)) for k in range(gap.constant + 1)]


def _by_corner(case: Case) -> Iterator[list[Case]]:
    """A test that leaves out one corner of a box, as "take at least one token in all" does."""
    for test in case.tests:
        if not isinstance(test, Compare) or test.relation == "==":
            continue
        gap, rest = difference(test.left, test.right), case.without(test)
        sides = [gap.plus(Linear({}, -1)), Linear({}, -1).plus(gap, -1)]
        for form in surpluses(test) or sides:
            # The form is least at the corner, so only there can it be as low as -1.
            corner: dict[Variable, Number] = {}
            for v in case.bound:
                if weight := form.weights.get(v):
                    ends = (limit(t, v) for t in rest.tests if case.innermost(t) == v)
                    for above, end in filter(None, ends):
                        if above == (weight < 0) and not case.innermost(end):
                            corner[v] = end
            lowest = linear(substitute(form.term(), corner))
            others = tuple(atom for atom in form.weights if atom not in corner)
            if len(corner) > 1 and lowest == Linear({}, -1) and not mentions(others, *case.bound):
                yield [
                    rest.where(Compare(">" if form.weights[v] > 0 else "<", v, end))
                    for v, end in corner.items()
                ]


def _by_side(case: Case) -> Iterator[list[Case]]:
    for test in case.tests:
        if isinstance(test, Compare) and test.relation == "!=" and (v := case.innermost(test)):
            sides = Compare("<", test.left, test.right), Compare(">", test.left, test.right)
            if limit(sides[0], v):
                yield [case.without(test).where(side) for side in sides]
