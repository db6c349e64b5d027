"""A sum whose components are valued, and the moves that follow from their values."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple, cast

from grundy.core.advice import advice
from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible, OutOfReach
from grundy.core.evidence import Evidence
from grundy.core.moves import ascending
from grundy.core.options import WIN, State, Step, distinct, expand, unlabel
from grundy.core.position import Move, Position
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import RUNS, Copies, Each, chunks, size_of_term
from grundy.core.valuation import LONGEST_LISTED_RANGE, Valuation
from grundy.core.values import (
    INSTANT_WIN,
    POSITIVE,
    Outcome,
    Value,
    add_values,
    outcome_of,
)
from grundy.questions.groups import Group, disjoint, hopeful, hopeful_among, paced

_MOST_SCANNED = 100_000
_AT_ONCE = 1 << 18


class Part(NamedTuple):
    """One component, or a run of them from `place` on."""

    place: int
    game: Ruleset
    position: State
    valuation: Valuation
    value: Value


class Verdict(NamedTuple):
    """What a way of adding components makes of them."""

    outcome: Outcome
    value: int | None
    # What the rest of the sum is worth to a component of a given value: a winning move matches it.
    rest: Callable[[Value], Value]
    # The bits that a winning move must change in a value, where they are the same for all.
    nim_sum: int | None = None
    # Whether the sum was searched as one position, so that its components have no values.
    whole: bool = False


class Analysis:
    """A sum whose components are valued. It holds only while its valuations are in good order."""

    def __init__(
        self,
        position: Position,
        groups: list[Group],
        verdict: Verdict,
        evidence: frozenset[Evidence],
    ) -> None:
        self.position, self.groups, self.verdict = position, groups, verdict
        self.evidence = evidence

    @cached_property
    def valuations(self) -> list[Valuation]:
        lists = (g.valuations[:1] if g.is_uniform else g.valuations for g in self.groups)
        return [*dict.fromkeys(chain(*lists))]

    def allow(self, allowance: Allowance) -> None:
        for valuation in self.valuations[: 1 if self.verdict.whole else None]:
            valuation.allow(allowance)

    def terms(self, chosen: Callable[[Group], Iterable[int]] | None = None) -> Iterator[Part]:
        """The components and runs, or those of each group whose numbers are chosen."""
        first = 0
        for group in self.groups:
            game, positions, valuations, values, starts = group
            starts = starts or range(len(positions) + 1)
            for n in chosen(group) if chosen else range(len(positions)):
                valuations[n].budget.check()
                yield Part(first + starts[n], game, positions[n], valuations[n], values[n])
            first += starts[-1]

    def part(self, place: int) -> Part:
        """The component with a number."""
        index = place
        for game, positions, valuations, values, starts in self.groups:
            starts = starts or range(len(positions) + 1)
            if index < starts[-1]:
                n = bisect(starts, index) - 1
                term = Part(place - index + starts[n], game, positions[n], valuations[n], values[n])
                return _within(term, index - starts[n])
            index -= starts[-1]
        raise IndexError(place)

    def _hopeful_terms(self, group: Group) -> Iterable[int]:
        positions, total = group.positions, self.verdict.nim_sum
        if group.starts is None and group.is_uniform:
            return hopeful_among(iter(positions), group.valuations[0], total, len(positions))
        return range(len(positions))

    def _hopeful_parts(self, term: Part) -> Iterable[Part]:
        """The components of a term, less some that have no winning move."""
        places: Iterable[int]
        if type(term.position) is Each:
            places = hopeful(term.position, term.valuation, self.verdict.nim_sum)
        elif type(term.position) is Copies:
            places = range(term.position.size if next(self.steps(_within(term, 0)), None) else 0)
        else:
            return (term,)
        return (_within(term, place) for place in places)

    @cached_property
    def has_cycles(self) -> bool:
        """Whether play can go round in circles. Each valuation is asked once, for all its parts."""
        unasked = set(self.valuations)
        for part in (_within(term, 0) for term in self.terms()):
            if part.valuation in unasked and part.valuation.meets_cycles(part.position):
                return True
            unasked.discard(part.valuation)
            if not unasked:
                break
        return False

    def winning_moves(self) -> Iterator[Move]:
        if self.verdict.outcome != "N":
            return
        shortfall: Infeasible | None = None
        delayed: list[tuple[tuple[int, ...], Move]] = []
        found, ordered = False, self.has_cycles
        # Any other winning move may keep the win in hand for ever, and never take it.
        for term in self.terms() if self.verdict.nim_sum is None else ():
            for part in _components(term) if term.value is INSTANT_WIN else ():
                for step in _instant_wins(part):
                    found = True
                    yield Move(self.position, part.place, step)
        for term in self.terms(self._hopeful_terms):
            try:
                for part in self._hopeful_parts(term):
                    for step in self.steps(part):
                        found, move = True, Move(self.position, part.place, step)
                        if step.wins and part.value is INSTANT_WIN:
                            continue
                        if ordered and (delay := part.valuation.delay(part.position, step)):
                            delayed.append((delay, move))
                        else:
                            yield move
            except Infeasible as error:
                shortfall = error
        yield from (move for _, move in sorted(delayed, key=lambda pair: pair[0]))
        if shortfall is not None:
            raise shortfall
        if not found and next(self.position.moves(), None) is not None:
            raise NoWinningMove(
                "no move wins, so the law is wrong here"
                + advice("; a larger {} may mend it", "upto")
            )

    def require_a_move(self) -> None:
        """Raise NoWinningMove if there is none, or Infeasible if that is not known."""
        # The trial of a law found a move from a lone position, unless it says what it left out.
        if self.position.size == 1 and not any(each.untested for each in self.evidence):
            return
        # A component whose value is to fall must have one, and the others may be slow to show none.
        change = self.verdict.nim_sum or 0
        plain = (t for t in self.terms() if type(t.position) not in RUNS and type(t.value) is int)
        falling = (t for t in plain if cast(int, t.value) ^ change < cast(int, t.value))
        if change and (part := next(falling, None)) and next(self.steps(part), None):
            return
        next(self.winning_moves(), None)

    def winning_move_count(self) -> int:
        """Raises Infeasible where they can't be counted."""
        return sum(map(self._count_group, self.groups))

    def _count_group(self, group: Group) -> int:
        if group.starts is None and group.is_uniform:
            return self._count_listed(group.positions, group.valuations[0], group.values)
        total, change = 0, self.verdict.nim_sum
        listed: dict[Valuation, list[State]] = {}
        spans: dict[Valuation, list[range]] = {}
        boxes: list[tuple[Each, Valuation, int]] = []
        for term, valuation in zip(group.positions, group.valuations, strict=True):
            valuation.budget.check()
            if type(term) is Copies:
                total += term.size * self._count_listed([term.position], valuation)
            elif type(term) is not Each:
                listed.setdefault(valuation, []).append(term)
            elif len(term.sides) > 1:
                if change and (count := valuation.winning_count_in_box(term, change)) is not None:
                    total += count
                else:
                    boxes.append((term, valuation, 1))
            else:
                span = ascending(term.sides[0])
                if change and (count := valuation.winning_count_in(span, change)) is not None:
                    total += count
                elif span.step == 1:
                    spans.setdefault(valuation, []).append(span)
                else:
                    boxes.append((term, valuation, 1))
        boxes += [(Each(span), v, times) for v in spans for span, times in disjoint(spans[v])]
        if sum(box.size for box, _, _ in boxes) > LONGEST_LISTED_RANGE:
            raise Infeasible("the moves of so many components can't be counted one by one")
        for box, valuation, times in boxes:
            total += times * sum(self._count_listed(c, valuation) for c in chunks(box.listed()))
        return total + sum(self._count_listed(listed[v], v) for v in listed)

    def _count_listed(
        self, positions: Sequence[State], valuation: Valuation, values: Sequence[Value] = ()
    ) -> int:
        total, done, change = 0, 0, self.verdict.nim_sum
        while change and done < len(positions):
            valuation.budget.check()
            counts = valuation.winning_counts(positions[done : done + _AT_ONCE], change)
            if counts is None:
                break
            total, done = total + sum(counts), done + len(counts)
        positions = positions[done:]
        pairs = zip(positions, values[done:] or valuation.values(positions), strict=True)
        # A lone component is not even hashed.
        tally = [*Counter(pairs).items()] if positions[1:] else [(pair, 1) for pair in pairs]
        for (position, value), times in paced(tally, valuation.budget):
            if change and type(value) is int:
                count = valuation.count_moves_to(position, value ^ change)
            else:
                count = self.count(Part(0, valuation.game, position, valuation, value))
            if count is None:
                raise Infeasible("the moves can't be counted")
            total += times * count
        return total

    def drawing_moves(self) -> Iterator[Move]:
        parts = chain.from_iterable(map(_components, self.terms()))
        for place, game, position, valuation, value in parts:
            rest = self.verdict.rest(value)
            for step in distinct(expand(game.options(position))):
                valuation.budget.check()
                if outcome_of(add_values(rest, valuation.sum_value(step.parts))) == "D":
                    yield Move(self.position, place, step)

    def steps(self, part: Part) -> Iterator[Step]:
        rest = self.verdict.rest(part.value)
        if rest is POSITIVE:
            raise Infeasible("moves in one component need the value of another, which is unknown")
        if isinstance(rest, int):
            return part.valuation.moves_to(part.position, rest)
        return _instant_wins(part) if part.value is INSTANT_WIN else iter(())

    def count(self, part: Part) -> int | None:
        rest = self.verdict.rest(part.value)
        if isinstance(rest, int):
            return part.valuation.count_moves_to(part.position, rest)
        return sum(1 for _ in self.steps(part))


class NoWinningMove(OutOfReach):
    """An N-position has moves and none wins, as only a wrong law can say."""


def _within(term: Part, place: int) -> Part:
    """One component of a term."""
    if type(run := term.position) not in RUNS:
        return term
    term.valuation.budget.check()
    position = run.at(place)
    value = term.valuation.value(position) if type(run) is Each else term.value
    return term._replace(place=term.place + place, position=position, value=value)


def _components(term: Part) -> Iterator[Part]:
    return (_within(term, place) for place in range(size_of_term(term.position)))


def _instant_wins(part: Part) -> Iterator[Step]:
    """The moves that win at once. Those after the first are sought among a bounded number."""
    options = iter(part.game.options(part.position))
    first = next((option for option in options if unlabel(option)[1] is WIN), None)
    later = (option for option in islice(options, _MOST_SCANNED) if unlabel(option)[1] is WIN)
    return distinct(expand(chain(filter(None, [first]), later)))
