"""A loop that splits a position in two, and meets each split from both ends, stops half way."""

from grundy.engines.rules.shapes.nest import Nest, Plan, at
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE
from grundy.ir.folding import fold
from grundy.ir.nodes import Binary
from grundy.ir.terms import difference


def mirror(nest: Nest) -> Plan | None:
    match nest.loops, nest.option:
        case [loop], ir.Parts([ir.Position() as left, ir.Position() as right]) if not loop.tests:
            both = fold(Binary("+", loop.low, loop.high))
        case _:
            return None
    image = at(left, loop.variable, Binary("-", both, loop.variable))
    gaps = map(difference, image.coordinates, right.coordinates)
    if any(gap.weights or gap.constant for gap in gaps):
        return None
    half = loop._replace(high=Binary(">>", both, ONE))
    return Plan((half.around(nest.inside().block),), 0.9, ("half of the mirrored splits",))
