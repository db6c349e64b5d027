"""Integers as sets of bits."""

from collections.abc import Iterator


def ones(mask: int) -> Iterator[int]:
    """The places of the set bits, lowest first."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def submasks(mask: int) -> Iterator[int]:
    """Every subset of the bits, in ascending order."""
    subset = 0
    while True:
        yield subset
        subset = subset - mask & mask
        if not subset:
            return
