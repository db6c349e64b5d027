"""Choose where a count comes from: a small table, then what is exact, and last a conjecture."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from math import prod
from typing import TypeVar

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, cell_for
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import Evidence, certainty_of
from grundy.core.game import Game
from grundy.core.notes import note
from grundy.core.options import State
from grundy.core.policy import SECOND
from grundy.core.values import Quantity
from grundy.engines.counting.offers import Columns
from grundy.engines.offers import PeriodTheorem, Program
from grundy.ir.arithmetic import TRUE
from grundy.ir.law_terms import default_names
from grundy.ir.nodes import Condition
from grundy.laws.law import Law
from grundy.laws.valuation import LawValuation
from grundy.planning import costs
from grundy.planning.by_outcomes import sweep_for
from grundy.planning.planner import Planner
from grundy.planning.queries import LawQuery, Laws, PositionQuery, Request, Turn, Valued
from grundy.planning.sizes import Box, places_in, show_box
from grundy.proofs.claim import Proved
from grundy.questions.counting.listing import Evaluated, Scattered, Table
from grundy.questions.counting.periods import Periods, Searched
from grundy.questions.counting.selection import Source, Tally, volume
from grundy.questions.table import tabulate

T = TypeVar("T")
# A source is made only if it is needed.
Candidate = tuple[Callable[[], Source], Evidence]

TABLE = Evidence("computation", "a table")
_FEW = 4096
_HOPELESS, _HOPELESS_WORK = 1 << 32, 1000 * SECOND


class Sources:
    """`evidence` gathers what the answers so far rest on."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.game, self.budget = game, budget
        self.evidence: list[Evidence] = []

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.game, Request(self.budget))

    @property
    def columns(self) -> Columns | None:
        """The game's own way to count rows of heaps."""
        return self.game.offer(Columns)

    def no_components(self, counted: bool) -> Tally:
        """The tally of the empty sum, if it is among those counted."""
        return Tally(int(counted), 0)

    def answer(self, box: Box, of: Quantity, ask: Callable[[Source], T]) -> T:
        """What the first source that can answer says. `of` is what the question needs."""
        reasons: list[str] = []
        for make, evidence in self._candidates(box, of, reasons):
            try:
                found = ask(make())
            except Infeasible as error:
                reasons.append(str(error))
            else:
                note(f"{self.game.name:.60}: counted from {evidence.source}")
                self.evidence.append(evidence)
                return found
        tried = "; ".join(filter(None, dict.fromkeys(reasons)))
        raise Infeasible(
            f"this count of {self.game.name} over {show_box(box)} is out of reach: {tried}"
        )

    def scattered(self, heaps: Sequence[int], of: Quantity) -> Scattered:
        """The cells of some ascending heaps."""
        total = self.planner.workspace.total
        if total is None and len(heaps) > max(_FEW // 4, heaps[-1] // 1000):
            table = tabulate(self.game, heaps[-1], of, False, None, self.budget)
            return Scattered(list(heaps), table.cells[list(heaps)].tolist(), of, self.budget)
        return Scattered(list(heaps), self._cells(heaps, of), of, self.budget)

    def _cells(self, positions: Sequence[State], of: Quantity) -> list[int]:
        cells, evidence = [], set()
        for position in reversed(positions):
            if not self.game.space.exists(position):
                cells.append(NO_POSITION)
                continue
            self.budget.report("counting", len(cells), len(positions))
            found = self.planner.value(PositionQuery(position, of, alone=of == "outcomes"))
            if found.partial:
                shown = self.game.presentation.show(position)
                raise Infeasible(f"a sum needs the value at {shown:.60}, which is out of reach")
            cell = cell_for(found.valuation.value(position))
            cells.append(min(cell, 1) if of == "outcomes" else cell)
            evidence.add(found.evidence)
        self.evidence += evidence
        return cells[::-1]

    def _candidates(self, box: Box, of: Quantity, reasons: list[str]) -> Iterator[Candidate]:
        game, budget, size = self.game, self.budget, volume(box)
        small = budget.policy.engines.tabulated_count_heaps
        untried: list[Candidate] = [(lambda: self._table(box, of), TABLE)]
        last_resort: list[Candidate] = []
        if game.coordinates != len(box) or (size <= small and self._is_quick(box, of)):
            yield untried.pop()
            if game.coordinates != len(box):
                return
        yield from self._from_the_rule(box)
        if of == "outcomes" and (sweep := sweep_for(self.planner.workspace, _corner(box))):
            from grundy.questions.counting.swept import Swept

            swept = partial(Swept, sweep, budget), Evidence("computation", sweep.method)
            if (work := sweep.work(_corner(box))) <= budget.policy.table_work:
                yield swept
            elif work <= _HOPELESS_WORK:
                last_resort.append(swept)
        if size <= min(_FEW, small):
            yield lambda: self._one_by_one(box, of), TABLE
        for found in self._laws(of):
            evidence = _evidence(found, box)
            if certainty_of([evidence]) != "proved" and untried and size <= 64 * small:
                tables = self.planner.workspace.tables.values()
                if any(each.can_reach(_corner(box), budget.policy.table_work) for each in tables):
                    yield untried.pop()
            yield from ((make, evidence) for make in self._from_a_law(found.laws[0], box))
        reasons += [] if reasons else [f"no law of its {of} was found"]
        yield from last_resort
        if size <= _HOPELESS:
            yield from untried
        else:
            reasons.append("its table would be too large")

    def _table(self, box: Box, of: Quantity) -> Source:
        return Table(tabulate(self.game, box, of, False, None, self.budget).cells, of, self.budget)

    def _one_by_one(self, box: Box, of: Quantity) -> Source:
        cells = self._cells(list(places_in(box, self.game)), of)
        return Table(np.array(cells, object), of, self.budget)

    def _is_quick(self, box: Box, of: Quantity) -> bool:
        """Whether the table of a small box comes sooner than a law would."""
        space, policy, goal = self.planner.workspace, self.budget.policy, _corner(box)
        if prod(goal) > 16 * max(volume(box), policy.engines.tabulated_count_heaps):
            return bool(space.direct)
        if prod(goal) <= 4 * _FEW or self.game.offer(Program) is None:
            return True
        growing, allowance = space.table(of), Allowance(self.budget, policy.first_work)
        try:
            growing.grow(goal, allowance, costs.OPTIONAL_CELL, costs.FIRST_ROUND_CELLS)
        except (BadInput, Infeasible):
            return True  # the fault may lie below the box, and if not its own table will tell
        return growing.can_reach(goal, policy.optional_work)

    def _from_the_rule(self, box: Box) -> Iterator[Candidate]:
        """Exact runs, or periods between exceptions, where the rule's families allow them."""
        if len(box) > 1 or self.game.offer(Program) is None:
            return
        from grundy.engines.heaps.valuation import Piecewise
        from grundy.planning import by_heap

        allowance = Allowance(self.budget, self.budget.policy.optional_work)
        query, turn = (
            PositionQuery(box[0][-1], "values", False),
            Turn(allowance, allowance, allowance),
        )
        found = by_heap.at_position(self.planner.workspace, query, turn)
        if isinstance(found, Valued) and isinstance(pieces := found.valuation, Piecewise):
            yield (
                lambda: Periods(pieces.overlaps(box[0]), TRUE, "values", self.budget),
                found.evidence,
            )

    def _laws(self, of: Quantity) -> Iterator[Laws]:
        """Outcomes are cheaper to tabulate, but theorems speak of values."""
        total = self.planner.workspace.total
        stated = isinstance(total, LawValuation) or (total is not None and total.period)
        order: list[Quantity] = ["values", "outcomes"]
        if of == "outcomes" and not stated and not self.game.offer(PeriodTheorem):
            order.reverse()
        for each in order[: 1 if of == "values" else 2]:
            found = None
            with suppress(Infeasible):
                found = self.planner.laws(LawQuery(each))
            if found is None or (of == "values" and found.laws[0].of != of):
                return
            yield found

    def _from_a_law(self, law: Law, box: Box) -> Iterator[Callable[[], Source]]:
        from grundy.questions.counting.automata import Digits
        from grundy.questions.counting.polynomial_runs import PolynomialRuns
        from grundy.questions.counting.regions import Laps, Regions

        budget, space = self.budget, self.game.space
        if (valid := self._valid()) is not None:
            if law.period is not None:
                stretch = 0, law.period, box[0]
                yield lambda: Periods([stretch], valid, law.of, budget)
            if len(box) == 2:
                yield lambda: Regions(law, valid, budget)
            yield lambda: Digits(law, valid, budget)
            if len(box) == 1:
                yield lambda: PolynomialRuns(law, valid, budget)
                yield lambda: Searched(law, valid, budget)
                yield lambda: Laps(law, valid, budget)
        yield lambda: Evaluated(law, space.valid, budget)

    def _valid(self) -> Condition | None:
        """Which cells are positions, if that can be read. A law may say anything of the others."""
        from grundy.ir.families import Opaque, condition_of
        from grundy.planning.proving import renamed

        if self.game.space.valid is None:
            return TRUE
        program = self.game.offer(Program)
        with suppress(Opaque):
            if program is not None and (predicate := program.validity()) is not None:
                condition, hazards = condition_of(predicate)
                if not hazards and not predicate.arrays:
                    names = default_names(program.coordinates)
                    return renamed(condition, predicate.program.parameters, names)
        return None


def _corner(box: Box) -> tuple[int, ...]:
    return tuple(side.stop for side in box)


def _evidence(found: Laws, box: Box) -> Evidence:
    """A proof below a bound is as good as any, for a box that is below it."""
    proof = found.proof
    if isinstance(proof, Proved) and max(_corner(box)) <= (proof.below or 0):
        return Evidence("machine proof", proof.method)
    return found.evidence
