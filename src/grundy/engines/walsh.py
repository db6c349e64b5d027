"""The Walsh-Hadamard transform, which turns XOR convolution into multiplication."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.engines.arrays import Array

_MOST_SIGN_PATTERNS = 1 << 14


def walsh_hadamard(counts: Array, check: Callable[[], None] = lambda: None) -> Array:
    """The transform of an array along its first axis, whose length is a power of 2."""
    result = np.array(counts)
    half = 1
    while half < len(result):
        pairs = result.reshape(-1, 2, half, *result.shape[1:])
        pairs[:, 0], pairs[:, 1] = pairs[:, 0] + pairs[:, 1], pairs[:, 0] - pairs[:, 1]
        half *= 2
        check()
    return result


def spectrum(counts: dict[int, int], budget: Budget) -> Counter[int]:
    """How often each number occurs in the transform of a multiset of values."""
    values = list(counts)
    if max(values, default=0) >> 24:
        values = in_a_basis(values)
    size = 1 << max(values, default=0).bit_length()
    budget.require(32 * size, "the transform of the value counts")
    dense = np.zeros(size, np.int64 if sum(counts.values()) < 1 << 62 else object)
    dense[values] = list(counts.values())
    found, times = np.unique(walsh_hadamard(dense, budget.check), return_counts=True)
    return Counter(dict(zip(found.tolist(), times.tolist(), strict=True)))


def in_a_basis(values: list[int]) -> list[int]:
    """The same values under a linear map that packs them into as few bits as their rank."""
    basis: dict[int, tuple[int, int]] = {}
    packed = []
    for value in values:
        coordinates = 0
        while value:
            vector, bit = basis.setdefault(value.bit_length(), (value, 1 << len(basis)))
            value, coordinates = value ^ vector, coordinates ^ bit
        packed.append(coordinates)
    return packed


def rising_spectrum(
    climbs: list[tuple[int, int]], saltus: int, check: Callable[[], None] = lambda: None
) -> Counter[int]:
    """How often each number occurs in the transform of runs of values a power of 2 apart.

    A climb is `count` values from `first`, `saltus` apart, at any count.
    It is a difference of two prefixes 0..M of high parts. Under a mask whose lowest bit is
    j, a prefix sums to a number that only M and j fix, with a sign from the higher bits.
    """
    weights: dict[int, Array] = defaultdict(lambda: np.zeros(saltus, object))
    for first, count in climbs:
        high, low = divmod(first, saltus)
        weights[high + count][low] += 1
        weights[high][low] -= 1
    ends = list(weights)
    by_low_mask = np.array([walsh_hadamard(weights[end], check) for end in ends])
    width = max(ends).bit_length()
    found = Counter((np.array(ends, object) @ by_low_mask).tolist())
    for lowest in range(width):
        sums = [min(end % (2 << lowest), -end % (2 << lowest)) for end in ends]
        patterns = {0}
        for bit in range(lowest + 1, width):
            flips = sum((end >> bit & 1) << place for place, end in enumerate(ends))
            patterns |= {pattern ^ flips for pattern in patterns}
            if len(patterns) > _MOST_SIGN_PATTERNS:
                raise Infeasible("the period has too many different laps to count over")
        for pattern in patterns:
            check()
            signed = [-total if pattern >> place & 1 else total for place, total in enumerate(sums)]
            for total in np.array(signed, object) @ by_low_mask:
                found[total] += (1 << width - lowest - 1) // len(patterns)
    return found
