"""Closed forms for the bits of the numbers in a range."""

from grundy.core.integers import length


def floor_sum(count: int, divisor: int, step: int, start: int) -> int:
    """The sum of (start + i * step) // divisor over `count` values of i from 0, all naturals."""
    total, sign = 0, 1
    while count:
        (slope, step), (level, start) = divmod(step, divisor), divmod(start, divisor)
        rows = (start + (count - 1) * step) // divisor
        total += sign * (slope * count * (count - 1) // 2 + (level + rows) * count)
        # What was counted too much is the lattice points above the line, taken row by row.
        count, divisor, step, start, sign = rows, step, divisor, divisor - start + step - 1, -sign
    return total


def with_bit(span: range, bit: int) -> int:
    """How many numbers of an ascending range have a bit set."""
    if span.step == 1 and span:
        return _below(span.stop, bit) - _below(span.start, bit)
    line = span.step, span.start
    return floor_sum(length(span), 1 << bit, *line) - 2 * floor_sum(length(span), 2 << bit, *line)


def _below(stop: int, bit: int) -> int:
    return (stop >> bit + 1 << bit) + max(0, stop % (2 << bit) - (1 << bit))


def xor_of(span: range) -> int:
    """The XOR of an ascending range."""
    if not span:
        return 0
    if span.step == 1:
        return _xor_below(span.stop) ^ _xor_below(span.start)
    return sum(with_bit(span, bit) % 2 << bit for bit in range(span[-1].bit_length()))


def _xor_below(stop: int) -> int:
    return (0, stop - 1, 1, stop)[stop % 4]
