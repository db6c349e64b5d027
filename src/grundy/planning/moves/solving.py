"""Solve "in this family of moves, and the law gives this value", by the first method that can."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from grundy.core.errors import Infeasible
from grundy.core.options import State, Step
from grundy.core.valuation import Valuation
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import FALSE, TRUE
from grundy.ir.terms import conjuncts
from grundy.planning.moves.kinds import (
    UNNAMED,
    Equation,
    Kind,
    Method,
    Numbers,
    fixed,
    some,
    sorted_into_kinds,
)
from grundy.planning.moves.labels import form_of
from grundy.planning.moves.lines import Lines
from grundy.proofs.claim import Claim
from grundy.proofs.obligations import Cell

T = TypeVar("T")


class MoveSolver:
    """`labels` are some that the rule gave. With `proved`, it is known not to fail."""

    def __init__(
        self, claim: Claim, values: Valuation, labels: Iterable[Hashable], proved: bool
    ) -> None:
        self.claim, self.values, self.proved = claim, values, proved
        self.kinds, self.gaps = sorted_into_kinds(claim, with_labels=True)
        if not set(map(form_of, labels)) <= {kind.form for kind in self.kinds} - {None}:
            self.kinds, self.gaps = sorted_into_kinds(claim, with_labels=False)
            self.gaps.append((UNNAMED, TRUE))
        self.knows_labels = UNNAMED not in dict(self.gaps)

    @cached_property
    def automata(self) -> Method:
        from grundy.planning.moves.automata import ByAutomata

        return ByAutomata(self.claim, self.values.budget)

    @cached_property
    def smt(self) -> Method:
        from grundy.planning.moves.smt import BySmt

        return BySmt(self.claim, self.values.budget)

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        """Each move, perhaps more than once. Raises Infeasible last if there may be others."""
        place, shortfall = self.admitted(position, target), None
        for kind in self.kinds:
            try:
                for solution in self.solutions(kind, place, target):
                    self.values.budget.check()
                    step = kind.step(solution)
                    wins = kind.wins or self.values.leaves(step.parts, target)
                    if not (wins and kind.may_be_legal(place, solution)):
                        raise Infeasible("a solution did not stand up to the rule and the law")
                    yield step
            except Infeasible as error:
                shortfall = error
        if shortfall is not None:
            raise shortfall
        self.require_none(self.gaps, place)

    def count(self, position: State, target: int) -> int:
        place = self.admitted(position, target)
        self.require_none(self.gaps, place)
        return sum(self.count_of(kind, place, target) for kind in self.kinds)

    def admitted(self, position: State, target: int) -> Numbers:
        if target and self.claim.of == "outcomes":
            raise Infeasible("the law tells only who wins, and a move to a value is needed")
        place: Numbers = position if type(position) is tuple else (position,)
        hazards = () if self.proved else self.claim.moves.hazards
        doubts = [(f"in the rule {h.reason}", some(h.bound, conjuncts(h.guard))) for h in hazards]
        self.require_none(doubts, place)
        return place

    def solutions(self, kind: Kind, place: Numbers, target: int) -> Iterator[Numbers]:
        return _from_the_first(
            lambda: Lines(kind, self.values).solutions(place, target),
            lambda: self.automata.solutions(kind.equation, place, target),
            lambda: self.smt.solutions(kind.equation, place, target),
        )

    def count_of(self, kind: Kind, place: Numbers, target: int) -> int:
        counts = _from_the_first(
            lambda: [Lines(kind, self.values).count(place, target)],
            lambda: [self.automata.count(kind.equation, place, target)],
            lambda: [self.smt.count(kind.equation, place, target)],
        )
        return next(counts)

    def require_none(self, doubts: Iterable[tuple[str, ir.Condition]], place: Numbers) -> None:
        """Raise Infeasible with the reason of a doubt that can't be ruled out at a position."""
        for reason, condition in doubts:
            if self.may_hold(condition, place):
                raise Infeasible(reason)

    def may_hold(self, condition: ir.Condition, place: Numbers) -> bool:
        moves, equation = self.claim.moves, Equation((), condition)
        if not any(isinstance(node, Cell) for node in ir.walk(condition)):
            values = dict(zip(moves.coordinates, place, strict=True))
            if (truth := fixed(condition, values, moves.arrays)) in (TRUE, FALSE):
                return truth == TRUE
        counts = _from_the_first(
            lambda: [self.smt.count(equation, place, 0)],
            lambda: [self.automata.count(equation, place, 0)],
            lambda: [1],
        )
        return next(counts) > 0


def _from_the_first(*methods: Callable[[], Iterable[T]]) -> Iterator[T]:
    """What each method gives, until one has finished."""
    reasons = []
    for method in methods:
        try:
            yield from method()
        except Infeasible as error:
            reasons.append(str(error))
        else:
            return
    raise Infeasible("; ".join(reasons[1:]))
