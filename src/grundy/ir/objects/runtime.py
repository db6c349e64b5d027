"""Routines on runs of `items`, each given by its start and size. They are lifted, never called.

No run is changed once it is made. `state[TOP]` is where the next one goes.
"""

from collections.abc import MutableSequence

from grundy.ir.lifting.values import Primitive

Words = MutableSequence[int]

# Places in `state`: the free part of `items`, and then that of `stack`, which takes the options.
TOP, TOP_LIMIT, USED, USED_LIMIT = range(4)
# copy_items(target, source, size), and the place of the lowest bit of a word that is not 0.
copy_items, lowest_bit = Primitive("copy_items"), Primitive("lowest_bit")
_ZERO, _MINUS = 48, 45


def reserved(state: Words, size: int) -> int:
    start = state[TOP]
    if start + size > state[TOP_LIMIT]:
        raise MemoryError
    state[TOP] = start + size
    return start


def copied(state: Words, start: int, size: int) -> int:
    target = reserved(state, size)
    copy_items(target, start, size)
    return target


def lengthened(state: Words, start: int, size: int, more: int) -> int:
    """The start of an equal run that has room after it. The newest run need not move."""
    if start + size == state[TOP]:
        reserved(state, more)
        return start
    target = reserved(state, size + more)
    copy_items(target, start, size)
    return target


def shared(items: Words, one: int, other: int, size: int) -> int:
    """How many items two runs have in common at their starts, up to `size`."""
    place = 0
    while place < size and items[one + place] == items[other + place]:
        place += 1
    return place


def order(items: Words, one: int, size: int, other: int, other_size: int) -> int:
    """A number with the sign of the comparison of two runs."""
    place = shared(items, one, other, min(size, other_size))
    if place == min(size, other_size):
        return size - other_size
    return 1 if items[one + place] > items[other + place] else -1


def found(items: Words, start: int, size: int, wanted: int, length: int) -> int:
    for place in range(size - length + 1):
        if shared(items, start + place, wanted, length) == length:
            return place
    return -1


def occurrences(items: Words, start: int, size: int, wanted: int, length: int) -> int:
    place = total = 0
    while place + length <= size:
        if shared(items, start + place, wanted, length) == length:
            total += 1
            place += max(length, 1)
        else:
            place += 1
    return total


def replaced(
    state: Words, items: Words, text: tuple[int, int], old: tuple[int, int], new: tuple[int, int],
    times: int,
) -> tuple[int, int]:  # fmt: skip
    """As `str.replace`, where `old` is not empty."""
    (start, size), first = text, state[TOP]
    while times:
        place = found(items, start, size, old[0], old[1])
        if place < 0:
            break
        copied(state, start, place)
        copied(state, new[0], new[1])
        start, size, times = start + place + old[1], size - place - old[1], times - 1
    copied(state, start, size)
    return first, state[TOP] - first


def margin(items: Words, first: int, step: int, size: int, among: int, count: int) -> int:
    """How many items in a row, from `first` on, are among some others."""
    place = 0
    while place < size and found(items, among, count, first + place * step, 1) >= 0:
        place += 1
    return place


def stepped(state: Words, items: Words, first: int, step: int, size: int) -> int:
    target = reserved(state, size)
    for place in range(size):
        items[target + place] = items[first + place * step]
    return target


def repeated(state: Words, start: int, size: int, times: int) -> int:
    target = reserved(state, size * times)
    for lap in range(times):
        copy_items(target + lap * size, start, size)
    return target


def in_order(state: Words, items: Words, start: int, size: int) -> int:
    """By insertion, since a move seldom puts much out of order."""
    target = reserved(state, size)
    for count in range(size):
        item, place = items[start + count], target + count
        while place > target and items[place - 1] > item:
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
    return target


def digit(letter: int) -> int:
    if not _ZERO <= letter < _ZERO + 10:
        raise ValueError
    return letter - _ZERO


def number_of(items: Words, start: int, size: int) -> int:
    """What plain decimal digits stand for. Anything else is left to Python."""
    if not size:
        raise ValueError
    number = 0
    for place in range(start, start + size):
        number = 10 * number + digit(items[place])
    return number


def digits_of(state: Words, items: Words, number: int) -> tuple[int, int]:
    size, rest = 1 + (number < 0), abs(number)
    while rest > 9:
        size, rest = size + 1, rest // 10
    start, rest = reserved(state, size), abs(number)
    for place in range(size):
        items[start + size - 1 - place] = _ZERO + rest % 10
        rest //= 10
    if number < 0:
        items[start] = _MINUS
    return start, size
