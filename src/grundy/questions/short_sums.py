"""Short sums of one game, one after another, from what was proved for the sums before them."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from operator import le

from grundy.core.cells import Shape
from grundy.core.evidence import Evidence, certainty_of, method_of
from grundy.core.offers import SearchLimit, Tame, UserCode
from grundy.core.options import State, Step
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE
from grundy.planning.planner import Planner
from grundy.questions.solution import Solution

# A component's number, its position, and a move in it.
Win = tuple[int, State, Step]
# The outcome, the value, the method, the number of winning moves, and those listed.
Short = tuple[str, int | None, str, int | None, list[Win]]

_MOST_REMEMBERED = 1 << 14
_FEW_MOVES = 16
_MOST_CORNERS = 32


class _Source:
    """A proved valuation, and the moves that it has found lately."""

    def __init__(self, valuation: Valuation, method: str, limit: int | None, total: bool) -> None:
        self.valuation, self.method, self.limit = valuation, method, limit
        period = valuation.period
        self.value = valuation.value if period is None else period.at
        self.count: Callable[[State, int], int | None] = valuation.count_moves_to
        self.steady = period and not period.saltus and valuation.shortcuts.steady_from(period)
        remembered = lru_cache(_MOST_REMEMBERED)
        self.literal_count = remembered(valuation.count_moves_to)
        if self.steady:
            self.count = self.count_by_laps
        # A table's positions come up again, and each has all its options to look through.
        repeats = limit is not None and limit <= _FEW_MOVES and not total
        self.steps: Callable[[State, int], Iterable[Step]] = (
            remembered(self.first_steps) if repeats else valuation.moves_to
        )
        self.may_cycle = not total

    def first_steps(self, position: State, target: int) -> list[Step]:
        return [*islice(self.valuation.moves_to(position, target), self.limit)]

    def count_by_laps(self, heap: int, target: int) -> int | None:
        assert self.steady
        start, lap = self.steady
        laps, place = divmod(heap - start, lap)
        if laps < 2:
            return self.literal_count(heap, target)
        first = self.literal_count(start + place, target)
        second = self.literal_count(start + place + lap, target)
        return None if first is None or second is None else first + laps * (second - first)

    def won(
        self, value: int | None, positions: Sequence[State], values: list[int], change: int
    ) -> Short | None:
        """The answer where a winning move makes one of `values` differ by the bits of `change`."""
        limit = self.limit
        if limit == 0:
            return "N", value, self.method, None, []
        count = 0
        wins: list[Win] = []
        for place, position in enumerate(positions):
            target, room = values[place] ^ change, len(wins) != limit
            for step in self.steps(position, target) if room else ():
                wins.append((place, position, step))
                if len(wins) == limit:
                    break
            if len(wins) != limit:
                count = len(wins)
            elif (own := self.count(position, target)) is not None:
                count += own
            else:
                return None
        if not count or (self.may_cycle and self.valuation.meets_cycles(positions[0])):
            return None
        return "N", value, self.method, count, wins


class ShortSums:
    """It makes no plan and no `Solution`, and gives the same moves in the same order."""

    def __init__(self, game: Ruleset, planner: Planner, misere: bool, limit: int | None) -> None:
        self.game, self.planner, self.space = game, planner, planner.workspace
        self.misere, self.limit = misere, limit
        tame = game.offer(Tame) if misere else None
        self.theorems = [Evidence("theorem", tame.theorem)] if tame else []
        # For every position; for the cells of the table; for some others; for who wins alone.
        self.total: _Source | None = None
        self.table: _Source | None = None
        self.other: _Source | None = None
        self.outcomes: _Source | None = None
        # Least shapes from which on the planner does not even try for a value.
        self.corners: list[Shape] = []
        self.wants_values = True

    @classmethod
    def after(cls, solution: Solution, game: Ruleset, limit: int | None) -> "ShortSums | None":
        """For the solver that gave a solution, if its sums of the game go by their parts."""
        if solution._compound or (solution.misere and game.offer(Tame) is None):
            return None
        short = cls(game, solution._planners.of(game), solution.misere, limit)
        short.wants_values = solution._planners.wanted == "values"
        return short

    def learn(self, solution: Solution) -> None:
        """Take over the valuation of a sum of this game that was solved the long way."""
        space, analysis = self.space, solution._analysis
        if self.total is not None or len(analysis.groups) != 1 or analysis.has_cycles:
            return
        if (total := space.total) is not None:
            if total.knows_values and certainty_of([total.evidence]) == "proved":
                self.total = self._source(total, total.evidence)
            return
        if any(attempt.spent for attempt in self.planner.trace):
            self.corners.clear()
        group, sources = analysis.groups[0], analysis.evidence.difference(self.theorems)
        if solution.certainty != "proved" or len(sources) != 1 or group.starts is not None:
            return
        (evidence,), valuation = sources, group.valuations[0]
        growing = space.tables.get("values")
        if not valuation.knows_values:
            if valuation in space.direct and evidence.basis == "theorem" and not self.misere:
                self.outcomes = self._source(valuation, evidence)
                self._note_corner(group.positions, solution)
        elif growing is not None and evidence.source == growing.table.method:
            self.table = self._source(valuation, evidence)
        elif evidence == valuation.evidence:
            self.other = self._source(valuation, evidence)

    def _source(self, valuation: Valuation, evidence: Evidence) -> _Source:
        method = method_of([evidence, *self.theorems])
        for source in self.table, self.other, self.outcomes:
            if source and source.valuation is valuation and source.method == method:
                return source
        return _Source(valuation, method, self.limit, valuation is self.space.total)

    def _note_corner(self, positions: Sequence[State], solution: Solution) -> None:
        idle = not any(attempt.spent for attempt in self.planner.trace)
        if not idle or solution.value is not None or len(positions) != 1:
            return
        shape = self.space.goal(positions[0])
        if shape and not any(map(self.game.offer, (SearchLimit, UserCode))):
            kept = [corner for corner in self.corners if not all(map(le, shape, corner))]
            self.corners = [shape, *kept][:_MOST_CORNERS]

    def solve(self, positions: Sequence[State]) -> Short | None:
        """The proved answer, or None where it takes a plan."""
        source = self.total or self._covering(positions)
        if source is None:
            return None
        if self.misere and self.game.for_misere(parts := tuple(positions)) != parts:
            return None
        if source is self.outcomes:
            return self._outcome(source, positions)
        total, values = 0, []
        for value in map(source.value, positions):
            if type(value) is not int or value < 0:
                return None
            total ^= value
            values.append(value)
        if not self.misere:
            if not total:
                return "P", 0, source.method, 0, []
            return source.won(total, positions, values, total)
        # In misère play, as in Nim, the nim-sum must be 1 once no value above 1 is left.
        large = len(values) - values.count(0) - values.count(1)
        if total == (not large):
            return "P", None, source.method, 0, []
        targets = [total ^ value ^ (large == (value > 1)) for value in values]
        return source.won(None, positions, targets, 0)

    def _covering(self, positions: Sequence[State]) -> _Source | None:
        """The source that the planner would choose, as it prefers a theorem, then the table."""
        space = self.space
        if space.total is not None:
            return None
        growing = space.tables.get("values")
        cells = [*map(growing.table.index, positions)] if growing else [None]
        direct = [v for v in space.direct if any(map(v.covers, positions))]
        if direct and len(positions) == 1:
            tabled = None not in cells and self.wants_values and direct[0].value(positions[0]) != 0
            if not tabled:
                source = self.outcomes
                return source if source and direct == [source.valuation] else None
        if None not in cells and self.wants_values and not any(v.knows_values for v in direct):
            return self.table if growing and growing.proof is None else None
        other = None if direct else self.other
        if other is None:
            return None
        # A search is not run on from here, so that the planner can see when a table would pay.
        memo = other.valuation.at_hand
        is_known = memo.__contains__ if memo else other.valuation.has_computed
        return other if all(map(is_known, positions)) else None

    def _outcome(self, source: _Source, positions: Sequence[State]) -> Short | None:
        value = source.value(positions[0])
        if value == 0:
            return "P", 0, source.method, 0, []
        if value is not POSITIVE:
            return None
        if self.wants_values:
            shape = self.space.goal(positions[0]) or ()
            if not any(len(c) == len(shape) and all(map(le, c, shape)) for c in self.corners):
                return None
        return source.won(None, positions, [0], 0)
