"""Who wins a compound, from the numbers of its components, and the moves that follow from them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from itertools import accumulate
from math import log2
from typing import NamedTuple, cast

from grundy.core import moves
from grundy.core.advice import advice
from grundy.core.allowance import Allowance
from grundy.core.compounds import Compound
from grundy.core.convention import Convention, Foreclosure, Race
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence, certainty_of
from grundy.core.integers import brief
from grundy.core.joint_moves import JointMove, every_choice, joint_move
from grundy.core.options import Parts, State, Step
from grundy.core.position import Move, Position
from grundy.core.unlisted import MOST_PARTS, Copies, Each, Unlisted, few_copies, size_of, spread
from grundy.core.valuation import Valuation
from grundy.planning.numbered import Numbered
from grundy.planning.planners import Planners
from grundy.questions.analysis import Analysis, NoWinningMove, Verdict
from grundy.questions.compounds.options import Numbers, SortedOptions
from grundy.questions.groups import Group, evaluate

# How many choices give each number.
Tally = dict[int, int]
# The options that are looked at beyond any table: of one component, and of all.
_LEAST_PATIENCE, _MOST_PATIENCE, _SHARED_PATIENCE = 300, 50_000, 1_000_000
_MOST_BITS = 1 << 20
_MOST_TESTED = 1000


class Numeral(NamedTuple):
    """A component with its number."""

    position: State
    valuation: Valuation
    number: int


def analyse(position: Position, compound: Compound, misere: bool, planners: Planners) -> Analysis:
    convention, evidence, groups = compound.convention(misere), set[Evidence](), []
    for game, parts in position.by_game():
        planner = planners.of(Numbered(game, convention), convention)
        groups.append(evaluate(planner, _representatives(parts), "values", False, evidence))
    assert convention.form is not None
    what = f"{'misère ' * misere}{convention.form.name}"
    sources = frozenset(item._replace(source=f"{what}: {item.source}") for item in evidence)
    analysis = CompoundAnalysis(position, compound, convention, groups, sources)
    if certainty_of(sources) != "proved" and position.size <= _MOST_TESTED:
        # An N with no winning move shows that a law is wrong.
        analysis.allow(planners.allowance_for_moves())
        with suppress(Infeasible):
            next(analysis.winning_moves(), None)
    return analysis


def _representatives(parts: Parts) -> Parts:
    """Listed components with the same total: no compound tells two copies from four."""
    if not isinstance(parts, Unlisted):
        return parts
    terms = [
        Copies(t.position, few_copies(t.size)) if type(t) is Copies else t for t in parts.terms
    ]
    if (listed := sum(term.size for term in terms if type(term) is Each)) > MOST_PARTS:
        raise Infeasible(f"a compound lists its components, and {brief(listed)} are too many")
    return tuple(spread(terms))


class CompoundAnalysis(Analysis):
    """`groups` hold the components' numbers in place of values, with few of any copies."""

    has_cycles = False

    def __init__(
        self,
        position: Position,
        compound: Compound,
        convention: Convention,
        groups: list[Group],
        evidence: frozenset[Evidence],
    ) -> None:
        assert convention.form is not None
        self.compound, self.convention, self.form = compound, convention, convention.form
        numbers = [number for group in groups for number in cast(Sequence[int], group.values)]
        self.total = reduce(convention.plus, numbers) if numbers else 0
        verdict = Verdict("P" if self.form.loses(self.total) else "N", None, lambda _: 0)
        super().__init__(position, groups, verdict, evidence)
        self.sorted: dict[Numeral, SortedOptions] = {}

    def allow(self, allowance: Allowance) -> None:
        super().allow(allowance)
        self.allowance = allowance

    @cached_property
    def components(self) -> list[Numeral]:
        if self.position.size > MOST_PARTS:
            raise Infeasible(f"{brief(self.position.size)} components are too many to move in")
        found: list[Numeral] = []
        for group, (_, parts) in zip(self.groups, self.position.by_game(), strict=True):
            numbers = cast(Sequence[int], group.values)
            numerals = list(map(Numeral, group.positions, group.valuations, numbers))
            if size_of(parts) > len(numerals):
                known = {numeral.position: numeral for numeral in numerals}
                numerals = [known[part] for part in parts]
            found += numerals
        return found

    @cached_property
    def patience(self) -> int:
        share = _SHARED_PATIENCE // len(set(self.components))
        return max(_LEAST_PATIENCE, min(_MOST_PATIENCE, share))

    def numbers_for(self, part: Numeral) -> Numbers:
        computed = part.valuation.has_computed(part.position)
        return Numbers(part.valuation, self.convention, None if computed else self.patience)

    def options_of(self, part: Numeral) -> SortedOptions:
        if (found := self.sorted.get(part)) is None:
            found = SortedOptions(self.numbers_for(part), part.position, self.allowance)
            if self.allowance.left > 0:
                self.sorted[part] = found
            elif found.shortfall is not None:
                raise found.shortfall
        return found

    def winning_moves(self) -> Iterator[Move]:
        if self.verdict.outcome != "N" or not self.total:
            return
        found = False
        for move in self.single_moves() if self.compound.moves_in == "one" else self.joint_moves():
            found = True
            yield move
        if not found:
            raise NoWinningMove(
                "no move wins, so the law is wrong here"
                + advice("; a larger {} may mend it", "upto")
            )

    def winning_move_count(self) -> int:
        if not self.total:
            return 0
        return self.single_count() if self.compound.moves_in == "one" else self.joint_count()

    def targets(self) -> Iterator[tuple[int, Numeral, int]]:
        """Each component, with each number that a winning move in it alone may leave."""
        assert isinstance(self.form, Foreclosure)
        plus, first = self.convention.plus, self.form.first
        numbers = [part.number for part in self.components]
        before = accumulate(numbers, plus, initial=first)
        after = [*accumulate(reversed(numbers), plus, initial=first)][-2::-1]
        for place, (part, left, right) in enumerate(zip(self.components, before, after)):  # noqa: B905
            if part.number < first:
                yield place, part, 0
            if (rest := plus(left, right)) >= first:
                yield place, part, rest

    def single_moves(self) -> Iterator[Move]:
        shortfall: Infeasible | None = None
        for place, part, target in self.targets():
            numbers = self.numbers_for(part)
            try:
                for step in moves.moves_to(numbers.options(part.position), target, numbers):
                    yield JointMove(self.position, [(place, step)], self.convention.is_short)
            except Infeasible as error:
                shortfall = error
        if shortfall is not None:
            raise shortfall

    def single_count(self) -> int:
        total = 0
        for (part, target), times in Counter(found[1:] for found in self.targets()).items():
            numbers = self.numbers_for(part)
            total += times * moves.count_moves_to(numbers.options(part.position), target, numbers)
        return total

    def stays(self, part: Numeral) -> bool:
        return self.compound.moves_in == "some" or not part.number

    def tally(self, part: Numeral) -> Tally:
        counts = self.options_of(part).counts
        if not self.stays(part):
            return counts
        return counts | {part.number: counts.get(part.number, 0) + 1}

    def combined(self, left: Tally, right: Tally) -> Tally:
        """The tally of the choices in two sets of components together."""
        plus, found = self.convention.plus, Tally()
        if plus in (min, max):
            a = b = 0
            for number in sorted(left.keys() | right.keys(), reverse=plus is min):
                more_a, more_b = a + left.get(number, 0), b + right.get(number, 0)
                if count := more_a * more_b - a * b:
                    found[number] = count
                a, b = more_a, more_b
            return found
        for x, a in left.items():
            for y, b in right.items():
                found[plus(x, y)] = found.get(plus(x, y), 0) + a * b
        return found

    def joint_moves(self) -> Iterator[Move]:
        """The first makes each step that is best in its own component."""
        parts, plus, loses = self.components, self.convention.plus, self.form.loses
        budget = self.allowance.budget
        # The totals that the components after each one can be brought to.
        later: list[Tally | None] = [None]
        for part in parts[:0:-1]:
            budget.check()
            own = self.tally(part)
            later.append(
                dict.fromkeys(own if later[-1] is None else self.combined(own, later[-1]), 1)
            )
        later.reverse()

        def choices(place: int, earlier: int | None) -> Iterator[tuple[Step | None, int | None]]:
            part, rests = parts[place], later[place]
            options = self.options_of(part)
            best = part.number - 1 if isinstance(self.form, Race) else part.number
            for number in sorted(self.tally(part), key=best.__ne__):
                budget.check()
                total = number if earlier is None else plus(earlier, number)
                if loses(total) if rests is None else any(loses(plus(total, r)) for r in rests):
                    if number == part.number and self.stays(part):
                        yield None, total
                    if number in options.counts:
                        yield from ((step, total) for step in options.steps_to(number))

        for choice in every_choice(len(parts), choices, None):
            yield joint_move(self.position, choice, self.convention.is_short)
        self.require_every_option()

    def best_defence(self) -> Move | None:
        """The move that lowers each remoteness or suspense by 1, if it can be found."""
        if not isinstance(self.form, Race) or not self.total:
            return None
        choice: list[Step | None] = []
        with suppress(Infeasible, KeyError, StopIteration):
            for part in self.components:
                steps = self.options_of(part).steps_to(part.number - 1) if part.number else [None]
                choice.append(next(iter(steps)))
            return joint_move(self.position, choice, self.convention.is_short)
        return None

    def require_every_option(self) -> None:
        for part in dict.fromkeys(self.components):
            if (shortfall := self.options_of(part).shortfall) is not None:
                raise shortfall

    def joint_count(self) -> int:
        self.require_every_option()
        alike: Counter[tuple[tuple[int, int], ...]] = Counter()
        for part, times in Counter(self.components).items():
            alike[tuple(sorted(self.useful(self.tally(part)).items()))] += times
        if sum(times * log2(sum(dict(t).values()) or 1) for t, times in alike.items()) > _MOST_BITS:
            raise Infeasible("the number of winning moves has too many digits")
        # Pairing keeps the factors of each product equally long.
        tallies = [self.power(dict(tally), times) for tally, times in alike.items()]
        while tallies[1:]:
            pairs = zip(tallies[::2], tallies[1::2], strict=False)
            tallies = [self.product(*pair) for pair in pairs] + tallies[len(tallies) // 2 * 2 :]
        return sum(count for number, count in tallies[0].items() if self.form.loses(number))

    def useful(self, tally: Tally) -> Tally:
        """Less the choices that are part of no winning move, whatever the others are."""
        if isinstance(self.form, Race):
            return tally
        plus, loses = self.convention.plus, self.form.loses
        return {n: c for n, c in tally.items() if any(loses(plus(n, k)) for k in range(7))}

    def product(self, left: Tally, right: Tally) -> Tally:
        self.allowance.budget.check()
        return self.combined(left, right)

    def power(self, tally: Tally, times: int) -> Tally:
        found = tally
        for bit in f"{times:b}"[1:]:
            found = self.product(found, found)
            found = self.product(found, tally) if bit == "1" else found
        return found
