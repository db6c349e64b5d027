"""A loop whose guard is an equation in its variable is solved, not run."""

from collections.abc import Iterator

from grundy.ir.arithmetic import ZERO
from grundy.ir.cases import Case, mentions
from grundy.ir.folding import fold
from grundy.ir.heap_moves import isolated
from grundy.ir.nodes import Binary, Compare, Constant, Number, Unary, Variable
from grundy.ir.terms import Linear, conjuncts, difference, substitute

NAME = "an equation solved"


def solved(case: Case) -> Case | None:
    """The case with one variable fewer, if an equation is linear in its innermost or its square."""
    known = case.facts.given(case.tests)
    for test in case.tests:
        if isinstance(test, Compare) and test.relation == "==" and (v := case.innermost(test)):
            for factor, product in _products(difference(test.left, test.right), v):
                if known.at_least(factor, 1):
                    exact = Compare("==", Binary("%", product, factor), ZERO)
                    # The factor's sign may have rested on a bound of the variable itself.
                    rest = case.without(test).where(Compare(">", factor, ZERO), exact)
                    return rest.having(v, Binary("//", product, factor))
            if (square := _square(difference(test.left, test.right), v)) and known.at_least(v, 0):
                root = Unary("isqrt", square)
                exact = Compare("==", Binary("*", root, root), square)
                # First, so that nothing else takes the root of a negative number.
                tests = Compare(">=", square, ZERO), *case.without(test).tests, exact
                return case._replace(tests=tests).having(v, root)
    return None


def bracketed(case: Case) -> Case | None:
    """The case with an equation as two bounds, if one side only rises. A search then finds it."""
    for test in case.tests:
        if isinstance(test, Compare) and test.relation == "==" and (v := case.innermost(test)):
            rest = case.without(test)
            first = case.facts.given(rest.tests).bounds(v)[0]
            if first is None:
                continue
            others = (other for other in rest.tests if not mentions(other, v))
            known = case.facts.given([*others, Compare(">=", v, Constant(first))])
            if trend := known.trend(Binary("-", test.left, test.right), v, 1):
                sides = Compare("<=", test.left, test.right), Compare(">=", test.left, test.right)
                # What fails at the variable's first value bounds the loops outside it.
                outer = fold(substitute(sides[trend < 0], {v: Constant(first)}))
                return rest._replace(tests=(*rest.tests, *conjuncts(outer), *sides))
    return None


def _square(gap: Linear, variable: Variable) -> Number | None:
    """Read `gap` = 0 as `variable` ** 2 = something."""
    for atom in Binary("*", variable, variable), Binary("**", variable, Constant(2)):
        if abs(sign := gap.weights.get(atom, 0)) == 1:
            square = Linear({atom: 1}, 0).plus(gap, -sign).term()
            return None if mentions(square, variable) else square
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
