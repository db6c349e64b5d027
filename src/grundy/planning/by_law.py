"""Strategies that fit a law to the table."""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, cast

from grundy.core.allowance import Allowance
from grundy.core.cells import Shape
from grundy.core.convention import MISERE
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import brief
from grundy.core.valuation import Valuation
from grundy.core.values import Quantity, outcome_of
from grundy.planning import by_table, costs
from grundy.planning.kept import LAW_IN_USE, kept, service
from grundy.planning.queries import (
    FITTED_LAW,
    NOT_FOR_THIS,
    NOT_YET,
    SEARCH,
    TABLE,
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
    from grundy.planning.growth import GrowingTable
    from grundy.planning.law_trial import LawTrial
    from grundy.planning.proving import LawProofs
    from grundy.proofs.claim import Proved, Refuted

FITTED = Evidence("fitted law", "fitted to a quarter of the table or less, tested on all")
_MOST_TRIED = 3
_FAR = (1 << 63) - 1


def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """A law that is proved wherever play can go from the position, or else a conjecture."""
    if turn.optional or (goal := space.goal(query.position)) is None:
        return NOT_FOR_THIS
    if by_table.may_yet_answer(space, query, turn):
        return NOT_YET
    growing, last = space.table(query.of), TABLE not in turn.others
    reason = "no law that applies was found in it"
    quantities: list[Quantity] = ["values", "outcomes"] if query.alone else ["values"]
    for of in sorted(quantities, key=query.of.__ne__):
        laws = growing.laws(of, 0, turn.whole, last)[:_MOST_TRIED]
        found = _best_at(space, query, turn, laws)
        if isinstance(found, Valued):
            space.law_in_use = cast("LawValuation", found.valuation).law, growing.table.shape
            kept(space, LAW_IN_USE, list[Shape])[:] = [goal]
            return found
        reason = found or reason
    return GaveUp(reason, last, "upto")


def again(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """Once a law has answered, another huge position need not wait for the searches to fail."""
    goal, growing = space.goal(query.position), space.tables.get(query.of)
    if space.law_in_use is None or goal is None or growing is None or turn.optional:
        return NOT_FOR_THIS
    law, shape = space.law_in_use
    # A table that has grown since may contradict it, or show a better law.
    if shape != growing.table.shape or (law.of == "outcomes" and not query.alone):
        return NOT_FOR_THIS
    # In a long run, no position waits for a table or a search that might prove its answer.
    replanned, repeated = (service(space, name).answers for name in (FITTED_LAW, LAW_IN_USE))
    if (answers := costs.REPLANNING * replanned + repeated) < costs.MANY_ANSWERS:
        # The longer the run has been, the less it waits.
        if growing.can_reach(goal, turn.whole.left / (1 + repeated * answers)):
            return NOT_FOR_THIS
        if math.prod(goal) < costs.HUGE_POSITION and not _is_near_a_failed_search(space, goal):
            return NOT_FOR_THIS
    found = _best_at(space, query, turn, [law])
    return found if isinstance(found, Valued) else NOT_FOR_THIS


def _is_near_a_failed_search(space: Workspace, goal: Shape) -> bool:
    """Whether a position is almost as large as one that needed the law, and no search has ended."""
    return not service(space, SEARCH).answers and any(
        all(n >= far - far // costs.NEARLY for n, far in zip(goal, failed, strict=True))
        for failed in kept(space, LAW_IN_USE, list[Shape])
    )


def _best_at(space: Workspace, query: PositionQuery, turn: Turn, laws: list[Law]) -> Valued | str:
    """The first law that is proved at a position, or else that stands there, or an objection."""
    from grundy.proofs.claim import Proved, Refuted

    growing, conjecture, reason = space.table(query.of), None, ""
    for law in laws:
        valuation, trial = _trial(space, law, growing.table.shape, 0)
        if not valuation.covers(query.position):
            continue
        proofs = _proofs(space, law, 0)
        verdict = proofs.from_position(query.position, _allowance(space, turn))
        if isinstance(verdict, Proved):
            return _proved(space, valuation, verdict, proofs.is_general)
        if isinstance(verdict, Refuted):
            objection: str | None = _refutation(growing, verdict)
        elif space.request.proved:
            objection = f"it is not proved: {verdict}"
        elif conjecture is not None:
            continue
        else:
            objection, untested = trial.examine(query.position)
            if objection is None:
                conjecture = Valued(valuation, valuation.evidence._replace(untested=untested))
        reason = f"a law of its {law.of} fits the table, but {objection}"
    return conjecture or reason


def of_table(space: Workspace, query: LawQuery, turn: Turn) -> Laws | GaveUp:
    """A conjecture ends the search early only where no theorem could still give a period."""
    if space.request.proved:
        return NOT_FOR_THIS
    from grundy.proofs.claim import Proved, Refuted

    growing, last = space.table(query.table_of), TABLE not in turn.others
    if growing.theorem and not last:
        return NOT_YET
    shape, reason = growing.table.shape, "no law fits the table"
    quantities: list[Quantity] = [query.of, "outcomes"] if last else [query.of]
    for of in dict.fromkeys(quantities):
        standing: list[Laws] = []
        for law in growing.laws(of, query.losing, turn.whole, last)[:_MOST_TRIED]:
            verdict = _proofs(space, law, query.losing).everywhere(_allowance(space, turn))
            found = Laws([law], FITTED, law.checked_shape or shape)
            if isinstance(verdict, Proved) and verdict.below is None:
                return found._replace(
                    evidence=Evidence("machine proof", verdict.method), proof=verdict
                )
            if isinstance(verdict, Refuted):
                objection: str | None = _refutation(growing, verdict)
            else:
                objection, untested = _far_out(space, law, shape, query)
                if objection is None:
                    standing.append(
                        found._replace(evidence=FITTED._replace(untested=untested), proof=verdict)
                    )
                    continue
            reason = f"a law of its {of} fits the table, but {objection}"
        if standing:
            return standing[0]._replace(laws=[found.laws[0] for found in standing])
    return GaveUp(reason, last, "upto")


def _allowance(space: Workspace, turn: Turn) -> Allowance:
    """A table may have used up the question's budget, and a short proof is still worth trying."""
    policy = space.budget.policy
    work = max(policy.proof_work, turn.whole.left if space.request.proved else 0)
    pool = turn.whole if space.request.upto is None else turn.unbounded
    if pool.left < 4 * policy.first_work:
        pool, work = turn.unbounded, 4 * policy.first_work
    return pool.part(work, costs.question_seconds(work))


def _proofs(space: Workspace, law: Law, losing: int) -> LawProofs:
    from grundy.planning.proving import LawProofs

    if law not in space.proofs:
        space.proofs[law] = LawProofs(space.game, law, losing or space.convention.ended)
    return space.proofs[law]


def _proved(space: Workspace, fitted: LawValuation, proof: Proved, general: bool) -> Valued:
    from grundy.planning.moves.valuation import LawWithMoves

    source = f"{fitted.law.kind} law of the {fitted.law.of}, {proof.method}"
    evidence = Evidence("machine proof", source)
    # It is kept for the sake of what it learns in solving for moves.
    valuation = kept(
        space,
        (fitted.law, proof),
        lambda: LawWithMoves(space.game, space.budget, fitted.law, evidence, proof.argument),
    )
    if general and valuation.knows_values:
        space.total = valuation
    return Valued(valuation, evidence)


def _refutation(growing: GrowingTable, verdict: Refuted) -> str:
    growing.refuted_at(verdict.position)
    place = ",".join(map(brief, verdict.position))
    return f"it fails at {place}, where {verdict.reason}"


def _trial(space: Workspace, law: Law, shape: Shape, losing: int) -> tuple[LawValuation, LawTrial]:
    from grundy.planning.law_trial import LawTrial
    from grundy.planning.moves.valuation import LawWithMoves
    from grundy.planning.sums import Sums

    if law not in space.trials:
        shape = law.checked_shape or shape
        source = f"{law.kind} law of the {law.of}, checked to {show_shape(shape)}"
        game, convention = (Sums(space.game), MISERE) if losing else (space.game, space.convention)
        valuation = LawWithMoves(game, space.budget, law, Evidence("fitted law", source))
        space.trials[law] = valuation, LawTrial(valuation, shape, convention)
    return space.trials[law]


def _far_out(
    space: Workspace, law: Law, shape: Shape, query: LawQuery
) -> tuple[str | None, tuple[str, ...]]:
    """Test a law on the way to 2^63: against the game's theorem, and against its rule."""
    valuation, trial = _trial(space, law, shape, query.losing)
    for theorem in space.direct if not query.losing else ():
        if theorem.evidence.basis == "theorem" and _contradicts(theorem, valuation, len(shape)):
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


def _contradicts(theorem: Valuation, fitted: Valuation, count: int) -> bool:
    """Compare them at positions of every size, and at the P-positions that those can move to."""
    from random import Random

    chance, exact = Random(0), theorem.knows_values and fitted.knows_values
    for bits in range(4, 64):
        place = tuple(chance.getrandbits(bits) for _ in range(count))
        start = place if count > 1 else place[0]
        with suppress(Infeasible):
            if theorem.game.space.exists(start) and theorem.covers(start):
                steps = islice(theorem.moves_to(start, 0), 0 if theorem.knows_values else 1)
                others = (part for step in steps for part in step.parts)
                for position in chain([start], others):
                    true, guess = theorem.value(position), fitted.value(position)
                    if true != guess if exact else outcome_of(true) != outcome_of(guess):
                        return True
    return False
