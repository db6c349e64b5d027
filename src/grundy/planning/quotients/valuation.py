"""Outcomes and winning moves from a verified quotient.

The value of a component is its class. The target of a move is the class of the rest of the sum,
and a move meets it if the product is then a losing element.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import cast

from grundy.core import moves
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.options import Parts, State, Step, expand
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Shortcuts, Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.codes.split_finder import SplitFinder
from grundy.engines.misere.quotients.search import Verified
from grundy.games.take_and_break import Splits, TakeAndBreak
from grundy.planning.quotients.codes import HeapCode
from grundy.planning.sums import Sums


def evidence_of(verified: Verified) -> Evidence:
    source = f"a verified quotient of order {verified.quotient.order:,}"
    if verified.periods:
        return Evidence("theorem", f"{source}, and the periodicity theorem")
    return Evidence("computation", source)


class QuotientOutcomes(Valuation):
    """The outcomes of the whole sums that a quotient covers."""

    knows_values = False

    def __init__(
        self, sums: Sums, budget: Budget, verified: Verified, codes: Mapping[Ruleset, HeapCode]
    ) -> None:
        super().__init__(sums, budget, evidence_of(verified))
        self.sums, self.verified, self.codes = sums, verified, codes

    def covers(self, position: State) -> bool:
        parts = self.sums.components_of(position)
        return all(self.verified.element(*part) is not None for part in parts)

    def value(self, position: State) -> Value:
        quotient, parts = self.verified.quotient, self.sums.components_of(position)
        product = quotient.product(_element(self.verified, *part) for part in parts)
        return 0 if quotient.losing[product] else POSITIVE

    def classes_of(self, game: Ruleset) -> Classes:
        twin = self.codes[game].twin if game in self.codes else None
        if twin is None:
            return Classes(game, game, self)
        return _RuleClasses(
            game, self, twin.valuation(game, Classes(twin.game, game, self), self.evidence)
        )


class Classes(Valuation):
    """The classes of the positions of a game, which the quotient knows as those of `listed_as`."""

    def __init__(self, game: Ruleset, listed_as: Ruleset, whole: QuotientOutcomes) -> None:
        super().__init__(game, whole.budget, whole.evidence)
        self.listed_as, self.verified = listed_as, whole.verified
        self.quotient = whole.verified.quotient
        proved = whole.verified.periods.get(listed_as)
        self.period = proved and proved.period
        self._counts: dict[tuple[int, int], int] = {}

    def value(self, position: State) -> int:
        return _element(self.verified, self.listed_as, position)

    def run(self, span: range) -> Sequence[int]:
        return self.period.run(span) if self.period else [*map(self.value, span)]

    def sum_value(self, parts: Parts) -> int:
        return self.quotient.product(map(self.value, parts))

    def leaves(self, parts: Parts, target: int) -> bool:
        return bool(self.quotient.losing[self.quotient.times(target, self.sum_value(parts))])

    @cached_property
    def _splits(self) -> Splits | None:
        game = self.game
        return Splits(game.code, _MonoidSplits) if isinstance(game, TakeAndBreak) else None

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        if self._splits is None:
            return moves.moves_to(self.game.options(position), target, self)
        if self.period and self.game.offer(Shortcuts) and not self.count_moves_to(position, target):
            return iter(())  # the counts are remembered, so that a long sum is soon looked through
        return self._splits.moves_to(position, target, self)

    def count_moves_to(self, position: State, target: int) -> int | None:
        if self._splits is None:
            return moves.count_moves_to(self.game.options(position), target, self)
        steady = self.period and self.shortcuts.steady_from(self.period)
        if not steady or position < steady[0]:
            return self._counted(position, target)
        laps, place = divmod(position - steady[0], steady[1])
        first, second = (
            self._counted(steady[0] + place + lap * steady[1], target) for lap in (0, 1)
        )
        return first + int(laps) * (second - first)

    def _counted(self, heap: int, target: int) -> int:
        if (heap, target) not in self._counts:
            self._counts[heap, target] = cast(Splits, self._splits).count(heap, target, self)
        return self._counts[heap, target]


class _RuleClasses(Classes):
    """A user's rule has the classes of its code, and writes the moves in its own way."""

    def __init__(self, rule: Ruleset, whole: QuotientOutcomes, borrowed: Valuation) -> None:
        super().__init__(rule, rule, whole)
        self.borrowed = borrowed

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        return self.borrowed.moves_to(position, target)

    def count_moves_to(self, position: State, target: int) -> int | None:
        return self.borrowed.count_moves_to(position, target)


class _MonoidSplits(SplitFinder):
    values: Classes

    def after(self, target: int, part: int) -> int:
        return self.values.quotient.times(target, self.value(part))

    def copies_leave(self, part: int, count: int, target: int) -> bool:
        quotient = self.values.quotient
        return bool(
            quotient.losing[quotient.times(target, quotient.power(self.value(part), count))]
        )

    def matching(self, smaller: range, larger: range, target: int) -> Iterator[int]:
        times, losing, run = (
            self.values.quotient.times,
            self.values.quotient.losing,
            self.values.run,
        )
        products = map(times, run(smaller), reversed(run(larger)))
        return compress(smaller, (losing[times(target, x)] for x in products))


def _element(verified: Verified, game: Ruleset, position: State) -> int:
    if (found := verified.element(game, position)) is not None:
        return found
    if next(expand(game.options(position)), None) is None:
        return 0  # a sum leaves out what has no move
    shown = game.presentation.show(position)
    raise Infeasible(f"the quotient does not cover {game.name} at {shown:.60}")
