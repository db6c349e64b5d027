"""Tables of hexadecimal codes, and of octal codes that repeat or never split.

A set of values is a row of 64-bit words.
"""

from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import clear, peek, shift_down, trailing_zeros

# For each bit of a value, the places in a word whose number lacks that bit.
_LACKING = tuple((2**64 - 1) // (2 ** (2**bit) + 1) for bit in range(6))


class Digits(NamedTuple):
    """A code, with bit k of a digit set where it may leave k heaps."""

    takes: Array  # the amounts before the cycle whose digit is not 0
    digits: Array
    cycle: Array
    cycle_start: int


class Splits(NamedTuple):
    """Rings with the values of each total in two parts and in three.

    One that no digit needs is empty, and triples need every total's pairs.
    """

    pairs: Array
    triples: Array


class Room(NamedTuple):
    seen: Array  # a byte for each value
    eights: Array  # the same bytes, as int64s
    groups: Array  # 64 sets
    options: Array  # and one more


@helper
def _find_pairs(values: Array, total: int, seen: Array, eights: Array, found: Array) -> None:
    clear(seen)
    for part in range(1, total // 2 + 1):
        seen[np.uint64(peek(values, part) ^ peek(values, total - part))] = 1
    for word in range(len(found)):
        bits = 0
        for byte in range(8):
            # One multiplication packs eight bytes of 0 or 1 into eight bits.
            bits |= (eights[8 * word + byte] * 0x0102040810204080 >> 56 & 255) << 8 * byte
        found[word] = bits


@helper
def _find_triples(values: Array, total: int, pairs: Array, groups: Array, found: Array) -> None:
    """XOR each smallest part's value into the pairs of the rest.

    Its high bits only choose the word. Its low six would shuffle the word's bits, so parts are
    gathered by those, and each of the 64 groups is shuffled once.
    """
    clear(groups)
    for part in range(1, total // 3 + 1):
        value = peek(values, part)
        group, rest, high = groups[value & 63], pairs[total - part], value >> 6
        for word in range(len(found)):
            group[np.uint64(word)] |= peek(rest, word ^ high)
    for bit in range(5, -1, -1):
        distance, lacking = 1 << bit, _LACKING[bit]
        for low in range(distance):
            for word in range(len(found)):
                bits = groups[low + distance, word]
                swapped = (bits & lacking) << distance | shift_down(bits, distance) & lacking
                groups[low, word] |= swapped
    for word in range(len(found)):
        found[word] = groups[0, word]


@helper
def _add_reach(into: Array, values: Array, splits: Splits, digit: int, rest: int) -> None:
    """Add the values of the ways in which a digit may leave `rest` tokens."""
    if rest == 0:
        into[0] |= digit & 1
        return
    if digit & 2:
        value = peek(values, rest)
        into[value >> 6] |= 1 << (value & 63)
    for count in 2, 3:
        if digit >> count & 1:
            ring = splits[count - 2]
            reached = ring[rest % len(ring)]
            for word in range(len(into)):
                into[word] |= reached[word]


@lean_kernel
def tabulate(
    values: Array,
    known: int,
    start: int,
    stop: int,
    code: Digits,
    splits: Splits,
    repeated: Array,
    room: Room,
) -> tuple[int, int]:
    """Go through heaps start..stop, computing those from `known` on.

    `repeated[place, residue]` gathers what each digit of the cycle has reached. Returns where it
    stopped, and the value that was too large, or 0.
    """
    takes, digits, cycle, cycle_start = code
    pairs, triples = splits
    words = repeated.shape[2]
    seen, eights, groups, options = room
    for heap in range(start, stop):
        if len(pairs):
            _find_pairs(values, heap, seen, eights, pairs[heap % len(pairs)])
        if len(triples) and heap + len(triples) >= known:
            _find_triples(values, heap, pairs, groups, triples[heap % len(triples)])
        clear(options)
        for index in range(len(takes)):
            if takes[index] <= heap:
                _add_reach(options, values, splits, digits[index], heap - takes[index])
        for place in range(min(len(cycle), heap - cycle_start + 1)):
            gathered = repeated[place, heap % len(cycle)]
            _add_reach(gathered, values, splits, cycle[place], heap - cycle_start - place)
            for word in range(words):
                options[word] |= gathered[word]
        if heap < known:
            continue
        value = 64 * words
        for word in range(words):
            if ~options[word]:
                value = 64 * word + trailing_zeros(~options[word])
                break
        if value == 64 * words or value >> 8 * values.itemsize:
            return heap, value
        values[heap] = value
    return stop, 0
