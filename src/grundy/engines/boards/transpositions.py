"""The transposition tables of the board search. Whole keys are stored, so no hit is false.

A bucket is one cache line: a version that is odd while a thread writes, three 32-bit facts, and
their three keys of two words. A reader that sees the version change takes it as a miss.
"""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.boards.packs import Pack, finish_reads, load, occupied
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import claim, observe, publish, shift_down, trailing_zeros

BUCKET = 8
ENTRIES = 3
# A fact is EXACT and a value, or else the values that a position is known not to have, as bits.
REFUTABLE = 24
EXACT = 1 << REFUTABLE
KNOWLEDGE = 2 * EXACT - 1
EFFORT = REFUTABLE + 1
_HALF = 0xFFFFFFFF
_MIXERS = 0x2545F4914F6CDD1D, -0x61C8864680B583EB, 0x3C79AC492BA7B653


class Tables(NamedTuple):
    """Few pieces get a value, and most lookups want only those. So they are kept apart."""

    values: Array
    refutations: Array


@helper
def home(table: Array, low: int, high: int) -> int:
    mixed = (low ^ high * _MIXERS[0]) * _MIXERS[1]
    mixed = (mixed ^ shift_down(mixed, 29)) * _MIXERS[2]
    return int(shift_down(shift_down(mixed, 33) * shift_down(len(table), 3), 31) * BUCKET)


@helper
def homes(table: Array, low: Pack, high: Pack) -> Pack:
    mixed = (low ^ high * _MIXERS[0]) * _MIXERS[1]
    mixed = (mixed ^ mixed >> 29) * _MIXERS[2]
    return ((mixed >> 33) * (len(table) >> 3 & (1 << 31) - 1) >> 31) * BUCKET


@helper
def _fact(table: Array, bucket: int, entry: int) -> int:
    return int(shift_down(observe(table, bucket + (entry + 1 >> 1)), 32 * (~entry & 1)) & _HALF)


@helper
def _entry_of(table: Array, bucket: int, low: int, high: int) -> int:
    """The entry that has a key, or else -1."""
    line = load(table, bucket)
    finish_reads()
    places = occupied(line == low) & occupied(line == high) >> 1 & 0b1010100
    return int((trailing_zeros(places) >> 1 & 3) - 1)


@helper
def recall(table: Array, bucket: int, low: int, high: int) -> int:
    """What is known of a position, or 0."""
    version, entry = observe(table, bucket), _entry_of(table, bucket, low, high)
    fact = _fact(table, bucket, entry) & KNOWLEDGE & ~(entry >> 63)
    return 0 if version & 1 | observe(table, bucket) ^ version else fact


@helper
def known_of(tables: Tables, low: int, high: int) -> int:
    values, refutations = tables
    fact = recall(values, home(values, low, high), low, high)
    return fact or recall(refutations, home(refutations, low, high), low, high)


@helper
def store(tables: Tables, low: int, high: int, fact: int, effort: int) -> int:
    """Add a fact, in place of the cheapest entry if need be. Returns 1 if the key is new."""
    table = tables.values if fact & EXACT else tables.refutations
    bucket = home(table, low, high)
    version = observe(table, bucket)
    if version & 1 or not claim(table, bucket, version, version + 1):
        return 0
    chosen = _entry_of(table, bucket, low, high)
    new = chosen < 0
    if new:
        cheapest = 1 << 62
        for entry in range(ENTRIES):
            cheapest = min(cheapest, _fact(table, bucket, entry) << 2 | entry)
        chosen = cheapest & 3
    else:
        old = _fact(table, bucket, chosen)
        fact, effort = fact | old & KNOWLEDGE, max(effort, old >> EFFORT)
    publish(table, bucket + 3 + 2 * chosen, high)
    publish(table, bucket + 2 + 2 * chosen, low)
    word, shift = bucket + (chosen + 1 >> 1), 32 * (~chosen & 1)
    first = table[bucket] & ~_HALF | version + 2 & _HALF
    if chosen:
        publish(table, word, table[word] & ~(_HALF << shift) | (fact | effort << EFFORT) << shift)
    else:
        first = first & _HALF | (fact | effort << EFFORT) << 32
    publish(table, bucket, first)
    return int(new)


@lean_kernel
def list_entries(table: Array, least_effort: int, entries: Array) -> int:
    """Write the key and the fact of each entry that took so much effort, and count them."""
    count = 0
    for bucket in range(0, len(table), BUCKET):
        version, before = observe(table, bucket), count
        for entry in range(ENTRIES):
            fact, at = _fact(table, bucket, entry), bucket + 2 + 2 * entry
            if fact and fact >> EFFORT >= least_effort:
                entries[count, 0], entries[count, 1] = observe(table, at), observe(table, at + 1)
                entries[count, 2], count = fact, count + 1
        if version & 1 or observe(table, bucket) != version:
            count = before
    return count


@lean_kernel
def add_entries(entries: Array, tables: Tables) -> None:
    """Store what `list_entries` wrote."""
    for row in range(len(entries)):
        low, high, fact = entries[row, 0], entries[row, 1], entries[row, 2]
        store(tables, low, high, fact & KNOWLEDGE, fact >> EFFORT)
