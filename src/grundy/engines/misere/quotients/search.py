"""Find a quotient one component at a time. What it holds has always passed the finite check."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from grundy.core.allowance import Allowance
from grundy.core.options import State
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.engines.codes.code import Code
from grundy.engines.misere.quotients import candidates
from grundy.engines.misere.quotients.candidates import Candidate
from grundy.engines.misere.quotients.components import Coded, Components, Row
from grundy.engines.misere.quotients.meter import Meter
from grundy.engines.misere.quotients.verifier import Verifier

_FIRST_HEAPS = 8


class ProvedPeriod(NamedTuple):
    # Of the elements of the heaps.
    period: Period
    # The last heap that the theorem asks for.
    checked_to: int


class Verified(NamedTuple):
    quotient: Candidate
    components: Components
    periods: Mapping[Ruleset, ProvedPeriod]

    def element(self, game: Ruleset, position: State) -> int | None:
        """The class of a position, or None if the quotient does not cover it."""
        if (proved := self.periods.get(game)) is not None:
            return proved.period.at(position)
        number, classes = self.components.number(game, position), self.quotient.classes
        return classes[number] if number is not None and number < len(classes) else None


class QuotientSearch:
    """The quotient of some positions of some games together. Those in `codes` go heap by heap."""

    def __init__(self, codes: Mapping[Ruleset, Coded], allowance: Allowance) -> None:
        self.meter, self.components = Meter(allowance), Components()
        self.components.rows = {game: Row(coded) for game, coded in codes.items()}
        # Verified for as many components as it gives a class.
        self.quotient = candidates.trivial()
        # The latest guess at the quotient with one more component, where that is larger.
        self.candidate: Candidate | None = None
        # Of the last guess that was checked: its order, and the copies of that component up to
        # which it is right about every sum.
        self.nearest: tuple[int, int] | None = None
        # Called between steps, when both are fit to be saved.
        self.at_rest: Callable[[], None] = lambda: None
        self._verifier: Verifier | None = None
        self._periods: dict[Ruleset, tuple[Candidate, int, ProvedPeriod | None]] = {}

    @property
    def is_behind(self) -> bool:
        """Whether some component has been listed and has no class yet."""
        return len(self.quotient.classes) < len(self.components)

    def verified(self) -> Verified:
        """What is known now, which stays true however the search goes on."""
        periods = {game: self.period(game) for game in self.components.rows}
        return Verified(self.quotient, self.components, {g: p for g, p in periods.items() if p})

    def heaps_verified(self, game: Ruleset) -> int:
        return bisect_left(self.components.rows[game].numbers, len(self.quotient.classes))

    def period(self, game: Ruleset) -> ProvedPeriod | None:
        """The period of a code's heaps, if the theorem gives one in the quotient as it now is."""
        if (row := self.components.rows.get(game)) is None:
            return None
        count, (quotient, before, proved) = (
            self.heaps_verified(game),
            self._periods.get(game, (None, 0, None)),
        )
        if quotient is not self.quotient or (proved is None and before != count):
            proved = proved_period(
                row.code, [self.quotient.classes[n] for n in row.numbers[:count]]
            )
            self._periods[game] = self.quotient, count, proved
        return proved

    def cover(self, needs: Mapping[Ruleset, Iterable[State]], allowance: Allowance) -> None:
        """Go on until some positions have classes. Raises Paused if the allowance ends first."""
        self.meter.allowance, rows = allowance, self.components.rows
        largest = {game: max(needs[game], default=0) for game in needs if game in rows}
        for game in [game for game in needs if game not in rows]:
            for position in needs[game]:
                self.components.add_below(game, position, self.meter)
                self.catch_up()
        # A heap of one game may break the period of another, so all are asked again each time.
        while wanting := [
            game
            for game, heap in largest.items()
            if heap >= self.heaps_verified(game) and self.period(game) is None
        ]:
            if not self.is_behind:
                game = min(wanting, key=lambda game: len(rows[game].numbers))
                listed = len(rows[game].numbers)
                for _ in range(min(largest[game] + 1 - listed, _FIRST_HEAPS + listed // 16)):
                    self.components.add_heap(rows[game], self.meter)
            self.catch_up()

    def catch_up(self) -> None:
        """Give a class to every component that has been listed."""
        while self.is_behind:
            done = len(self.quotient.classes)
            order = (self.candidate or self.quotient).order
            self.meter.budget.report(f"finding the quotient, of order {order:,} so far", done)
            if self.candidate is None:
                self._extend()
            else:
                self._repair(self.candidate)
            self.at_rest()

    def _extend(self) -> None:
        verifier, self._verifier = self._verifier, None
        if verifier is None:
            verifier = Verifier(self.quotient, self.components, self.meter)
            failure = verifier.least_failure(extensible=True)
            assert failure is None, "a verified quotient fails its check"
        if verifier.extend(len(self.components)):
            self._verifier = verifier
        else:
            self.candidate = candidates.with_a_component(self.quotient, self.components, self.meter)

    def _repair(self, candidate: Candidate) -> None:
        failure = Verifier(candidate, self.components, self.meter).least_failure()
        if failure is None:
            self.quotient, self.candidate, self.nearest = candidate, None, None
        else:
            self.nearest = candidate.order, failure.count(len(candidate.classes) - 1) - 1
            self.candidate = candidates.repaired(candidate, failure, self.components, self.meter)


def has_period_theorem(code: Code) -> bool:
    return not code.cycle and not code.has_modifiers and code.most_parts < math.inf


def proved_period(code: Code, elements: list[int]) -> ProvedPeriod | None:
    """The least period and preperiod that the elements of the heaps from 0 prove, if any."""
    if not has_period_theorem(code) or len(elements) < 2:
        return None
    # A period that can be proved has begun, and come round once, within the first half.
    text, half = "".join(map(chr, elements)), len(elements) // 2
    if (earlier := text.rfind(text[half:], 0, -1)) < 0:
        return None
    length, start = half - earlier, max(1, earlier)
    while start > 1 and elements[start - 1] == elements[start - 1 + length]:
        start -= 1
    last = max(2, int(code.most_parts)) * (start + length) + len(code.digits) - 1
    if last >= len(elements):
        return None
    return ProvedPeriod(Period(elements[: start + length], start, length), last)
