"""The two searches, with explicit stacks. They are lifted and compiled, never called.

A frame is a few words, followed by the options of its position. The first frame has the key 0, and
the position that is asked about as its one option. A search that meets an open position escapes.
Those that it has open then stay so for ever, which leaves them, and all above them, to Python.
"""

from grundy.core.cells import WINS_AT_ONCE
from grundy.engines.searches.native.table import (
    ANSWER,
    BITS,
    DEPTH,
    DONE,
    ENDED,
    ESCAPED,
    FRAME,
    FREE_SLOTS,
    FUEL,
    KEY_BITS,
    OUT_OF_FUEL,
    SPLITS_SEEN,
    TABLE_FULL,
    TASK,
    WEIGHT,
    claim,
    find,
    listed,
    rehash,
    size_of,
)  # fmt: skip
from grundy.ir.objects.expansion import PIECE, WIN_WORD
from grundy.ir.objects.runtime import Words, lowest_bit

SEARCH, REHASH, UNWIND = range(3)
# What a slot knows: minus the bits of the values that are refuted, or OPEN, or a cell + EXACT.
OPEN, EXACT = 1, 4
_WINS = WINS_AT_ONCE + EXACT
# Places in a frame. END is 0 until its options are listed.
PARENT, KEY, END, CURSOR, SEEN, TOTAL, LEFT, LARGE, HEADER = range(9)
REFUTED, ASKED, TESTED, STOP = SEEN, TOTAL, LEFT, LARGE
# How a key tells how hard its position is: by its size, its bits, or the length of its bits.
BY_SIZE, BY_MEMBERS, BY_LENGTH = range(3)
_SMALL_VALUES = (1 << KEY_BITS) - 1
_ORDERED_OPTIONS, _HEAVIEST, _PLACE_BITS = 256, 1 << 14, 29


def unwind(state: Words, table: Words, stack: Words, longs: bool, refutes: bool) -> int:
    """Close some more of the open positions, for a search that is given up."""
    for _ in range(state[FUEL] >> 6):
        frame = state[FRAME]
        if not frame:
            return DONE
        slot = find(state, table, stack[frame + KEY], longs)
        table[slot + 1] = -stack[frame + REFUTED] if refutes else 0
        state[FRAME] = stack[frame + PARENT]
    return OUT_OF_FUEL


def opened(state: Words, table: Words, stack: Words, slot: int, key: int, place: int) -> int:
    """Push a frame for a position, at a place."""
    claim(state, table, slot, key)
    stack[place + PARENT], stack[place + KEY], stack[place + END] = state[FRAME], key, 0
    stack[place + REFUTED] = -table[slot + 1]
    table[slot + 1] = OPEN
    state[FRAME] = place
    state[DEPTH] += 1
    return place


def close(state: Words, table: Words, stack: Words, known: int, longs: bool) -> None:
    frame = state[FRAME]
    table[find(state, table, stack[frame + KEY], longs) + 1] = known
    state[FRAME] = stack[frame + PARENT]
    state[DEPTH] -= 1


def least_large(stack: Words, first: int, stop: int, marks: int) -> int:
    """The least value from KEY_BITS up that is not among those from `first` to `stop`."""
    for place in range(stop - first + 1):
        stack[marks + place] = 0
    for place in range(first, stop):
        stack[marks + min(stack[place] - KEY_BITS, stop - first)] = 1
    place = 0
    while place < stop - first and stack[marks + place]:
        place += 1
    return KEY_BITS + place


def values(
    state: Words, table: Words, stack: Words, items: Words, old: Words, *,
    longs: bool, text: bool, splits: bool,
) -> int:  # fmt: skip
    """The mex of all options. Small values are bits, and large ones take their options' places."""
    if state[TASK] == REHASH:
        return rehash(state, table, old, longs)
    if state[TASK] == UNWIND:
        return unwind(state, table, stack, longs, False)
    while state[FUEL] > 0:
        frame = state[FRAME]
        first, end = frame + HEADER, stack[frame + END]
        cursor, seen, large = stack[frame + CURSOR], stack[frame + SEEN], stack[frame + LARGE]
        total, left = stack[frame + TOTAL], stack[frame + LEFT]
        if not end:
            end = listed(state, table, stack, items, stack[frame + KEY], first, longs, text)
            if end < 0:
                return -end
            stack[frame + END] = end
            cursor, seen, large, total, left = first, 0, first, 0, 0
        known, slot, word = EXACT, 0, 0
        while cursor < end:
            word = stack[cursor]
            if word < 0 and word > -PIECE:
                if not splits or word == WIN_WORD:
                    break
                state[SPLITS_SEEN], total, left = 1, 0, ~word - 1
                seen |= not left
                cursor += 1
                continue
            slot = find(state, table, word, longs)
            known = table[slot + 1]
            if known <= OPEN:
                break
            cursor += 1
            value = known - EXACT
            if splits and left:
                total, left = total ^ value, left - 1
                if value < 0:
                    cursor, left = cursor + left, 0
                if left or value < 0:
                    continue
                value = total
            if 0 <= value < KEY_BITS:
                seen |= 1 << value
            elif value > 0:
                stack[large] = value
                large += 1
        if known == OPEN:
            return ESCAPED
        if not known:
            stack[frame + CURSOR], stack[frame + LARGE] = cursor, large
            stack[frame + SEEN], stack[frame + TOTAL], stack[frame + LEFT] = seen, total, left
            if state[FREE_SLOTS] < 1:
                return TABLE_FULL
            opened(state, table, stack, slot, word, end)
        elif not frame:
            state[ANSWER] = known
            return DONE
        else:
            value = lowest_bit(~seen) if end > first else state[ENDED]
            if cursor < end:
                value = WINS_AT_ONCE
            elif seen == _SMALL_VALUES:
                value = least_large(stack, first, large, end)
            close(state, table, stack, value + EXACT, longs)
    return OUT_OF_FUEL


def weight(state: Words, items: Words, key: int) -> int:
    """A guess at how hard a position is."""
    if key < 0:
        return min(size_of(items, key), _HEAVIEST)
    if state[WEIGHT] == BY_MEMBERS:
        return (key - 1).bit_count()
    if state[WEIGHT] == BY_LENGTH:
        return key.bit_length() // max(state[BITS], 1)
    if state[WEIGHT] < 0:  # a tuple, whose fields have so many bits each
        total, rest, bits = 0, key - 1, -state[WEIGHT]
        while rest:
            total, rest = total + (rest & (1 << bits) - 1), rest >> bits
        key = total
    return key if key < _HEAVIEST >> 1 else (_HEAVIEST >> 1) + key.bit_length()


def reduced(
    state: Words, table: Words, stack: Words, items: Words, place: int, value: int,
    longs: bool, splits: bool,
) -> tuple[int, int, int, int]:  # fmt: skip
    """What is left to learn before an option is known to have a value or not.

    Gives a part to ask about, the value to ask, and the effort. Where the part is 0, the value is 0
    if the option has the one that was asked. The last number is the place of the next option.
    """
    first, stop = place, place + 1
    if splits and -PIECE < stack[place] < 0:
        first, stop, state[SPLITS_SEEN] = place + 1, place + ~stack[place], 1
    part = refuted = unknown = effort = 0
    lightest = _HEAVIEST + 1
    for at in range(first, stop):
        known = table[find(state, table, stack[at], longs) + 1]
        if known == _WINS:
            return 0, 1, 0, stop
        if known > OPEN:
            value ^= known - EXACT
        else:
            own = weight(state, items, stack[at]) if splits else 0
            unknown, effort = unknown + 1, effort + own * own + 1
            if own < lightest:
                part, refuted, lightest = stack[at], max(-known, 0), own
    state[FUEL] -= 6 * (stop - place)
    if unknown > 1:
        value = lowest_bit(~refuted)
    elif unknown and value < KEY_BITS and refuted >> value & 1:
        return 0, 1, 0, stop
    return part, value, effort, stop


def in_turn(
    state: Words, table: Words, stack: Words, items: Words, frame: int, longs: bool, splits: bool
) -> int:
    """List the places of the options after them, and give the end of that list.

    They are in their own order until a split has been seen, and then the easiest come first.
    """
    place, end = frame + HEADER, stack[frame + END]
    stop, asked = end, stack[frame + ASKED]
    while place < end and stack[place] != WIN_WORD:
        entry, at, after = place - frame, stop, place + 1
        if splits:
            part, value, effort, after = reduced(
                state, table, stack, items, place, asked, longs, splits
            )
            if state[SPLITS_SEEN] and not (part or value):
                stack[end] = entry  # it settles the question, so no other will be needed
                return end + 1
            if state[SPLITS_SEEN] and stop - end < _ORDERED_OPTIONS:
                entry |= min(effort, 1 << 32) << _PLACE_BITS
                while at > end and stack[at - 1] >> _PLACE_BITS > entry >> _PLACE_BITS:
                    stack[at] = stack[at - 1]
                    at -= 1
                state[FUEL] -= stop - at
        stack[at], stop, place = entry, stop + 1, after
    return stop


def questions(
    state: Words, table: Words, stack: Words, items: Words, old: Words, *,
    longs: bool, text: bool, splits: bool,
) -> int:  # fmt: skip
    """Is the value the one that is asked? One option of that value says no.

    Where none has it, the smaller values are tested in the same way.
    """
    if state[TASK] == REHASH:
        return rehash(state, table, old, longs)
    if state[TASK] == UNWIND:
        return unwind(state, table, stack, longs, True)
    while state[FUEL] > 0:
        frame = state[FRAME]
        first, end = frame + HEADER, stack[frame + END]
        if not end:
            end = listed(state, table, stack, items, stack[frame + KEY], first, longs, text)
            if end < 0:
                return -end
            if end == first or (state[SPLITS_SEEN] and stack[end - 1] == WIN_WORD):
                close(state, table, stack, state[ENDED] + EXACT if end == first else _WINS, longs)
                continue
            stack[frame + END], stack[frame + CURSOR] = end, end
            stack[frame + TESTED] = stack[frame + ASKED]
            stack[frame + STOP] = in_turn(state, table, stack, items, frame, longs, splits)
        cursor, stop, tested = stack[frame + CURSOR], stack[frame + STOP], stack[frame + TESTED]
        part, value = 0, 1
        while cursor < stop:
            place = frame + (stack[cursor] & (1 << _PLACE_BITS) - 1)
            part, value, _, _ = reduced(state, table, stack, items, place, tested, longs, splits)
            if part or not value:
                break
            cursor += 1
        stack[frame + CURSOR] = cursor
        if part:
            slot = find(state, table, part, longs)
            if table[slot + 1] == OPEN or value >= KEY_BITS:
                return ESCAPED
            if state[FREE_SLOTS] < 1:
                return TABLE_FULL
            stack[opened(state, table, stack, slot, part, stop) + ASKED] = value
            continue
        if not frame:
            state[ANSWER] = table[find(state, table, stack[first], longs) + 1]
            return DONE
        refuted = stack[frame + REFUTED] | (cursor < stop) << tested
        least = lowest_bit(~refuted)
        if cursor < stop and tested == stack[frame + ASKED]:
            close(state, table, stack, -refuted, longs)
        elif stack[end - 1] == WIN_WORD:
            close(state, table, stack, _WINS, longs)
        elif least == stack[frame + ASKED] or (cursor == stop and least == tested):
            close(state, table, stack, least + EXACT, longs)
        else:
            stack[frame + REFUTED], stack[frame + TESTED] = refuted, least
            stack[frame + CURSOR] = end
    return OUT_OF_FUEL
