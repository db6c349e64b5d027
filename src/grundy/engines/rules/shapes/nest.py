"""A case of a family as nested loops, which is what a shape is matched against."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE
from grundy.ir.cases import MOST_UNROLLED, Case, extreme, limit, mentions, plus
from grundy.ir.facts import Facts
from grundy.ir.folding import every, fold, negated
from grundy.ir.heap_moves import isolated
from grundy.ir.nodes import Assign, Binary, Compare, Condition, Number, Variable
from grundy.ir.terms import linear, substitute


class Plan(NamedTuple):
    """Code for some moves. It takes about n ** `degree` steps, where a literal loop takes n."""

    block: ir.Block
    degree: float = 0
    methods: tuple[str, ...] = ()


class Loop(NamedTuple):
    """After `setup`, `variable` runs from `low` to `high` inclusive, and must pass `tests`."""

    variable: Variable
    low: Number
    high: Number
    tests: tuple[Condition, ...]
    setup: ir.Block
    # What holds at every lap, before the tests.
    facts: Facts

    @property
    def is_short(self) -> bool:
        most = self.facts.bounds(Binary("-", self.high, self.low))[1]
        low, high = self.facts.bounds(self.variable)
        if low is not None and high is not None and high - low < MOST_UNROLLED:
            return True
        return most is not None and most < MOST_UNROLLED

    def around(self, body: ir.Block) -> ir.For:
        span = ir.Span(self.low, plus(self.high, 1), ONE)
        return ir.For(self.variable.name, span, guarded(self.tests, body))


class Site(NamedTuple):
    """Where in a rule some loops stand."""

    # They are in no other loop, so a cell reaches them at most once.
    once: bool
    # No test on the way to them is likely to change from each cell to the next.
    steady: bool
    # Numbers that nothing else in the rule has been given.
    serials: Iterator[int]


class Nest(NamedTuple):
    loops: tuple[Loop, ...]
    option: ir.Option | None
    site: Site
    # Gives the best plan for a nest.
    planned: Callable[[Nest], Plan]

    def inside(self) -> Plan:
        """The plan for the body of the outermost loop."""
        return self.planned(
            self._replace(loops=self.loops[1:], site=self.site._replace(once=False))
        )

    @property
    def target(self) -> ir.Position | None:
        """The option, if it is a plain move and the loops have no tests."""
        match self.option:
            case ir.Parts([ir.Position() as position]) if not any(x.tests for x in self.loops):
                return position
        return None


def guarded(tests: tuple[Condition, ...], body: ir.Block) -> ir.Block:
    return (ir.If(every(tests), body, ()),) if tests else body


def direction(position: ir.Position, variable: Variable) -> tuple[int, ...] | None:
    """How a position moves as a variable goes up by one, if that is always the same."""
    forms = [isolated(linear(number), variable) for number in position.coordinates]
    return None if None in forms else tuple(form[0] for form in forms if form)


def at(position: ir.Position, variable: Variable, value: Number) -> ir.Position:
    return fold(substitute(position, {variable: value}))


def loops_of(case: Case, serials: Iterator[int]) -> tuple[Loop, ...] | None:
    """The loops of a case, or None if one has no known end. Tests of no variable are left out."""
    loops = []
    facts = case.facts.given(test for test in case.tests if not case.innermost(test))
    for variable in case.bound:
        own = [test for test in case.tests if case.innermost(test) == variable]
        ends = {test: end for test in own if (end := limit(test, variable))}
        lows, highs = ([n for above, n in ends.values() if above == side] for side in (False, True))
        if not lows:
            return None
        low = fold(extreme(True, lows), facts)
        high = fold(extreme(False, highs), facts) if highs else None
        facts = facts.given(ends)
        trends = {t: facts.truth_trend(t, variable, 1) or 0 for t in own if t not in ends}
        setup: ir.Block = ()
        for test in sorted(filter(trends.get, trends), key=trends.__getitem__):
            found = Variable(f"<end {next(serials)}>")
            if trends[test] < 0:
                setup += _search(found, low, high, variable, test)
                high = plus(found, -1)
            elif high is not None:
                setup += _search(found, low, high, variable, negated(test))
                low = found
        if high is None:
            return None
        tests = tuple(test for test, trend in trends.items() if not trend)
        loops.append(Loop(variable, low, high, tests, setup, facts))
        facts = facts.given(own)
    return tuple(loops)


def _search(
    found: Variable, low: Number, high: Number | None, variable: Variable, test: Condition
) -> ir.Block:
    """Set `found` to the first number from `low` that is past `high`, or that fails a test.

    A test that has failed must go on failing. Steps double, so none lands far beyond the end.
    """
    assert not mentions((low, high), variable)
    step = Variable(f"{found.name} step")
    probe = Binary("+", found, plus(step, -1))
    passes = substitute(test, {variable: probe})
    passes = passes if high is None else ir.And((Compare("<=", probe, high), passes))
    advance = Assign(found.name, Binary("+", found, step))
    double = Assign(step.name, Binary("<<", step, ONE))
    halve = Assign(step.name, Binary(">>", step, ONE))
    return (
        Assign(found.name, low),
        Assign(step.name, ONE),
        ir.While(passes, (advance, double)),
        ir.While(Compare(">", step, ONE), (halve, ir.If(passes, (advance,), ()))),
    )
