"""A law as a way to values, and to moves however many options there are."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING

from grundy.core import moves
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import Option, State, Step, distinct, unlabel, unordered
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.valuation import LITERALLY, MoveFinder, Valuation
from grundy.laws.valuation import LawValuation
from grundy.planning.sums import Sums

if TYPE_CHECKING:
    from grundy.planning.moves.solving import MoveSolver

# How many options are listed at a position, once some other has had too many.
_FEW = 64
_SAMPLED_HEAPS, _SAMPLED_POSITIONS = (9, 6, 3, 1), 64


class LawWithMoves(LawValuation):
    @cached_property
    def finder(self) -> MoveFinder:
        """It takes any valuation that agrees with this one, and gives moves of that one's game."""
        return _LawFinder(self)

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        steps = self.shortcuts.moves_to(position, target, self)
        return self.finder.moves_to(position, target, self) if steps is None else iter(steps)

    def count_moves_to(self, position: State, target: int) -> int | None:
        count = self.shortcuts.count(position, target, self)
        return self.finder.count(position, target, self) if count is None else count


class _LawFinder(MoveFinder):
    """Lists a few options, or else solves for the moves, or else lists as many as it can."""

    def __init__(self, owner: LawValuation) -> None:
        self.owner, self.misere = owner, isinstance(owner.game, Sums)
        self.game = owner.game.game if isinstance(owner.game, Sums) else owner.game
        # A game's own way to find moves rests on values that add.
        self.own = None if self.misere else self.game.offer(MoveFinder)
        self.most = owner.budget.policy.engines.listed_law_options

    def moves_to(self, position: State, target: int, values: Valuation) -> Iterator[Step]:
        return distinct(self.steps(position, target, values))

    def steps(self, position: State, target: int, values: Valuation) -> Iterator[Step]:
        with suppress(Infeasible):
            if self.own is None:
                yield from moves.moves_to(self.few_options(values.game, position), target, values)
            else:
                yield from self.own.moves_to(position, target, values)
            return
        # A listing has the rule's own labels, so it goes first where a solution would lack them.
        later, listed = None, set[Hashable]()
        try:
            if (solver := self.solver()).knows_labels:
                yield from solver.moves_to(position, target)
                return
            later = solver
        except Infeasible as error:
            obstacle = str(error)
        try:
            for step in LITERALLY.moves_to(position, target, values):
                listed.add(unordered(step.parts))
                yield step
            return
        except Infeasible as error:
            shortfall = str(error)
        if later is not None:
            try:
                steps = later.moves_to(position, target)
                yield from (s for s in steps if s.label or unordered(s.parts) not in listed)
                return
            except Infeasible as error:
                obstacle = str(error)
        raise Infeasible(f"{shortfall}, and the law can't be solved for moves: {obstacle}")

    def count(self, position: State, target: int, values: Valuation) -> int:
        with suppress(Infeasible):
            if self.own is not None:
                return self.own.count(position, target, values)
            return moves.count_moves_to(self.few_options(values.game, position), target, values)
        with suppress(Infeasible):
            return self.solver().count(position, target)
        return LITERALLY.count(position, target, values)

    def few_options(self, game: Ruleset, position: State) -> list[Option]:
        options = list(islice(patient_options(game, position, self.most), self.most + 1))
        if len(options) > self.most:
            raise Infeasible("there are many options")
        return options

    def solver(self) -> MoveSolver:
        if isinstance(self.solver_or_obstacle, str):
            raise Infeasible(self.solver_or_obstacle)
        self.most = min(self.most, _FEW)
        return self.solver_or_obstacle

    @cached_property
    def solver_or_obstacle(self) -> MoveSolver | str:
        from grundy.ir.nodes import Input, walk
        from grundy.planning.moves.solving import MoveSolver
        from grundy.planning.proving import rules_of
        from grundy.proofs.claim import Claim, Unproved

        law, proved = self.owner.law, self.owner.evidence.basis == "machine proof"
        if isinstance(rules := rules_of(self.game), Unproved):
            return str(rules)
        claim = Claim(*rules, law.statement, law.of, int(self.misere))
        if any(isinstance(node, Input) for node in walk(law.statement)):
            return "it has parameters"
        return MoveSolver(claim, self.owner, self.some_labels(len(claim.moves.coordinates)), proved)

    def some_labels(self, coordinates: int) -> Iterator[Hashable]:
        for place in islice(product(_SAMPLED_HEAPS, repeat=coordinates), _SAMPLED_POSITIONS):
            position = place if place[1:] else place[0]
            with suppress(Infeasible, BadInput):
                if self.game.space.exists(position):
                    options = islice(patient_options(self.game, position, _FEW), _FEW)
                    yield from (x for o in options if (x := unlabel(o)[0]) is not None)
