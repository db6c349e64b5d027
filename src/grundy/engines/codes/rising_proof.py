"""Prove that a hexadecimal code keeps a period whose saltus is a power of 2.

docs/periods.md has the proof. Write heap n as o + q p and its value as q s + low. A heap's class
is its (o, low). What an option can reach then depends on the classes of its parts, so finitely
many checks cover every heap beyond a bound that the table must pass.
"""

from collections.abc import Callable

import numpy as np

from grundy.core.period import Period
from grundy.engines.arrays import Array
from grundy.engines.codes.code import Code

_MOST_WORK = 200_000_000


def rises_for_ever(
    code: Code, period: Period, known: int, check: Callable[[], None] = lambda: None
) -> int | None:
    """The last heap that the proof needs, if the law holds for ever given `known` heaps."""
    length, saltus = period.length, period.saltus
    start = max(period.preperiod, 1)
    if saltus < 0 or saltus.bit_count() != 1 or code.most_parts != 3:
        return None
    # Doubling the period and the saltus brings the early heaps down to q = 0.
    while max(period.run(range(start))) >= saltus or (
        max(period.run(range(start, start + length))) >= 2 * saltus
    ):
        if (start + 2 * length) ** 2 * saltus > _MOST_WORK:
            return None
        length, saltus = 2 * length, 2 * saltus
    if (start + length) ** 2 * saltus > _MOST_WORK:
        return None
    return _Certificate(code, period, start, length, saltus, check).last_heap_needed(known)


class _Certificate:
    """A set of classes, or of sums of them, is an array over [sum of o + shift, XOR of low]."""

    def __init__(
        self,
        code: Code,
        period: Period,
        start: int,
        length: int,
        saltus: int,
        check: Callable[[], None],
    ) -> None:
        self.check = check
        self.code, self.length, self.saltus = code, length, saltus
        self.shift = 3 * length
        self.span = self.shift + 3 * (start + length) + len(code.digits)
        levels = [divmod(period.at(heap), saltus) for heap in range(start + length)]
        classes = [(heap - q * length, low) for heap, (q, low) in enumerate(levels)]
        self.unbounded = classes[start:]  # these have a heap at every q >= 1
        self.grounded = [classes[heap] for heap in range(1, start + length) if not levels[heap][0]]
        self.early = classes[1:start]
        self.start = start

    def sums(self, *kinds: list[tuple[int, int]]) -> Array:
        """What one class of each kind, and an amount that leaves that many parts, add up to."""
        reached = np.zeros((self.span, self.saltus), bool)
        for take in self.code.amounts_leaving(len(kinds)):
            reached[self.shift + take, 0] = True
        lows = np.arange(self.saltus)
        for kind in kinds:
            before, reached = reached, np.zeros_like(reached)
            for offset, low in kind:
                reached |= np.roll(before[:, lows ^ low], offset, axis=0)
                self.check()
        return reached

    def last_heap_needed(self, known: int) -> int | None:
        free, ground, early = self.unbounded, self.grounded, self.early
        # Parts (T, 0, 0); parts (T, h, h); parts (0, h, h) or (h, h).
        alone = self.sums(free) | self.sums(free, ground) | self.sums(free, ground, ground)
        triple = self.sums(free, free, free)
        twins = self.sums(free, free) | self.sums(free, free, ground)
        loose = triple | self.sums(free, free) | self.sums(free, free, early)
        length = self.length
        # Beyond this many laps from a heap's own offset, no sum of classes lies.
        reach = self.span // length + 2
        for offset, low in free:
            here = self.shift + offset

            def at(sums: Array, laps: int, here: int = here) -> Array:
                row = here - laps * length
                return sums[row] if 0 <= row < self.span else np.zeros(self.saltus, bool)

            def paired(sums: Array, least: int) -> Array:
                """Lows with a sum at `least` laps, or an even number of laps more."""
                first = max(least, -reach - (least + reach) % 2)
                return np.asarray(np.any([at(sums, n) for n in range(first, reach + 3, 2)], axis=0))

            if at(alone, 0)[low] or paired(loose, 0)[low]:
                return None
            for drop in range(reach + 4):
                reached = at(alone, -drop) | paired(triple, 2 - drop)
                if not reached[: self.saltus if drop else low].all():
                    return None
            if not (paired(twins, -reach - 2).all() and paired(twins, -reach - 1).all()):
                return None
        last = self.start + length * (reach + 5)
        return last if last < known else None
