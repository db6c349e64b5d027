"""Test a law against the rule, far beyond the table that it was fitted to.

A position's predicted value must be the mex of its options' predicted values.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from grundy.core.cells import Shape
from grundy.core.convention import Convention
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import State, Step, expand
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.values import INSTANT_WIN, POSITIVE, Value
from grundy.laws.valuation import LawValuation

_OPTIONS_AT_THE_POSITION = 3000
_OPTIONS_AT_A_LANDMARK = 50_000
_MOST_LANDMARKS = 8
_OPTIONS_ON_THE_WAY = 300
_STOPS_ON_THE_WAY = 16
_VALUES_SOUGHT = 4


class _Trial(LawValuation):
    ended = 0

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        """Among values only whether there is such a heap matters, so any heap stands for it."""
        if self.knows_values and span[1000:]:
            return iter(span[: bool(self.count_with(value, span))])
        return super().heaps_with(value, span)


class Finding(NamedTuple):
    # Why the law may not answer for the position, if it may not.
    objection: str | None
    # What could not be tested.
    untested: tuple[str, ...] = ()


class LawTrial:
    """Tests one law, which was fitted to a table of `shape`, and keeps what it learns."""

    def __init__(self, valuation: LawValuation, shape: Shape, convention: Convention) -> None:
        self.values = _Trial(valuation.game, valuation.budget, valuation.law, valuation.evidence)
        self.values.ended = convention.ended
        self.shape = shape
        self.verdicts: dict[State, bool] = {}

    def examine(self, position: State) -> Finding:
        if _survives(self.values, position, self.shape, self.verdicts):
            return Finding(None)
        return Finding("it can't be confirmed further out")


def _survives(method: _Trial, position: State, shape: Shape, verdicts: dict[State, bool]) -> bool:
    method.patience = _OPTIONS_AT_THE_POSITION
    if _holds_at(method, position) is False:
        return False
    method.patience = _OPTIONS_AT_A_LANDMARK
    for stop in _landmarks(method.game, position, shape):
        with suppress(BadInput):
            if stop not in verdicts:
                verdicts[stop] = not method.game.space.exists(stop) or bool(_holds_at(method, stop))
            if not verdicts[stop]:
                return False
    method.patience = _OPTIONS_ON_THE_WAY
    undecided = 0
    for stop in _stops(position, shape):
        method.budget.check()
        try:
            holds = _holds_at(method, stop) if method.game.space.exists(stop) else True
        except BadInput:
            continue  # the rule was never asked about this position
        undecided += holds is None
        if holds is False or undecided > 2:
            return holds is None
    return True


def _numbers_of(game: Ruleset) -> list[int]:
    from grundy.core.fingerprint import numbers_in
    from grundy.engines.takes.amounts import Amounts

    game = getattr(game, "game", game)
    if (amounts := game.offer(Amounts)) is not None:
        items = [item for span in amounts.spans for end in span for item in end.numbers]
        return [*amounts.constants, *(item for item in items if isinstance(item, int))]
    return list(numbers_in(getattr(game, "makings", ())))


def _landmarks(game: Ruleset, position: State, shape: Shape) -> Iterator[State]:
    """Positions outside the table, and not beyond `position`, with a coordinate at a landmark."""
    coordinates = position if len(shape) > 1 else (position,)
    middle = [min(n, extent // 2) for n, extent in zip(coordinates, shape, strict=True)]
    numbers = sorted(set(_numbers_of(game)))
    for axis, (last, extent) in enumerate(zip(coordinates, shape, strict=True)):
        for number in [n for n in numbers if extent <= n + 2 and n <= last][:_MOST_LANDMARKS]:
            for near in range(max(extent, number), min(number + 2, last) + 1):
                for rest in [game.space.first] * len(shape), middle:
                    yield (*rest[:axis], near, *rest[axis + 1 :]) if len(shape) > 1 else near


def _stops(position: State, shape: Shape) -> Iterator[State]:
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


def _option_values(method: LawValuation, position: State) -> set[Value] | None:
    """None where the options are too many to list."""
    most = method.patience or 0
    try:
        steps = list(islice(expand(patient_options(method.game, position, most)), most + 1))
        return {method.sum_value(step.parts) for step in steps} if len(steps) <= most else None
    except Infeasible:
        return None


def _holds_at(method: _Trial, position: State) -> bool | None:
    """None where the options can be neither listed nor bounded."""

    def first_move(target: int) -> Step | None:
        return next(method.moves_to(position, target), None)

    try:
        value = method.value(position)
        if method.ended and next(iter(patient_options(method.game, position, 100)), None) is None:
            return value is POSITIVE
        if value is POSITIVE:
            # P-positions may be too scarce to meet by chance, so try the one that this relies on.
            move = first_move(0)
            return move is not None and all(_holds_at(method, p) is not False for p in move.parts)
        if value is INSTANT_WIN:
            return any(step.wins for step in method.moves_to(position, 0))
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
