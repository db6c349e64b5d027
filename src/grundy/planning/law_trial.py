"""Test a law against the rule, far beyond the table that it was fitted to.

A position's predicted value must be the mex of its options' predicted values.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from grundy.core.cells import Shape
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.options import Step, expand
from grundy.core.values import INSTANT_WIN, POSITIVE, Value
from grundy.planning.law_method import LawMethod

_OPTIONS_AT_THE_POSITION = 3000
_OPTIONS_AT_A_LANDMARK = 50_000
_MOST_LANDMARKS = 8
_OPTIONS_ON_THE_WAY = 300
_STOPS_ON_THE_WAY = 16
_VALUES_SOUGHT = 4


class _Trial(LawMethod):
    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        """Among values only whether there is such a heap matters, so any heap stands for it."""
        if self.knows_values and span[1000:]:
            return iter(span[: bool(self.count_with(value, span))])
        return super().heaps_with(value, span)


def law_survives(
    fitted: LawMethod, position: Any, shape: Shape, verdicts: dict[Any, bool] | None = None
) -> bool:
    """False if the law fails at the position, or on the way there from a table of this shape.

    Where a number in the rule lies beyond the table, the law must be seen to hold there.
    `verdicts` keeps those costly findings for the law's next position.
    """
    method = _Trial(fitted.game, fitted.budget, fitted.law, fitted.of, fitted.checked)
    method.patience = _OPTIONS_AT_THE_POSITION
    if _holds_at(method, position) is False:
        return False
    method.patience, verdicts = _OPTIONS_AT_A_LANDMARK, {} if verdicts is None else verdicts
    for stop in _landmarks(method.game, position, shape):
        with suppress(BadInput):
            if stop not in verdicts:
                verdicts[stop] = not method.game.exists(stop) or bool(_holds_at(method, stop))
            if not verdicts[stop]:
                return False
    method.patience = _OPTIONS_ON_THE_WAY
    undecided = 0
    for stop in _stops(position, shape):
        method.budget.check()
        try:
            holds = _holds_at(method, stop) if method.game.exists(stop) else True
        except BadInput:
            continue  # the rule was never asked about this position
        undecided += holds is None
        if holds is False or undecided > 2:
            return holds is None
    return True


def _landmarks(game: Game, position: Any, shape: Shape) -> Iterator[Any]:
    """Positions outside the table, and not beyond `position`, with a coordinate at a landmark."""
    coordinates = position if len(shape) > 1 else (position,)
    middle = [min(n, extent // 2) for n, extent in zip(coordinates, shape, strict=True)]
    numbers = sorted(set(game.landmarks()))
    for axis, (last, extent) in enumerate(zip(coordinates, shape, strict=True)):
        for number in [n for n in numbers if extent <= n + 2 and n <= last][:_MOST_LANDMARKS]:
            for near in range(max(extent, number), min(number + 2, last) + 1):
                for rest in [game.first] * len(shape), middle:
                    yield (*rest[:axis], near, *rest[axis + 1 :]) if len(shape) > 1 else near


def _stops(position: Any, shape: Shape) -> Iterator[Any]:
    """Positions at growing sizes between the table and `position`, and its neighbours."""
    coordinates = position if len(shape) > 1 else (position,)
    spare_bits = max(
        n.bit_length() - e.bit_length() for n, e in zip(coordinates, shape, strict=True)
    )
    jitter = random.Random(0)
    for stop in range(_STOPS_ON_THE_WAY + 4):
        shift = max(0, spare_bits * (_STOPS_ON_THE_WAY - stop) // _STOPS_ON_THE_WAY)
        scaled = [
            n if n < extent else max(0, (n >> shift) - jitter.randrange(min(extent, 64)))
            for n, extent in zip(coordinates, shape, strict=True)
        ]
        yield tuple(scaled) if len(shape) > 1 else scaled[0]


def _option_values(method: LawMethod, position: Any) -> set[Value] | None:
    """None where the options are too many to list."""
    most = method.patience or 0
    try:
        steps = list(islice(expand(method.game.options_within(position, most)), most + 1))
        return {method.sum_value(step.parts) for step in steps} if len(steps) <= most else None
    except Infeasible:
        return None


def _holds_at(method: LawMethod, position: Any) -> bool | None:
    """None where the options can be neither listed nor bounded."""

    def first_move(target: int) -> Step | None:
        return next(method.game.moves_to(position, target, method), None)

    try:
        value = method.value(position)
        if value is POSITIVE:
            # P-positions may be too scarce to meet by chance, so try the one that this relies on.
            move = first_move(0)
            return move is not None and all(_holds_at(method, p) is not False for p in move.parts)
        if value is INSTANT_WIN:
            return any(step.wins for step in method.game.moves_to(position, 0, method))
        if not isinstance(value, int):
            return first_move(0) is None
        if first_move(value) is not None:
            return False
        if value > _VALUES_SOUGHT and (reached := _option_values(method, position)) is not None:
            return value <= len(reached) and reached.issuperset(range(value))
        ends = [*range(min(value, _VALUES_SOUGHT)), *range(max(0, value - _VALUES_SOUGHT), value)]
        between = [value * part // _VALUES_SOUGHT for part in range(_VALUES_SOUGHT * bool(value))]
        smaller = range(value) if value <= 64 else {*ends, *between}
        return all(first_move(target) is not None for target in smaller)
    except Infeasible:
        return None
