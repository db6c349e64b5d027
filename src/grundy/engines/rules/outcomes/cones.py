"""Read a rule as cones: fixed amounts that may be taken from the coordinates, wherever they fit."""

from __future__ import annotations

from typing import NamedTuple

from grundy.engines.rules.shapes.equations import solved
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import TRUE, ZERO
from grundy.ir.cases import Case, cut, limit, mentions
from grundy.ir.facts import Facts, surpluses
from grundy.ir.folding import fold
from grundy.ir.logic import Moves
from grundy.ir.nodes import Binary, Compare, Condition, Constant, Variable
from grundy.ir.terms import Linear, conjuncts, difference, linear, substitute

Vector = tuple[int, ...]
_MOST_CASES = 400


class Cone(NamedTuple):
    """A move takes `least`, and each of `steps` any number of times. No amount is negative.

    With no steps it is one move, with one a ray, and with one for each of some axes a box.
    """

    least: Vector
    steps: frozenset[Vector]


def cones_of(moves: Moves) -> set[Cone] | None:
    """All of a rule's moves, or None if some are of another kind or the rule may fail."""
    position = tuple(map(Variable, moves.coordinates))
    facts = Facts().given(Compare(">=", x, ZERO) for x in position)
    waiting = [
        Case(tuple(map(Variable, family.bound)), conjuncts(family.guard), family.option, facts)
        for family in moves.families
    ]
    cones: set[Cone] = set()
    for _ in range(0 if moves.hazards else _MOST_CASES):
        if not waiting:
            return cones
        if (case := waiting.pop()).is_empty:
            continue
        if simpler := solved(case):
            waiting.append(simpler)
        elif cone := _as_cone(case, position):
            cones.add(cone)
        elif (pieces := cut(case)) is not None:
            waiting += pieces
        else:
            break
    return None


def _target(case: Case) -> tuple[ir.Number, ...]:
    match case.option:
        case ir.Parts([ir.Position(coordinates)]):
            return coordinates
    return ()


def _as_cone(case: Case, position: tuple[Variable, ...]) -> Cone | None:
    if not _target(case):
        return None
    case = _by_amounts(case, position)
    amounts = list(map(difference, position, _target(case)))
    tests = tuple(map(_without_quotient, case.tests))
    known = case.facts.given(tests)
    lows = {v: low for v in case.bound if (low := _least(v, tests, known)) is not None}
    if len(lows) < len(case.bound) or any(not lows.keys() >= a.weights.keys() for a in amounts):
        return None
    # The tests must say just that each variable is at least its low, and that the amounts fit.
    if not all(known.at_least(left, 0) for left in _target(case)):
        return None
    before = {x: linear(x).plus(amount).term() for x, amount in zip(position, amounts, strict=True)}
    fitting = case.facts.given(Compare(">=", v, Constant(low)) for v, low in lows.items())
    if fold(substitute(ir.And(tests), before), fitting) != TRUE:
        return None
    least = tuple(a.constant + sum(a.weights.get(v, 0) * lows[v] for v in lows) for a in amounts)
    steps = frozenset(filter(any, (tuple(a.weights.get(v, 0) for a in amounts) for v in lows)))
    natural = any(least) and min(map(min, (least, *steps))) >= 0
    return Cone(least, steps) if natural else None


def _least(variable: Variable, tests: tuple[Condition, ...], known: Facts) -> int | None:
    ends = filter(None, (limit(test, variable) for test in tests))
    lows = [end.value for above, end in ends if not above and isinstance(end, Constant)]
    stated = known.bounds(variable)[0]
    return max(lows if stated is None else [stated, *lows], default=None)


def _by_amounts(case: Case, position: tuple[Variable, ...]) -> Case:
    """Let a variable that says what is left say what is taken."""
    for axis, x in enumerate(position):
        amount = difference(x, _target(case)[axis])
        variable = case.innermost(amount.term())
        if variable and mentions(amount.term(), *position):
            sign = amount.weights.get(variable, 0)
            rest = amount.plus(Linear({variable: sign}, 0), -1)
            if abs(sign) == 1 and not mentions(rest.term(), variable):
                case = case.having(variable, linear(variable).plus(rest, -1).times(sign).term())
    for variable in case.bound:
        if any(a.weights.get(variable, 0) < 0 for a in map(difference, position, _target(case))):
            case = case.having(variable, ir.Unary("-", variable))
    return case


def _without_quotient(test: Condition) -> Condition:
    """k <= n // 2 as 2 * k <= n."""
    if isinstance(test, ir.And | ir.Or):
        return type(test)(tuple(map(_without_quotient, test.operands)))
    if isinstance(test, Compare) and len(forms := surpluses(test)) == 1:
        for atom, weight in forms[0].weights.items():
            match atom:
                case Binary("//", number, Constant(divisor)) if weight == 1 and divisor > 0:
                    rest = forms[0].plus(Linear({atom: 1}, 0), -1)
                    return Compare(">=", linear(number).plus(rest, divisor).term(), ZERO)
    return test
