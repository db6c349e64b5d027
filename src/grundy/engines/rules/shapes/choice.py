"""Choose the cheapest plan for a family of moves."""

from collections.abc import Callable

from grundy.engines.rules.shapes import equations
from grundy.engines.rules.shapes.boxes import box
from grundy.engines.rules.shapes.divisors import divisors
from grundy.engines.rules.shapes.intervals import interval
from grundy.engines.rules.shapes.mirror import mirror
from grundy.engines.rules.shapes.nest import Nest, Plan, Site, guarded, loops_of
from grundy.engines.rules.shapes.quotients import quotients
from grundy.engines.rules.shapes.rays import ray
from grundy.ir import nodes as ir
from grundy.ir.cases import Case, cut, mentions

# Each gives a plan for loops of its shape, from the outermost, or None. The first to match wins.
SHAPES: list[Callable[[Nest], Plan | None]] = [interval, ray, box, divisors, quotients, mirror]

_MOST_CASES = 48


def flickers(test: object) -> bool:
    """Whether a test is likely to change from one cell to the next."""
    return any(isinstance(n, ir.Binary) and n.operator in ("%", "&") for n in ir.walk(test))


def together(plans: list[Plan]) -> Plan:
    return Plan(
        tuple(node for plan in plans for node in plan.block),
        max((plan.degree for plan in plans), default=0),
        tuple(method for plan in plans for method in plan.methods),
    )


def plan_for(case: Case, site: Site) -> Plan | None:
    """The plan of least degree that was found, or None if the case can't be put as loops."""
    tried = 0

    def best(case: Case) -> Plan | None:
        nonlocal tried
        tried += 1
        if case.is_empty:
            return Plan(())
        if simpler := equations.solved(case):
            plan = best(simpler)
            return plan and plan._replace(methods=(equations.NAME, *plan.methods))
        whole = _as_loops(case, site)
        if whole is not None and not whole.degree:
            return whole
        if (narrow := equations.bracketed(case)) and (plan := _as_loops(narrow, site)):
            return Plan(plan.block, max(0.1, plan.degree - 0.9), (equations.NAME, *plan.methods))
        plans = []
        for piece in (pieces := cut(case)) or ():
            if tried > _MOST_CASES or (plan := best(piece)) is None:
                return whole
            if whole is not None and plan.degree >= whole.degree:
                return whole
            plans.append(plan)
        return whole if pieces is None else together(plans)

    return best(case)


def _as_loops(case: Case, site: Site) -> Plan | None:
    if (loops := loops_of(case, site.serials)) is None:
        return None
    outer = tuple(test for test in case.tests if not case.innermost(test))
    site = site._replace(steady=site.steady and not flickers(outer))
    plan = _planned(Nest(loops, case.option, site, _planned))
    return plan._replace(block=guarded(outer, plan.block))


def _planned(nest: Nest) -> Plan:
    if not nest.loops:
        option = nest.option
        return Plan((ir.Escape("it may fail") if option is None else ir.Yield(option, None),))
    loop = nest.loops[0]
    plan = None if loop.is_short else next(filter(None, (shape(nest) for shape in SHAPES)), None)
    if plan is None:
        plan = nest.inside()
        if mentions((loop.tests, plan.block), loop.variable):
            block: ir.Block = (loop.around(plan.block),)
            plan = Plan(block, plan.degree + (not loop.is_short), plan.methods)
        else:  # every lap is the same
            plan = plan._replace(
                block=guarded((ir.Compare("<=", loop.low, loop.high),), plan.block)
            )
    return plan._replace(block=(*loop.setup, *plan.block))
