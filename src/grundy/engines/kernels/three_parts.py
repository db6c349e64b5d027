"""Tables of hexadecimal codes, and of octal codes that repeat or never split."""

from typing import Any

import numpy as np

from grundy.engines.kernels.jit import Array, helper, kernel
from grundy.engines.kernels.vectors import peek, trailing_zeros


@helper
def _add_reach(into: Array, values: Array, pairs: Array, digit: int, rest: int) -> None:
    """Add the values of leaving `rest` tokens in at most two heaps."""
    if rest == 0:
        into[0] |= digit & 1
        return
    if digit & 2:
        value = peek(values, rest)
        into[value >> 6] |= 1 << (value & 63)
    if digit & 4:
        for word in range(len(into)):
            into[word] |= pairs[word, rest % pairs.shape[1]]


@helper
def _has_triple(values: Array, pairs: Array, heap: int, value: int, triples: Array) -> bool:
    for part in range(1, heap // 3 + 1):
        wanted = value ^ peek(values, part)
        for take in triples:
            if heap - take - part < 2:
                break
            if (
                peek(pairs, (wanted >> 6) * pairs.shape[1] + heap - take - part) >> (wanted & 63)
                & 1
            ):
                return True
    return False


@kernel
def tabulate(
    values: Array, known: int, start: int, stop: int, code: Any, pairs: Array, repeated: Array
) -> tuple[int, int]:
    """Go through heaps start..stop, computing those from `known` on.

    `code` is (takes, their digits, the takes that leave three heaps, the cycle, its first take).
    `pairs[word, total]` holds the values of two-part splits, in a ring unless triples need them
    all; with no columns there are none. `repeated[place, residue]` gathers what each digit of the
    cycle has reached. Returns where it stopped, and the value that was too large, or 0.
    """
    takes, digits, triples, cycle, cycle_start = code
    words = repeated.shape[2]
    seen, options = np.zeros(64 * words, np.uint8), np.zeros(words, np.int64)
    for heap in range(start, stop):
        if pairs.shape[1]:
            seen[:] = 0
            for part in range(1, heap // 2 + 1):
                seen[np.uint64(peek(values, part) ^ peek(values, heap - part))] = 1
            for word in range(words):
                # One multiplication packs eight bytes of 0 or 1 into eight bits.
                bits = 0
                for byte in range(8):
                    eight = seen.view(np.int64)[8 * word + byte]
                    bits |= (eight * 0x0102040810204080 >> 56 & 255) << 8 * byte
                pairs[word, heap % pairs.shape[1]] = bits
        options[:] = 0
        for index in range(len(takes)):
            if takes[index] <= heap:
                _add_reach(options, values, pairs, digits[index], heap - takes[index])
        for place in range(min(len(cycle), heap - cycle_start + 1)):
            gathered = repeated[place, heap % len(cycle)]
            _add_reach(gathered, values, pairs, cycle[place], heap - cycle_start - place)
            options |= gathered
        if heap < known:
            continue
        value = 64 * words
        for word in range(words):
            missing = ~options[word]
            while missing and len(triples):
                if not _has_triple(
                    values, pairs, heap, 64 * word + trailing_zeros(missing), triples
                ):
                    break
                missing &= missing - 1
            if missing:
                value = 64 * word + trailing_zeros(missing)
                break
        if value == 64 * words or value >> 8 * values.itemsize:
            return heap, value
        values[heap] = value
    return stop, 0
