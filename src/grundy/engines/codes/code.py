"""A take-and-break code as data."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

# No condition; parts all different; not all equal; all equal.
Modifier = Literal["", "!", "?", "="]


class Digit(NamedTuple):
    """How many non-empty heaps a move may leave: any in `counts`, or `at_least` and more."""

    counts: frozenset[int]
    at_least: int | None = None
    modifier: Modifier = ""
    # Counts with a condition other than `modifier`, which is that of the largest count.
    exceptions: tuple[tuple[int, Modifier], ...] = ()

    def modifier_for(self, count: int) -> Modifier:
        return dict(self.exceptions).get(count, self.modifier) if self.exceptions else self.modifier

    def uniform_parts(self) -> list["Digit"]:
        """Digits without exceptions, whose moves together are those of this one."""
        rest = Digit(self.counts.difference(dict(self.exceptions)), self.at_least, self.modifier)
        return [rest, *(Digit(frozenset([n]), None, modifier) for n, modifier in self.exceptions)]

    def allows(self, count: int) -> bool:
        return count in self.counts or (self.at_least is not None and count >= self.at_least)

    def counts_for(self, rest: int) -> Iterator[int]:
        """The numbers of heaps that `rest` tokens may be left in."""
        open_from = rest + 1 if self.at_least is None else self.at_least
        yield from (count for count in sorted(self.counts) if count < open_from and count <= rest)
        yield from range(open_from, rest + 1)

    @property
    def most_parts(self) -> float:
        return max(self.counts, default=0) if self.at_least is None else float("inf")

    @property
    def is_zero(self) -> bool:
        return not self.counts and self.at_least is None


_ZERO = Digit(frozenset())


class Code(NamedTuple):
    """`digits[k]` governs taking k tokens. After them, `cycle` repeats for ever."""

    digits: tuple[Digit, ...]
    cycle: tuple[Digit, ...] = ()

    @classmethod
    def from_bits(cls, digits: list[int], cycle: tuple[int, ...] = ()) -> "Code":
        return cls(tuple(map(digit_from_bits, digits)), tuple(map(digit_from_bits, cycle)))

    def digit(self, take: int) -> Digit:
        if take < len(self.digits):
            return self.digits[take]
        return self.cycle[(take - len(self.digits)) % len(self.cycle)] if self.cycle else _ZERO

    def splitting_takes(self, heap: int) -> Iterator[tuple[int, Digit]]:
        """Each amount up to `heap` whose digit may leave two heaps or more."""
        endless = any(digit.most_parts >= 2 for digit in self.cycle)
        for take in range(heap + 1 if endless else min(heap + 1, len(self.digits))):
            if (digit := self.digit(take)).most_parts >= 2:
                yield take, digit

    @property
    def most_parts(self) -> float:
        return max(digit.most_parts for digit in self.digits + self.cycle)

    @property
    def has_modifiers(self) -> bool:
        return any(digit.modifier or digit.exceptions for digit in self.digits + self.cycle)

    @property
    def has_two_parts(self) -> bool:
        """Whether it is finite, leaves at most two heaps, and can leave two that differ."""
        splitting = [self.digits[take] for take in self.amounts_leaving(2)]
        return not self.cycle and self.most_parts == 2 and any(d.modifier != "=" for d in splitting)

    def amounts_leaving(self, count: int) -> list[int]:
        """The amounts, before the cycle, that may leave `count` heaps."""
        return [take for take, digit in enumerate(self.digits) if digit.allows(count)]


# For adding 1, 2, 3... tokens, the digit that says how the heap must then be split.
Added = tuple[Digit, ...]


def digit_from_bits(bits: int) -> Digit:
    return Digit(frozenset(count for count in range(bits.bit_length()) if bits >> count & 1))
