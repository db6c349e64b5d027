"""A loop that splits a position, and meets each split from both ends, stops half way."""

from collections import Counter
from collections.abc import Hashable

from grundy.engines.rules.shapes.nest import Nest, Plan
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE
from grundy.ir.folding import fold
from grundy.ir.nodes import Binary, Compare
from grundy.ir.terms import Linear, difference, linear, substitute


def mirror(nest: Nest) -> Plan | None:
    match nest.loops, nest.option:
        case [loop], ir.Parts(parts) if len(parts) > 1:
            both, lap = fold(Binary("+", loop.low, loop.high)), (*parts, *loop.tests)
        case _:
            return None
    image = (substitute(node, {loop.variable: Binary("-", both, loop.variable)}) for node in lap)
    if Counter(map(_meaning, image)) != Counter(map(_meaning, lap)):
        return None
    half = loop._replace(high=Binary(">>", both, ONE))
    return Plan((half.around(nest.inside().block),), 0.9, ("half of the mirrored splits",))


def _meaning(node: ir.Node) -> Hashable:
    """The same for two parts or tests that differ only in how their sums are written."""
    match node:
        case ir.Position(coordinates):
            return tuple(_frozen(linear(number)) for number in coordinates)
        case Compare("==" | "!=" as relation, left, right):
            gap = difference(left, right)
            return relation, frozenset([_frozen(gap), _frozen(gap.times(-1))])
    return fold(node)


def _frozen(form: Linear) -> Hashable:
    return frozenset(form.weights.items()), form.constant
