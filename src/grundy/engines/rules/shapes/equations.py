"""A loop whose guard is an equation in its variable is solved, not run."""

from collections.abc import Iterator

from grundy.ir.arithmetic import ZERO
from grundy.ir.cases import Case, mentions
from grundy.ir.heap_moves import isolated
from grundy.ir.nodes import Binary, Compare, Constant, Number, Variable
from grundy.ir.terms import Linear, difference

NAME = "an equation solved"


def solved(case: Case) -> Case | None:
    """The case with one variable fewer, if an equation is linear in its innermost one."""
    known = case.facts.given(case.tests)
    for test in case.tests:
        if isinstance(test, Compare) and test.relation == "==" and (v := case.innermost(test)):
            for factor, product in _products(difference(test.left, test.right), v):
                if known.at_least(factor, 1):
                    exact = Compare("==", Binary("%", product, factor), ZERO)
                    # The factor's sign may have rested on a bound of the variable itself.
                    rest = case.without(test).where(Compare(">", factor, ZERO), exact)
                    return rest.having(v, Binary("//", product, factor))
    return None


def bracketed(case: Case) -> Case | None:
    """The case with an equation as two bounds, if one side only rises. A search then finds it."""
    for test in case.tests:
        if isinstance(test, Compare) and test.relation == "==" and (v := case.innermost(test)):
            rest = case.without(test)
            known = case.facts.given(rest.tests)
            if known.trend(Binary("-", test.left, test.right), v, 1):
                sides = Compare("<=", test.left, test.right), Compare(">=", test.left, test.right)
                return rest._replace(tests=(*rest.tests, *sides))
    return None


def _products(gap: Linear, variable: Variable) -> Iterator[tuple[Number, Number]]:
    """Read `gap` = 0 as `factor` × `variable` = `product`."""
    if found := isolated(gap, variable):
        weight, rest = found
        yield Constant(abs(weight)), rest.times(-1 if weight > 0 else 1).term()
    for atom, weight in gap.weights.items():
        rest = gap.plus(Linear({atom: weight}, 0), -1)
        if isinstance(atom, Binary) and atom.operator == "*" and variable in atom.fields:
            other = atom.right if atom.left == variable else atom.left
            if not mentions((other, rest.term()), variable):
                factor = Linear({other: abs(weight)}, 0).term()
                yield factor, rest.times(-1 if weight > 0 else 1).term()
