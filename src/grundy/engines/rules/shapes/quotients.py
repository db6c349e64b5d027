"""A loop that uses its variable m only in n // m has about 2√n different laps.

The number of equal parts may depend on m as well. Among laps with one quotient it is then linear
in m, so the first two laps show both parities, and the two ends show whether it is ever positive.
"""

from grundy.engines.rules.shapes.nest import Nest, Plan, guarded
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.cases import mentions, plus
from grundy.ir.nodes import Assign, Binary, Compare, Constant, Number, Variable
from grundy.ir.terms import linear, substitute


def quotients(nest: Nest) -> Plan | None:
    (loop, *inner), option = nest.loops, nest.option
    m = loop.variable
    used = (loop.tests, option, tuple((x.low, x.high, x.tests, x.setup) for x in inner))
    numbers = {
        node.left
        for node in ir.walk(used)
        if isinstance(node, Binary) and node.operator == "//" and node.right == m
    }
    if len(numbers) != 1 or mentions(n := numbers.pop(), m):
        return None
    quotient, last = Variable(f"<quotient {m.name}>"), Variable(f"<last {m.name}>")
    known: dict[ir.Node, ir.Node] = {Binary("//", n, m): quotient}
    counts = [node for node in ir.walk(option) if isinstance(node, ir.Copies)]
    varying = {c: c.position for c in counts if mentions(substitute(c.count, known), m)}
    if not all(_is_linear(c.count, n, m, quotient) for c in varying):
        return None
    if mentions(substitute(substitute(ir.And(used), varying), known), m):  # type: ignore[arg-type]
        return None
    plan = nest.inside()
    known[Binary("%", n, m)] = Binary("-", n, Binary("*", quotient, m))
    body = tuple(substitute(node, known) for node in guarded(loop.tests, plan.block))
    if varying:
        again = (
            ir.If(Compare("<", m, last), (Assign(m.name, lap), *body), ())
            for lap in (plus(m, 1), last)
        )
        body += tuple(again)
    # Up to the root no two quotients are equal, so a second division would be wasted.
    alone = ir.Or((Compare("<", m, ONE), Compare(">", quotient, m), Compare("<", n, ZERO)))
    same = ir.Choice(Compare("==", quotient, ZERO), loop.high, Binary("//", n, quotient))
    lap = (
        Assign(quotient.name, Binary("//", n, m)),
        Assign(last.name, ir.Choice(alone, m, Binary("min", same, loop.high))),
        *body,
        Assign(m.name, plus(last, 1)),
    )
    block = Assign(m.name, loop.low), ir.While(Compare("<=", m, loop.high), lap)
    return Plan(block, plan.degree + 0.5, ("one lap for each quotient", *plan.methods))


def _is_linear(count: Number, n: Number, m: Variable, quotient: Variable) -> bool:
    """Whether a count of parts is linear in m among the positive m that have one quotient."""
    rest = Binary("%", n, m)
    match count:
        case Binary("max", Constant(0), inner) | Binary("max", inner, Constant(0)):
            # For a positive m, it is clipped only where this could be negative.
            form = linear(inner)
            whole, part = form.weights.get(m, 0), form.weights.get(rest, 0)
            natural = min(whole, whole + part, form.constant + whole) >= 0
            return natural and form.weights.keys() <= {m, rest}
    atoms = linear(substitute(count, {Binary("//", n, m): quotient})).weights
    return all(atom in (m, rest) or not mentions(atom, m) for atom in atoms)
