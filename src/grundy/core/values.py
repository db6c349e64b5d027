"""Grundy values, and what stands in for one where there is none."""

from collections.abc import Iterable
from enum import Enum
from functools import reduce
from operator import index, xor
from typing import Literal, NamedTuple

from grundy.core.errors import BadInput

Outcome = Literal["P", "N", "D"]
Certainty = Literal["proved", "conjectured"]
Quantity = Literal["values", "outcomes"]
# What a table may hold.
Measure = Literal["values", "outcomes", "remoteness", "suspense", "genus"]


class Unvalued(Enum):
    INSTANT_WIN = "the position offers WIN"
    POSITIVE = "the player to move wins, but the value is unknown"


INSTANT_WIN = Unvalued.INSTANT_WIN
POSITIVE = Unvalued.POSITIVE


class Infinite(NamedTuple):
    """Smith's infinite value. `exits` are the finite values among the options."""

    exits: frozenset[int]


Value = int | Infinite | Unvalued


def mex(values: Iterable[int]) -> int:
    """The least non-negative integer that is not among `values`."""
    return least_missing(set(_naturals(values, "mex")))


def nim_sum(values: Iterable[int]) -> int:
    """The XOR of `values`: the Grundy value of a sum whose parts have those values."""
    return reduce(xor, _naturals(values, "nim_sum"), 0)


def least_missing(seen: set[int]) -> int:
    value = 0
    while value in seen:
        value += 1
    return value


def lowest_clear_bit(bits: int) -> int:
    """The mex of a set held as the bits of an integer."""
    return (~bits & (bits + 1)).bit_length() - 1


def add_values(left: Value, right: Value) -> Value:
    """The value of a sum. POSITIVE may only be added to 0."""
    if isinstance(left, int) and isinstance(right, int):
        return left ^ right
    if INSTANT_WIN in (left, right):
        return INSTANT_WIN
    if isinstance(left, Unvalued) or isinstance(right, Unvalued):
        return POSITIVE
    if isinstance(left, int):
        left, right = right, left
    if isinstance(left, Infinite) and isinstance(right, int):
        return Infinite(frozenset(value ^ right for value in left.exits))
    return Infinite(frozenset())


def sum_of(values: Iterable[Value]) -> Value:
    total: Value = 0
    for value in values:
        total = add_values(total, value)
    return total


def outcome_of(value: Value) -> Outcome:
    if isinstance(value, Infinite):
        return "N" if 0 in value.exits else "D"
    return "P" if value == 0 else "N"


def check_quantity(of: str, *others: str) -> None:
    if of not in (known := ("values", "outcomes", *others)):
        listed = ", ".join(map(repr, known[:-1]))
        raise BadInput(f"of must be {listed} or {known[-1]!r}, not {of!r}")


def _naturals(values: Iterable[int], function: str) -> list[int]:
    try:
        numbers = list(map(index, values))
    except TypeError as error:
        raise BadInput(f"{function} takes an iterable of integers: {error}") from None
    if numbers and min(numbers) < 0:
        raise BadInput(f"{function} takes non-negative integers, and one is negative")
    return numbers
