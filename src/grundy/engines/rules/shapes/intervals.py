"""A loop over an interval of heaps is a `range`, whose mex is kept in a tree as it slides."""

from grundy.engines.rules.shapes.nest import Nest, Plan, at, direction
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE
from grundy.ir.cases import plus


def interval(nest: Nest) -> Plan | None:
    (loop, *inner), target = nest.loops, nest.target
    # All ranges share one tree, so one that comes and goes would be counted afresh each time.
    if inner or target is None or not nest.site.steady:
        return None
    if (step := direction(target, loop.variable)) not in ((1,), (-1,)):
        return None
    ends = (loop.low, loop.high) if step == (1,) else (loop.high, loop.low)
    first, last = (at(target, loop.variable, end).coordinates[0] for end in ends)
    heaps = ir.AnyHeap(ir.Span(first, plus(last, 1), ONE))
    return Plan((ir.Yield(heaps, None),), 0, ("a sliding mex for an interval",))
