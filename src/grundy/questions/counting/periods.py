"""Counts over one heap whose values repeat or come in runs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from math import gcd
from operator import not_

from grundy.core.budget import Budget
from grundy.core.cells import D_CELL, UNKNOWN
from grundy.core.errors import Infeasible
from grundy.core.integers import brief, length
from grundy.core.moves import intersect
from grundy.core.period import Period
from grundy.core.values import Quantity
from grundy.engines.counting.progressions import Progressions
from grundy.engines.counting.work import Work
from grundy.engines.walsh import rising_spectrum
from grundy.ir.arithmetic import TRUE
from grundy.ir.nodes import And, Condition, Number
from grundy.laws.law import Law, N
from grundy.planning.sizes import Box
from grundy.questions.counting.selection import Census, Selection, Source, Tally, tally_of

# A first heap, a period counted from there, and the range that it covers, counted from there too.
Stretch = tuple[int, Period, range]
_HEAP, _STRETCH, _SEARCH = 100, 10_000, 300_000
_MOST_VALUES = 1 << 12


class _OneHeap(Source):
    """`valid` tells the positions from the other heaps."""

    def __init__(self, valid: Condition, of: Quantity, budget: Budget) -> None:
        super().__init__(of, budget)
        self.valid = valid
        self.work = Work(budget, budget.policy.question_work, "there are too many runs to add up")
        self.progressions = Progressions(N, self.work)

    def spans(self, box: Box, where: Condition = TRUE) -> list[range]:
        return self.progressions.split(And((self.valid, where)), [*box])[0]


class Periods(_OneHeap):
    """The stretches cover the range that is asked about."""

    def __init__(
        self, stretches: Iterable[Stretch], valid: Condition, of: Quantity, budget: Budget
    ) -> None:
        super().__init__(valid, of, budget)
        self.stretches = list(stretches)

    def tally(self, selection: Selection) -> Tally:
        counts, total = Counter[int](), 0
        spans = self.spans(selection.box, selection.where)
        for start, period, early, lap, late in self._laps(spans):
            once, recurring = period.run(early), period.run(lap)
            counts.update(once)
            counts.update(_repeated(recurring, late))
            stride = lap.step * len(lap)
            if period.saltus:  # a value of 0 does not come back
                later = _repeated(recurring, late)[0] - recurring.count(0)
                counts.update({0: -later, 1: later})
                stride = late.stop
            if selection.addend is not None:
                losing = [range(h, h + 1) for h in compress(early, map(not_, once))]
                losing += [range(h, late.stop, stride) for h in compress(lap, map(not_, recurring))]
                total += self.progressions.total(
                    selection.addend, [_moved(h, start) for h in losing]
                )
        return tally_of(counts, self.of, total)

    def counts(self, box: Box) -> Counter[int]:
        counts = Counter[int]()
        for _, period, early, lap, late in self._laps(self.spans(box)):
            if period.saltus:
                raise Infeasible("its values rise by a saltus that is not a power of 2")
            counts.update(period.run(early))
            counts.update(_repeated(period.run(lap), late))
        return counts

    def census(self, box: Box) -> Census:
        (_, period, _), *others = self.stretches
        spans = self.spans(box)
        if others or period.saltus.bit_count() != 1 or [s.step for s in spans] != [1]:
            return super().census(box)
        ((_, _, early, lap, late),) = self._laps(spans)
        laps, extra = divmod(length(late), period.length)
        climbs = [(value, 1) for value in period.run(early)]
        climbs += [(value, laps + (place < extra)) for place, value in enumerate(period.run(lap))]
        if min(climbs)[0] < 0:
            raise Infeasible("some heaps have no value")
        masks = rising_spectrum(climbs, period.saltus, self.budget.check)
        return Census(masks, length(spans[0]), length(spans[0]))

    def _laps(self, spans: Iterable[range]) -> Iterator[tuple[int, Period, range, range, range]]:
        """Where a span meets a stretch: its heaps in the preperiod, the next lap, and all later."""
        for span in spans:
            self.work.spend(_STRETCH * len(self.stretches))
            for start, period, covered in self.stretches:
                if part := intersect(_moved(span, -start), covered):
                    early = part[: length(range(part.start, period.preperiod, part.step))]
                    late = part[length(early) :]
                    lap = late[: period.length // gcd(period.length, part.step)]
                    self.work.spend(_HEAP * (listed := length(early) + length(lap)))
                    self.budget.require(40 * listed, f"a period of {brief(period.length)} heaps")
                    yield start, period, early, lap, late


class Searched(_OneHeap):
    """A law that says how many heaps of a range have a cell. Its runs are found by bisection."""

    def __init__(self, law: Law, valid: Condition, budget: Budget) -> None:
        super().__init__(valid, law.of, budget)
        self.law = law

    def tally(self, selection: Selection) -> Tally:
        counts, total = Counter[int](), 0
        cells = [*range(UNKNOWN, 1), *[D_CELL] * (self.of == "outcomes")]
        for span in self.spans(selection.box, selection.where):
            found = {cell: self._count(cell, span) for cell in cells}
            counts.update({**found, 1: length(span) - sum(found.values())})
            if selection.addend is not None:
                total += self.over_losing(selection.addend, span)
        return tally_of(counts, self.of, total)

    def counts(self, box: Box) -> Counter[int]:
        counts, spans = Counter[int](), self.spans(box)
        left = sum(map(length, spans))
        for cell in range(UNKNOWN, _MOST_VALUES):
            counts[cell] = sum(self._count(cell, span) for span in spans)
            if not (left := left - counts[cell]):
                return +counts
        raise Infeasible("there are too many different values")

    def over_losing(self, addend: Number, span: range) -> int:
        """The sum of a term over the heaps of a range that are P."""
        return self.progressions.total(addend, list(self._losing(span)))

    def _count(self, cell: int, span: range) -> int:
        self.work.spend(_SEARCH)
        return self.law.count_with(cell, span)

    def _losing(self, span: range) -> Iterator[range]:
        pending = [(span, self._count(0, span))]
        while pending:
            part, losing = pending.pop()
            if losing == (size := length(part)):
                yield part
            elif losing:
                first = self._count(0, part[: size // 2])
                pending += [(part[: size // 2], first), (part[size // 2 :], losing - first)]


def _moved(span: range, shift: int) -> range:
    return range(span.start + shift, span.stop + shift, span.step)


def _repeated(lap: Sequence[int], late: range) -> Counter[int]:
    """How often each cell comes, where the cells of a lap repeat over some heaps."""
    laps, extra = divmod(length(late), len(lap) or 1)
    counts = Counter({cell: times * laps for cell, times in Counter(lap).items()})
    counts.update(lap[:extra])
    return counts
