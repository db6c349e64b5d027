"""The transposition table of the board search. Whole keys are stored, so no hit is false.

A bucket is one cache line: a version that is odd while a thread writes, three 32-bit facts, and
their three keys of two words. A reader that sees the version change takes it as a miss.
"""

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, kernel
from grundy.engines.kernels.vectors import claim, observe, publish, shift_down

BUCKET = 8
ENTRIES = 3
# A fact is EXACT and a value, or else the values that a position is known not to have, as bits.
REFUTABLE = 24
EXACT = 1 << REFUTABLE
KNOWLEDGE = 2 * EXACT - 1
EFFORT = REFUTABLE + 1
_HALF = 0xFFFFFFFF


@helper
def home(table: Array, low: int, high: int) -> int:
    mixed = (low ^ high * 0x2545F4914F6CDD1D) * -0x61C8864680B583EB
    mixed = (mixed ^ shift_down(mixed, 29)) * 0x3C79AC492BA7B653
    return int(shift_down(shift_down(mixed, 33) * (len(table) // BUCKET), 31) * BUCKET)


@helper
def _fact(table: Array, bucket: int, entry: int) -> int:
    return int(shift_down(observe(table, bucket + (entry + 1 >> 1)), 32 * (~entry & 1)) & _HALF)


@helper
def _has_key(table: Array, at: int, low: int, high: int) -> bool:
    return bool(observe(table, at) == low and observe(table, at + 1) == high)


@helper
def recall(table: Array, bucket: int, low: int, high: int) -> int:
    """What is known of a position, or 0."""
    version = observe(table, bucket)
    for entry in range(ENTRIES):
        if _has_key(table, bucket + 2 + 2 * entry, low, high):
            fact = _fact(table, bucket, entry)
            return 0 if version & 1 or observe(table, bucket) != version else fact & KNOWLEDGE
    return 0


@helper
def store(table: Array, low: int, high: int, fact: int, effort: int) -> int:
    """Add a fact, in place of the cheapest entry if need be. Returns 1 if the key is new."""
    bucket = home(table, low, high)
    version = observe(table, bucket)
    if version & 1 or not claim(table, bucket, version, version + 1):
        return 0
    chosen, least, new = 0, _HALF, 1
    for entry in range(ENTRIES):
        old = _fact(table, bucket, entry)
        if _has_key(table, bucket + 2 + 2 * entry, low, high):
            chosen, new, effort = entry, 0, max(effort, old >> EFFORT)
            fact = fact if fact & EXACT else old & KNOWLEDGE | (0 if old & EXACT else fact)
            break
        if old < least:
            chosen, least = entry, old
    publish(table, bucket + 3 + 2 * chosen, high)
    publish(table, bucket + 2 + 2 * chosen, low)
    word, shift = bucket + (chosen + 1 >> 1), 32 * (~chosen & 1)
    first = table[bucket] & ~_HALF | version + 2 & _HALF
    if chosen:
        publish(table, word, table[word] & ~(_HALF << shift) | (fact | effort << EFFORT) << shift)
    else:
        first = first & _HALF | (fact | effort << EFFORT) << 32
    publish(table, bucket, first)
    return new


@kernel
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


@kernel
def add_entries(entries: Array, table: Array) -> None:
    """Store what `list_entries` wrote."""
    for row in range(len(entries)):
        low, high, fact = entries[row, 0], entries[row, 1], entries[row, 2]
        store(table, low, high, fact & KNOWLEDGE, fact >> EFFORT)


@kernel
def move_entries(old: Array, table: Array) -> None:
    for bucket in range(0, len(old), BUCKET):
        for entry in range(ENTRIES):
            fact, at = _fact(old, bucket, entry), bucket + 2 + 2 * entry
            if fact:
                store(table, old[at], old[at + 1], fact & KNOWLEDGE, fact >> EFFORT)
