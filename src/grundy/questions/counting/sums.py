"""Count sums of several components, by the Walsh-Hadamard transform of the value counts.

With W(w) the sum over heaps of (-1)^(w . value), the share of P-positions among ordered choices
of K heaps is the mean of W^K over all masks w.
"""

from collections import Counter
from collections.abc import Mapping
from math import comb
from typing import NamedTuple

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION
from grundy.core.errors import Infeasible
from grundy.core.integers import brief, length
from grundy.engines.counting.series import cancelling
from grundy.engines.counting.work import long_work
from grundy.questions.counting.selection import Census, Tally, with_values

MOST_BITS = 1 << 20
_MOST_UNORDERED_WORK = 10**12


class Sums(NamedTuple):
    """How components are put together. Counts are right modulo `modulus`, if there is one."""

    heaps: range
    total: int | None
    unordered: bool
    modulus: int | None


def from_census(census: Census, sums: Sums, budget: Budget) -> Tally:
    """Without a total."""
    (masks, valued, choices), (heaps, _, unordered, modulus) = census, sums
    mask_count, most = masks.total(), heaps[-1]
    bits = most * choices.bit_length()
    if unordered:
        bits = min(bits, choices * most.bit_length())
        if bits > MOST_BITS or most * (bits + 5000) * len(masks) > _MOST_UNORDERED_WORK:
            raise Infeasible(
                f"an unordered count of {brief(most)} heaps is out of reach; "
                "ordered counts with a modulus go further"
            )
        every = comb(choices + most, most) - (heaps[0] and comb(choices + heaps[0] - 1, choices))
        losing = sum(n * _multisets(w, valued, heaps, budget) for w, n in masks.items())
    elif modulus is None and bits > MOST_BITS and choices > 1:
        raise too_long(bits)
    else:
        every, losing = _powers(choices, heaps, modulus), 0
        for w, n in masks.items():
            budget.check()
            # Working modulo modulus * mask_count keeps the division exact for any modulus.
            losing += n * _powers(w, heaps, modulus and modulus * mask_count)
    return Tally(losing // mask_count, every - losing // mask_count)


def with_total(counts: Mapping[tuple[int, int], int], sums: Sums, budget: Budget) -> Tally:
    """From how many components have each size and cell."""
    heaps, total, unordered, modulus = sums
    assert total is not None
    counts = {at: n for at, n in counts.items() if at[0] <= total and at[1] != NO_POSITION}
    values = with_values({cell: 1 for _, cell in counts})
    every = Counter[tuple[int, int]]()
    for (size, _), times in counts.items():
        every[size, 0] += times
    (least, _), (most, _) = min(every, default=(0, 0)), max(every, default=(0, 0))
    heaps = range(heaps.start, min(heaps.stop, total // least + 1) if least else heaps.stop)
    if not heaps or total > heaps[-1] * most:
        return Tally(0, 0)
    if modulus is None:
        # Choose which components are not empty, and what they are, or else choose each one.
        empty, choices = every[0, 0], every.total()
        sparse = total * (heaps[-1] * choices).bit_length() + heaps[-1] * (empty > 1) * empty
        bits = min(heaps[-1] * choices.bit_length(), sparse) + 2 * heaps.stop.bit_length()
        if bits > MOST_BITS:
            raise too_long(bits)
        modulus = 2 << bits
    work = long_work(budget, "so many heaps, values and totals are too much work")
    whole = cancelling(every, heaps, total, unordered, modulus, work)
    valued = {at: n for at, n in counts.items() if at[1] in values}
    # An exact count of them all is a closer bound.
    losing = cancelling(valued, heaps, total, unordered, sums.modulus or whole + 1, work)
    return Tally(losing, whole - losing)


def too_long(bits: int) -> Infeasible:
    return Infeasible(f"the count has about {brief(bits * 3 // 10)} digits; a modulus goes further")


def _powers(base: int, exponents: range, modulus: int | None) -> int:
    """The sum of some consecutive powers, perhaps reduced."""
    if base == 1:
        return length(exponents)
    if length(exponents) == 1:
        return pow(base, exponents.start, modulus)
    wider = modulus and modulus * abs(base - 1)
    return (pow(base, exponents.stop, wider) - pow(base, exponents.start, wider)) // (base - 1)


def _multisets(surplus: int, choices: int, heaps: range, budget: Budget) -> int:
    """The coefficients of some x^k in 1 / ((1 - x)^p (1 + x)^q), for p - q and p + q as given."""
    before, current, found = 0, 1, 0
    for size in range(heaps.stop):
        if not size % 256:
            budget.check()
        if size >= heaps.start:
            found += current
        before, current = current, (surplus * current + (choices + size - 1) * before) // (size + 1)
    return found
