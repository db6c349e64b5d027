"""Values of any take-and-break code in plain Python, from the sets of values that splits reach.

A set of values is held as the bits of an integer.
"""

from collections.abc import Callable, Sequence
from functools import cache
from operator import xor

from grundy.core.values import lowest_clear_bit
from grundy.engines.codes.code import Added, Code, Digit

Pairs = Callable[[Sequence[int], int, int], int]


@cache
def _without_bit(bit: int, size: int) -> int:
    """The set of values below `size` that lack `bit`."""
    return ((1 << size) - 1) // ((1 << bit) + 1)


def _shifted(bits: int, value: int) -> int:
    """The set with `value` XORed into each member."""
    while value and bits:
        half = value & -value
        value ^= half
        lower = _without_bit(half, 1 << max(bits.bit_length(), half).bit_length())
        bits = (bits & lower) << half | bits >> half & lower
    return bits


def _with_one_more(values: Sequence[int], fewer: list[int], total: int) -> int:
    """What `total` reaches with one part more than the splits in `fewer`."""
    by_value: dict[int, int] = {}
    for part in range(1, len(values)):
        by_value[values[part]] = by_value.get(values[part], 0) | fewer[total - part]
    reached = 0
    for value, bits in by_value.items():
        reached |= _shifted(bits, value)
    return reached


def pair_values(values: Sequence[int], total: int, half: int) -> int:
    """What `total` reaches in two parts, of which the smaller is at most `half`."""
    pairs = set(map(xor, values[1 : half + 1], values[total - half : total][::-1]))
    return sum(1 << value for value in pairs)


class _Splits:
    """`levels[count][total]`: the values of splits into `count` parts, from 2 up.

    With `open_ended`, into `count` parts or more. With `unequal`, not all of them equal: such a
    split of three parts or more always has a part that leaves another such split. Each level
    goes one total further than the last, which is as far as the known heaps reach.
    """

    def __init__(self, top: int, open_ended: bool, unequal: bool) -> None:
        self.open_ended, self.unequal = open_ended, unequal
        self.pairs: Pairs = pair_values
        self.levels: dict[int, list[int]] = {n: [0] * (n - 2) for n in range(2, top + 1)}

    def extend(self, values: Sequence[int], total: int, check: Callable[[], None]) -> None:
        half = max(0, total - self.unequal) // 2
        bits = self.pairs(values, total, half)
        if self.open_ended:
            bits |= _with_one_more(values, self.levels[2], total)
        for count, level in self.levels.items():
            if count > 2:
                check()
                fewer = self.levels[count - 1]
                bits = _with_one_more(values, fewer, total + count - 2)
            level.append(bits)


class _DistinctSplits(_Splits):
    """The values of splits into parts all different: a knapsack that takes each heap once."""

    def __init__(self, top: int, open_ended: bool, lead: int) -> None:
        """Splits into known heaps are kept for totals up to `lead` beyond the next heap."""
        self.top, self.open_ended, self.lead, self.horizon = top, open_ended, lead, 0

    def extend(self, values: Sequence[int], total: int, check: Callable[[], None]) -> None:
        first = total - 1
        if total + self.lead >= self.horizon:
            self.horizon, first = 2 * total + self.lead + 16, 1
            self.levels = {count: [0] * self.horizon for count in range(self.top + 1)}
            self.levels[0][0] = 1
        for part in range(max(first, 1), total):
            check()
            for reach in range(self.horizon - 1, part - 1, -1):
                for count in range(1, self.top + 1):
                    fewer = self.levels[count - 1][reach - part]
                    if self.open_ended and count == 1:
                        fewer |= self.levels[1][reach - part]
                    self.levels[count][reach] |= _shifted(fewer, values[part])


class CodeSets:
    """Computes one heap after another. `work` grows in nominal nanoseconds."""

    def __init__(self, code: Code, added: Added = ()) -> None:
        self.code, self.added = code, added
        self.values: list[int] = []
        self.work = 0
        # What each digit can make of each number of tokens left.
        self.reach: dict[Digit, list[int]] = {
            digit: [] for digit in code.digits + code.cycle if not digit.is_zero
        }
        self.finite = [
            (take, self.reach[digit]) for take, digit in enumerate(code.digits) if not digit.is_zero
        ]
        self.repeated = [
            (len(code.digits) + place, self.reach[digit], [0] * len(code.cycle))
            for place, digit in enumerate(code.cycle)
            if not digit.is_zero
        ]
        tops: dict[tuple[str, bool], int] = {}
        self.uniform = {digit: digit.uniform_parts() for digit in (*self.reach, *added)}
        uniform = [part for parts in self.uniform.values() for part in parts]
        for digit in uniform:
            for family, count in self.needs(digit):
                tops[family] = max(count, tops.get(family, 0))
        self.splits = {
            (modifier, open_ended): _DistinctSplits(top, open_ended, len(added))
            if modifier == "!" and (top > 2 or open_ended)
            else _Splits(top, open_ended, unequal=modifier != "")
            for (modifier, open_ended), top in tops.items()
        }
        self.token_work = sum(
            25 if (top == 2 and not open_ended) else (2500 if modifier == "!" else 350) * top
            for (modifier, open_ended), top in tops.items()
        )
        self.token_work += 20 * sum(digit.modifier == "=" for digit in uniform)

    def use(self, pairs: Pairs) -> None:
        """Take a quicker `pair_values`. `work` is counted as before."""
        for splits in self.splits.values():
            splits.pairs = pairs

    @staticmethod
    def needs(digit: Digit) -> list[tuple[tuple[str, bool], int]]:
        """The families and numbers of parts, from 2 up, that a digit draws on."""
        if digit.modifier == "=":
            return []
        needs = [((str(digit.modifier), False), count) for count in digit.counts if count >= 2]
        if digit.at_least is not None:
            needs.append(((digit.modifier, True), max(2, digit.at_least)))
        return needs

    def next_value(self, check: Callable[[], None] = lambda: None) -> int:
        """The next heap's value. If `check` raises, these sets are of no further use."""
        heap = len(self.values)
        for splits in self.splits.values():
            splits.extend(self.values, heap, check)
        for digit, reach in self.reach.items():
            reach.append(self.split_values(digit, heap))
        options = 0
        for more, digit in enumerate(self.added, 1):
            options |= self.split_values(digit, heap + more)
        for take, reach in self.finite:
            if take > heap:
                break
            options |= reach[heap - take]
        for take, reach, by_residue in self.repeated:
            if take <= heap:
                by_residue[heap % len(by_residue)] |= reach[heap - take]
                options |= by_residue[heap % len(by_residue)]
        value = lowest_clear_bit(options)
        self.values.append(value)
        for digit, reach in self.reach.items():
            if heap and digit.allows(1):
                reach[heap] |= 1 << value
        sources = len(self.finite) + len(self.repeated) + 10 * len(self.reach)
        self.work += (
            2000 + (60 + value // 50) * sources + heap * self.token_work * (1 + value // 200)
        )
        return value

    def split_values(self, digit: Digit, total: int) -> int:
        """The values that a digit makes of `total` tokens, other than as one heap."""
        bits = int(total == 0 and digit.allows(0))
        for part in self.uniform[digit]:
            for family, count in self.needs(part):
                bits |= self.splits[family].levels[count][total]
            for count in part.counts_for(total) if part.modifier == "=" else ():
                if count >= 2 and total % count == 0:
                    bits |= 1 << (self.values[total // count] if count % 2 else 0)
        return bits
