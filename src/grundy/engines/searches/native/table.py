"""Routines of the open-addressed table of positions. They are lifted and compiled, never called.

A slot is a key, then what is known of its position. The key of a sequence too long for a word has
30 bits of its hash, and the place in `items` of a record of its start and size. Each piece of such
a sequence has a slot too, with its key, so that its items are read only once.
"""

from grundy.ir.lifting.values import Primitive
from grundy.ir.objects.expansion import PIECE, SIZE_BITS
from grundy.ir.objects.runtime import TOP, TOP_LIMIT, USED, USED_LIMIT, Words, copy_items

# mixed(word) is a hash of 63 bits, and prefetch(slot) starts to load a slot. run_rule(key, start,
# size) runs the rule, and gives the work that it took, or else minus a status.
mixed, prefetch, run_rule = Primitive("mixed"), Primitive("prefetch"), Primitive("run_rule")
# stirred(word) is a quick step of a hash, and differ(one, other, size) compares two runs of items.
stirred, differ = Primitive("stirred"), Primitive("differ")

# Places in `state`, after those of the rule's program.
(
    TASK, FUEL, FRAME, ANSWER, RULE, BINDINGS, SHIFT, LAST_SLOT, FREE_SLOTS, STACK_SIZE, SCRATCH,
    RECORDS, RECORDS_LIMIT, BITS, ENDED, MOVED, OLD_SIZE, DEPTH, LISTED, OPTIONS, SPLITS_SEEN,
    WEIGHT,
) = range(USED_LIMIT + 1, USED_LIMIT + 23)  # fmt: skip
# Then come the code of each of the first letters, or -1, and the letter of each code.
LETTERS = 256
CODES, ALPHABET = 32, 32 + LETTERS
STATE_SIZE = ALPHABET + LETTERS

# Why a routine returns. The first three are as in `Stop`.
DONE, ESCAPED, OUT_OF_FUEL, STACK_FULL, TABLE_FULL, ITEMS_FULL = range(6)

KEY_BITS = 62
LONG, RECORD_BITS = 1 << KEY_BITS, 32
_RECORD, _SIZE, _PLACE = (1 << RECORD_BITS) - 1, (1 << SIZE_BITS) - 1, PIECE - 1
_HASH = (1 << KEY_BITS) - 1 - _RECORD


def home(state: Words, key: int, longs: bool) -> int:
    if longs and key < -LONG:
        key = ~key & _HASH
    return mixed(key) >> state[SHIFT] << 1


def find(state: Words, table: Words, key: int, longs: bool) -> int:
    """The slot that has a key, or else the empty one where it belongs."""
    slot = home(state, key, longs)
    while table[slot] != key and table[slot]:
        slot = slot + 2 & state[LAST_SLOT]
    return slot


def claim(state: Words, table: Words, slot: int, key: int) -> None:
    if not table[slot]:
        table[slot] = key
        state[FREE_SLOTS] -= 1


def rehash(state: Words, table: Words, old: Words, longs: bool) -> int:
    """Move some more of the slots of a smaller table."""
    first = state[MOVED]
    state[MOVED] = stop = min(first + state[FUEL], state[OLD_SIZE])
    for slot in range(first, stop, 2):
        if old[slot]:
            place = find(state, table, old[slot], longs)
            table[place] = old[slot]
            table[place + 1] = old[slot + 1]
    return DONE if stop == state[OLD_SIZE] else OUT_OF_FUEL


def packed(state: Words, items: Words, start: int, size: int, text: bool) -> int:
    """A 1 followed by the codes of some items, or 0 if they don't fit in a key."""
    bits = state[BITS]
    if size * bits > KEY_BITS or not bits:
        return 0
    key, excess, low = 1, 0, (1 << bits) - 1
    for place in range(start, start + size):
        code = items[place]
        if text:
            code = state[CODES + min(code, LETTERS - 1)]
        excess |= code
        key = key << bits | code & low
    return 0 if excess >> bits else key


def unpacked(state: Words, items: Words, key: int, text: bool) -> int:
    """Put the items of a key at the start of the scratch space, and give their number."""
    bits, start = state[BITS], state[SCRATCH]
    size = (key.bit_length() - 1) // bits
    for place in range(size):
        code = key >> (size - 1 - place) * bits & (1 << bits) - 1
        items[start + place] = state[ALPHABET + code] if text else code
    return size


def hashed(items: Words, start: int, size: int) -> int:
    """In four lanes, so that no multiplication waits for the last."""
    one, two, three, four, whole = size, 1, 2, 3, start + (size & ~3)
    for place in range(start, whole, 4):
        one, two = stirred(one ^ items[place]), stirred(two ^ items[place + 1])
        three, four = stirred(three ^ items[place + 2]), stirred(four ^ items[place + 3])
    for place in range(whole, start + size):
        one = stirred(one ^ items[place])
    return mixed(stirred(stirred(stirred(one) ^ two) ^ three) ^ four)


def interned(state: Words, table: Words, items: Words, start: int, size: int) -> int:
    """The one key of all the sequences with these items, or 0 if there is no room for it."""
    total = hashed(items, start, size) & _HASH
    state[FUEL] -= 20 + size
    slot = mixed(total) >> state[SHIFT] << 1
    while table[slot]:
        if ~table[slot] & ~_RECORD == LONG | total:
            record = ~table[slot] & _RECORD
            if items[record + 1] == size and not differ(items[record], start, size):
                return table[slot]
        slot = slot + 2 & state[LAST_SLOT]
    record, moves = state[RECORDS], start < state[TOP_LIMIT]
    if record + 2 + moves * size > state[RECORDS_LIMIT]:
        return 0
    state[RECORDS] = record + 2 + moves * size
    items[record] = record + 2 if moves else start
    items[record + 1] = size
    copy_items(record + 2, start, moves * size)
    claim(state, table, slot, ~(LONG | total | record))
    return table[slot]


def key_of_piece(state: Words, table: Words, items: Words, piece: int, text: bool) -> int:
    start, size = (~piece & _PLACE) >> SIZE_BITS, ~piece & _SIZE
    key = packed(state, items, start, size, text)
    if key:
        state[FUEL] -= size
        return key
    stays = start >= state[TOP_LIMIT]
    if stays:
        key = table[find(state, table, piece, False) + 1]
    if not key:
        key = interned(state, table, items, start, size)
        if stays and key:
            slot = find(state, table, piece, False)
            claim(state, table, slot, piece)
            table[slot + 1] = key
    return key


def size_of(items: Words, key: int) -> int:
    return items[(~key & _RECORD) + 1]


def listed(
    state: Words, table: Words, stack: Words, items: Words, key: int, first: int,
    longs: bool, text: bool,
) -> int:  # fmt: skip
    """Put the keys of a position's options on the stack, and give their end or minus a status.

    With the key 0, the one option is there already. As much room again is left after them.
    """
    if key:
        start, size, state[TOP] = state[SCRATCH], 0, state[SCRATCH]
        if longs and key < 0:
            start, size = items[~key & _RECORD], size_of(items, key)
        elif longs and state[BITS]:
            size = unpacked(state, items, key, text)
            state[TOP] += size
        state[USED] = first
        state[USED_LIMIT] = first + state[STACK_SIZE] >> 1
        work = run_rule(key, start, size)
        if work < 0:
            return work
        state[FUEL] -= work
    end = state[USED] if key else first + 1
    if state[FREE_SLOTS] < 2 * (end - first) * longs + 1:
        return -TABLE_FULL
    if longs:
        for place in range(first, end):
            if -LONG <= stack[place] < -PIECE:
                word = key_of_piece(state, table, items, stack[place], text)
                if not word:
                    return -ITEMS_FULL
                stack[place] = word
                prefetch(home(state, word, longs))
            else:
                prefetch(home(state, stack[place], longs))
    else:
        for place in range(first, end):
            prefetch(home(state, stack[place], longs))
    state[LISTED] += 1
    state[OPTIONS] += end - first
    state[FUEL] -= 30 + 6 * (end - first)
    return end
