"""Strategies that fit a law to the table."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from grundy.core.cells import Shape
from grundy.core.convention import MISERE
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import Evidence
from grundy.core.options import State
from grundy.core.values import Quantity, outcome_of
from grundy.planning import by_table
from grundy.planning.queries import (
    NOT_FOR_THIS,
    NOT_YET,
    GaveUp,
    LawQuery,
    Laws,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.sizes import show_shape
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.laws.law import Law
    from grundy.laws.valuation import LawValuation
    from grundy.planning.law_trial import LawTrial

NAME = "a fitted law"
FITTED = Evidence("fitted law", "fitted to a quarter of the table or less, tested on all")
_FAR = (1 << 63) - 1


def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    if space.request.proved or turn.optional or space.goal(query.position) is None:
        return NOT_FOR_THIS
    if by_table.may_yet_answer(space, query, turn):
        return NOT_YET
    growing, last = space.table(query.of), by_table.NAME not in turn.others
    reason = "no law that applies was found in it"
    quantities: list[Quantity] = ["values", "outcomes"] if query.alone else ["values"]
    for of in sorted(quantities, key=query.of.__ne__):
        for law in growing.laws(of, 0, turn.whole, last):
            valuation, trial = _trial(space, law, growing.table.shape, 0)
            if not valuation.covers(query.position):
                continue
            objection, untested = trial.examine(query.position)
            if objection is None:
                return Valued(valuation, valuation.evidence._replace(untested=untested))
            reason = f"a law of its {of} fits the table, but {objection}"
    return GaveUp(reason, last, "--upto")


def of_table(space: Workspace, query: LawQuery, turn: Turn) -> Laws | GaveUp:
    """A conjecture ends the search early only where no proof could follow."""
    if space.request.proved:
        return NOT_FOR_THIS
    growing, last = space.table(query.table_of), by_table.NAME not in turn.others
    if growing.theorem and not last:
        return NOT_YET
    shape, reason = growing.table.shape, "no law fits the table"
    quantities: list[Quantity] = [query.of, "outcomes"] if last else [query.of]
    for of in dict.fromkeys(quantities):
        laws, gaps = [], []
        for law in growing.laws(of, query.losing, turn.whole, last):
            objection, untested = _far_out(space, law, shape, query)
            if objection is None:
                laws.append(law)
                gaps.append(untested)
            else:
                reason = f"a law of its {of} fits the table, but {objection}"
        if laws:
            return Laws(laws, FITTED._replace(untested=gaps[0]), laws[0].checked_shape or shape)
    return GaveUp(reason, last, "--upto")


def _trial(space: Workspace, law: Law, shape: Shape, losing: int) -> tuple[LawValuation, LawTrial]:
    from grundy.laws.valuation import LawValuation
    from grundy.planning.law_trial import LawTrial
    from grundy.planning.sums import Sums

    if law not in space.trials:
        shape = law.checked_shape or shape
        source = f"{law.kind} law of the {law.of}, checked to {show_shape(shape)}"
        game, convention = (Sums(space.game), MISERE) if losing else (space.game, space.convention)
        valuation = LawValuation(game, space.budget, law, Evidence("fitted law", source))
        space.trials[law] = valuation, LawTrial(valuation, shape, convention)
    return space.trials[law]


def _far_out(
    space: Workspace, law: Law, shape: Shape, query: LawQuery
) -> tuple[str | None, tuple[str, ...]]:
    """Test a law on the way to 2^63: against the game's theorem, and against its rule."""
    valuation, trial = _trial(space, law, shape, query.losing)
    for theorem in space.direct if not query.losing else ():
        for position in _spread(shape) if theorem.evidence.basis == "theorem" else ():
            with suppress(Infeasible):
                if space.game.space.exists(position) and theorem.covers(position):
                    true, fitted = theorem.value(position), valuation.value(position)
                    exact = theorem.knows_values and valuation.knows_values
                    if true != fitted if exact else outcome_of(true) != outcome_of(fitted):
                        return f"{theorem.evidence.source} contradicts it further out", ()
    count = len(shape)
    far = [_FAR - _FAR // 3 * (count - 1 - axis) // count for axis in range(count)]
    # A small state stays small.
    place = [n if 4 * e > max(shape) else e // 8 for n, e in zip(far, shape, strict=True)]
    position = tuple(place) if count > 1 else place[0]
    with suppress(BadInput, Infeasible):  # a rule need not work that far out
        if query.tested and space.game.space.exists(position):
            return trial.examine(position)
    return None, ()


def _spread(shape: Shape) -> Iterator[State]:
    chance = random.Random(0)
    for bits in range(4, 64):
        place = tuple(chance.getrandbits(bits) for _ in shape)
        yield place if len(shape) > 1 else place[0]
