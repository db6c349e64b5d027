"""Families of moves as loops, whose bounds are as tight as their linear conditions."""

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE
from grundy.ir.law_terms import all_of, binary, fold, plus
from grundy.ir.logic import Exists, Family, ForAll, Moves
from grundy.ir.source import Opaque
from grundy.ir.terms import conjuncts, difference, free_names

# Each relation as the (sign, gap) for which sign (left - right) >= gap.
_BOUNDS = {
    ">=": [(1, 0)], ">": [(1, 1)], "<=": [(-1, 0)], "<": [(-1, 1)], "==": [(1, 0), (-1, 0)],
}  # fmt: skip


def as_loops(moves: Moves) -> ir.Function:
    """A program with the same options. Raises `Opaque`."""
    if moves.hazards or any(isinstance(n, Exists | ForAll) for n in ir.walk(moves.families)):
        raise Opaque("its moves are not plain loops")
    return ir.Function("options", moves.coordinates, tuple(map(_loops, moves.families)))


def _loops(family: Family) -> ir.Statement:
    waiting = list(conjuncts(family.guard))
    statement: ir.Statement = ir.Yield(family.option, None)
    for name in reversed(family.bound):
        own = [test for test in waiting if name in free_names(test)]
        waiting = [test for test in waiting if test not in own]
        body = ir.If(all_of(own), (statement,), ())
        statement = ir.For(name, _span(ir.Variable(name), own), (body,))
    return ir.If(all_of(waiting), (statement,), ()) if waiting else statement


def _span(variable: ir.Variable, tests: list[ir.Condition]) -> ir.Span:
    least: list[ir.Number] = []
    most: list[ir.Number] = []
    for test in (test for test in tests if isinstance(test, ir.Compare)):
        for sign, gap in _BOUNDS.get(test.relation, ()):
            form = difference(test.left, test.right).times(sign)
            weight = form.weights.get(variable, 0)
            others = {atom: w for atom, w in form.weights.items() if atom != variable}
            rest = form._replace(weights=others, constant=form.constant - gap)
            if weight and variable.name not in free_names(tuple(others)):
                if weight > 0:
                    least.append(binary(plus(rest.times(-1).term(), weight - 1), "//", weight))
                else:
                    most.append(binary(rest.term(), "//", -weight))
    if not least or not most:
        raise Opaque("a loop has no linear bound")
    return ir.Span(fold("max", least), plus(fold("min", most), 1), ONE)
