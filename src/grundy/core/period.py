"""Values that repeat, perhaps rising by a fixed saltus: g(n + length) = g(n) + saltus."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import accumulate, compress
from math import gcd
from operator import xor
from typing import overload

from grundy.core.integers import length as span_length
from grundy.core.range_sums import xor_of

_MOST_PICKLED = 1 << 25


class Computed(Sequence[int]):
    """The values of a function from 0 to below `size`, each computed when it is asked for."""

    def __init__(self, function: Callable[[int], int], size: int) -> None:
        self.function, self.size = function, size

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[int]:
        return map(self.function, range(self.size))

    def __reduce__(self) -> tuple[object, ...]:
        """The values themselves where they can be listed: the function may read a live table."""
        if self.size > _MOST_PICKLED:
            return Computed, (self.function, self.size)
        return tuple, (tuple(self),)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: int | slice) -> int | list[int]:
        chosen = range(self.size)[index]
        return self.function(chosen) if isinstance(chosen, int) else [*map(self.function, chosen)]


class Period:
    """`values` holds at least the first `preperiod + length` values."""

    def __init__(self, values: Sequence[int], preperiod: int, length: int, saltus: int = 0) -> None:
        self.values = values
        self.preperiod = preperiod
        self.length = length
        self.saltus = saltus
        self.end = preperiod + length

    def at(self, heap: int) -> int:
        if heap < self.end:
            return self.values[heap]
        laps, place = divmod(heap - self.preperiod, self.length)
        value = self.values[self.preperiod + place]
        # Negative entries mark cells without a value, and do not rise.
        return value + laps * self.saltus if value >= 0 else value

    def run(self, span: range) -> Sequence[int]:
        """The values of a range of heaps that is short enough to list."""
        if not span or self.saltus or span.step != 1:
            return list(map(self.at, span))
        found = list(self.values[span.start : span.stop]) if span.start < self.end else []
        while missing := len(span) - len(found):
            start = self.preperiod + (span.start + len(found) - self.preperiod) % self.length
            found += self.values[start : min(self.end, start + missing)]
        return found

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        """The heaps of an ascending range that have a value, in order."""
        once, repeating, stride = self._matches(value, span)
        yield from once
        for shift in range(0, span.stop, stride) if repeating else ():
            for heap in repeating:
                if heap + shift >= span.stop:
                    return
                yield heap + shift

    def count_with(self, value: int, span: range) -> int:
        once, repeating, stride = self._matches(value, span)
        return len(once) + sum(span_length(range(heap, span.stop, stride)) for heap in repeating)

    def xor_over(self, span: range) -> int | None:
        """The XOR of the values of an ascending range, or None if some heap has no value."""
        if self.end == 1 and self.saltus == 1 and not self.values[0]:
            return xor_of(span)
        if span.step == 1 and not self.saltus and span and self._prefixes:
            return self._xor_below(span.start) ^ self._xor_below(span.stop)
        early = span[: span_length(range(span.start, self.preperiod, span.step))]
        late, classes = span[len(early) :], self.length // gcd(self.length, span.step)
        once, lap = self.run(early), self.run(late[:classes])
        if min([0, *once, *lap]) < 0:
            return None
        total, rise = reduce(xor, once, 0), span.step * classes // self.length * self.saltus
        # Each class is a progression, whose low bits stay as they are.
        low = (rise & -rise).bit_length() - 1
        for place, first in enumerate(lap):
            count = span_length(late[place::classes])
            if rise:
                high, step = first >> low, rise >> low
                total ^= xor_of(range(high, high + count * step, step)) << low
            total ^= count % 2 * (first % (1 << low) if rise else first)
        return total

    @cached_property
    def _prefixes(self) -> list[int]:
        """The XOR below each heap of the first lap; or nothing, if that is long or has gaps."""
        values = self.values[: self.end] if self.end < 1 << 22 else [-1]
        return [*accumulate(values, xor, initial=0)] if min(values) >= 0 else []

    def _xor_below(self, stop: int) -> int:
        prefixes = self._prefixes
        laps = max(0, stop - self.preperiod) // self.length
        whole_lap = prefixes[self.end] ^ prefixes[self.preperiod]
        return prefixes[stop - laps * self.length] ^ laps % 2 * whole_lap

    def _matches(self, value: int, span: range) -> tuple[list[int], list[int], int]:
        """Matching heaps that stand alone, those that recur, and the distance they recur at."""
        early = span[: span_length(range(span.start, self.preperiod, span.step))]
        late = span[len(early) :]
        once = list(compress(early, map(value.__eq__, self.run(early))))
        lap = late[: self.length // gcd(self.length, span.step)]
        stride = span.step * self.length // gcd(self.length, span.step)
        if not self.saltus:
            return once, list(compress(lap, map(value.__eq__, self.run(lap)))), stride
        rise = stride // self.length * self.saltus
        reached = (
            heap + (value - start) // rise * stride
            for heap, start in zip(lap, self.run(lap), strict=True)
            if 0 <= start <= value and (value - start) % rise == 0
        )
        return once + sorted(heap for heap in reached if heap < span.stop), [], stride
