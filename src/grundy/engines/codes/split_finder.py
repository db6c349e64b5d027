"""Find and count the splits of a heap that leave a given value, without listing them all."""

from collections.abc import Iterator
from itertools import compress, product
from math import comb, factorial
from operator import xor

from grundy.core.bits import submasks
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.period import Period
from grundy.core.valuation import Valuation
from grundy.engines.codes.code import Modifier

_MOST_COUNTED = 300_000  # splits into three or more parts

Parts = tuple[int, ...]


class Incomplete(Infeasible):
    """The splits given were right, but there may be others."""


class SplitFinder:
    """Parts come in ascending order."""

    def __init__(self, values: Valuation) -> None:
        self.values = values
        period = values.period
        self.repeating = period if period is not None and not period.saltus else None
        rises_by_bits = period is not None and period.saltus.bit_count() == 1
        self.most_scanned = values.budget.policy.engines.scanned_split_total
        self.rising = _Rising(period, self.most_scanned) if period and rises_by_bits else None
        self.scanned = 0

    def spend(self, splits: int) -> None:
        self.scanned += splits
        self.values.budget.check()
        patience = self.values.patience
        if patience is not None and self.scanned > patience * (100 if self.repeating else 1):
            raise Infeasible("the heap has too many splits to look through")

    def find(self, total: int, count: int, modifier: Modifier, target: int) -> Iterator[Parts]:
        if modifier == "=":
            self.spend(1)
            part, left_over = divmod(total, count)
            if part and not left_over and self.copies_leave(part, count, target):
                yield (part,) * count
            return
        if self.rising is not None and self.rising.suits(total, count):
            found = self.rising.find(total, count, target, self)
        else:
            found = self.ascending(total, count, 1, modifier == "!", target)
        for parts in found:
            if not modifier or len(set(parts)) >= (count if modifier == "!" else 2):
                yield parts

    def count(self, total: int, count: int, modifier: Modifier, target: int) -> int:
        if count == 2 and modifier != "=":
            halves = int(total % 2 == 0 and total > 0 and self.copies_leave(total // 2, 2, target))
            if self.rising is not None and self.rising.suits(total, 2):
                unequal = (self.rising.count_ordered_pairs(total, target) - halves) // 2
            else:
                once, lap, _ = self.stretches(1, (total + 1) // 2)
                step = lap.stop - lap.start
                unequal = sum(1 for _ in self.pairs_in(once, total, target)) + sum(
                    length(range(part, (total + 1) // 2, step))
                    for part in self.pairs_in(lap, total, target)
                )
            return unequal + (0 if modifier else halves)
        if modifier != "=" and (
            total > self.most_scanned
            or comb(total, count - 1) > _MOST_COUNTED * 30 * factorial(count)
        ):
            raise Infeasible("there are too many splits into three or more parts to count")
        return sum(1 for _ in self.find(total, count, modifier, target))

    def value(self, heap: int) -> int:
        return self.values.run(range(heap, heap + 1))[0]

    # These three are all that depends on how values add.

    def after(self, target: int, part: int) -> int:
        """The target for the other parts, once one is chosen."""
        return target ^ self.value(part)

    def copies_leave(self, part: int, count: int, target: int) -> bool:
        return (self.value(part) if count % 2 else 0) == target

    def matching(self, smaller: range, larger: range, target: int) -> Iterator[int]:
        """The smaller parts that meet the target beside the larger ones, taken backwards."""
        values = map(xor, self.values.run(smaller), reversed(self.values.run(larger)))
        return compress(smaller, map(target.__eq__, values))

    def stretches(self, start: int, stop: int) -> tuple[range, range, range]:
        """Smaller parts: those before the period, one lap of it, and the laps that repeat that."""
        if self.repeating is None:
            return range(start, stop), range(0), range(0)
        lap = max(start, self.repeating.preperiod)
        end = lap + self.repeating.length
        return range(start, min(lap, stop)), range(lap, min(end, stop)), range(end, stop)

    def pairs_in(self, smaller: range, total: int, target: int) -> Iterator[int]:
        size = 256
        while smaller:
            chunk, smaller, size = smaller[:size], smaller[size:], min(2 * size, 1 << 16)
            self.spend(len(chunk) + 20)
            yield from self.matching(chunk, range(total - chunk[-1], total - chunk[0] + 1), target)

    def ascending(
        self, total: int, count: int, least: int, gap: int, target: int
    ) -> Iterator[Parts]:
        """If a whole lap of smallest parts finds nothing, no later lap can.

        A period could be moved from the smallest part of such a find to its largest.
        """
        most = (total - gap * comb(count, 2)) // count
        once, lap, later = self.stretches(least, most + 1)
        found = False
        for stretch in once, lap, later:
            if stretch is later and not found:
                return
            found = False
            if count == 2:
                for part in self.pairs_in(stretch, total, target):
                    found = True
                    yield part, total - part
                continue
            for part in stretch:
                self.spend(20)
                rest = total - part, count - 1, part + gap, gap, self.after(target, part)
                for others in self.ascending(*rest):
                    found = True
                    yield part, *others


class _Rising:
    """Splits under a saltus s that is a power of 2.

    A heap past the preperiod is a base heap plus some laps, and its value is s * high + low, with
    `low` fixed by the base. So the highs of the parts have a known sum and a known XOR.
    """

    def __init__(self, period: Period, most_scanned: int) -> None:
        self.period, self.most_scanned = period, most_scanned
        self.start = max(period.preperiod, 1)
        self.bases = range(1, self.start + period.length)

    def suits(self, total: int, count: int) -> bool:
        floor = (max(self.period.run(self.bases)) // self.period.saltus + 2) * self.bases.stop
        return total > max(self.most_scanned if count == 2 else 1000, 4 * count * floor)

    def systems(
        self, total: int, count: int, target: int
    ) -> Iterator[tuple[Parts, Parts, int, int]]:
        """Fixed parts, the bases of the free ones, and the sum and XOR of the free highs."""
        period, saltus = self.period, self.period.saltus
        for others in product(self.bases, repeat=count - 1):
            last = self.start + (total - sum(others) - self.start) % period.length
            free = (*[base for base in others if base >= self.start][-2:], last)
            fixed = list(others)
            for base in free[:-1]:
                fixed.remove(base)
            rest = target
            for heap in fixed:
                rest ^= period.at(heap)
            for base in free:
                rest ^= period.at(base) % saltus
            laps = (total - sum(others) - last) // period.length
            highs = laps + sum(period.at(base) // saltus for base in free)
            spare = highs - rest // saltus
            possible = spare == 0 if len(free) == 1 else spare >= 0 and spare % 2 == 0
            if (
                possible
                and rest % saltus == 0
                and (len(free) != 2 or not spare // 2 & rest // saltus)
            ):
                yield tuple(fixed), free, highs, rest // saltus
            else:
                yield (), (), 0, 0

    def heap(self, base: int, high: int) -> int | None:
        laps = high - self.period.at(base) // self.period.saltus
        return base + laps * self.period.length if laps >= 0 else None

    def find(self, total: int, count: int, target: int, finder: SplitFinder) -> Iterator[Parts]:
        seen: set[Parts] = set()
        for tried, (fixed, free, highs, odd) in enumerate(self.systems(total, count, target)):
            if not tried % 1024:
                finder.spend(1)
            for choice in _with_sum_and_xor(len(free), highs, odd) if free else ():
                heaps = list(map(self.heap, free, choice))
                if None not in heaps:
                    parts = tuple(sorted((*fixed, *filter(None, heaps))))
                    if parts not in seen:
                        seen.add(parts)
                        yield parts
        if count > 2:
            raise Incomplete("only some splits of a huge heap into three or more parts are listed")

    def count_ordered_pairs(self, total: int, target: int) -> int:
        pairs = 0
        for fixed, free, highs, odd in self.systems(total, 2, target):
            if fixed:
                pairs += 2
            elif free:
                least = (self.period.at(base) // self.period.saltus for base in free)
                too_low = sum(
                    high ^ highs - high == odd for limit in least for high in range(limit)
                )
                pairs += (1 << odd.bit_count()) - too_low
        return pairs


def _with_sum_and_xor(count: int, total: int, odd: int) -> Iterator[Parts]:
    """Up to three numbers, the first two of which share the bits that the XOR does not show."""
    if count == 1:
        yield (total,)
        return
    shared = (total - odd) // 2
    for first in submasks(odd & ~shared):
        for second in submasks(odd & ~shared & ~first) if count == 3 else [odd ^ first]:
            yield (shared | first, shared | second, odd ^ first ^ second)[:count]
