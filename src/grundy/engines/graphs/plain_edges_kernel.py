"""Read a large edge list whose lines are all plain, and number its names."""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import peek, prefetch, shift_down

NAME, SPACE, SEPARATOR, NEWLINE, COMMENT, DASH, UNUSUAL = range(7)
_MIXER = -0x61C8864680B583EB
_LONG = 1 << 62


class Found(NamedTuple):
    spellings: Array  # the vertices' names, each ended by a newline
    sources: Array
    targets: Array
    totals: Array  # of vertices, bytes of spelling and edges


@lean_kernel
def cut(text: Array, at: int, kinds: Array, names: Array) -> tuple[int, int]:
    """Fill rows of `names` with (key, start, stop, place on the line), from byte `at`.

    A name of up to 7 bytes is its own key. Returns where it stopped and the number of rows, which
    is -1 at a line that is not plain. The text ends in two newlines.
    """
    count = on_line = separators = 0
    while at < len(text) - 1:
        kind = peek(kinds, peek(text, at))
        if kind == DASH and peek(text, at + 1) == 62:
            if at and text[at - 1] in (45, 60):  # a longer arrow, or one with two heads
                return at, -1
            kind, at = SEPARATOR, at + 1
        if kind in (NAME, DASH):
            start, key = at, 0
            while kind == NAME or (kind == DASH and peek(text, at + 1) != 62):
                byte = peek(text, at)
                key = key << 8 | byte if at - start < 7 else (key * _MIXER + byte) % _LONG | _LONG
                at += 1
                kind = peek(kinds, peek(text, at))
            if on_line == 2:
                return at, -1
            names[count, 0], names[count, 1], names[count, 2] = key, start, at
            names[count, 3] = on_line
            count, on_line = count + 1, on_line + 1
            continue
        if kind == SEPARATOR:
            separators += 1
            if on_line != 1:
                return at, -1
        elif kind == COMMENT:
            if on_line and (text[at - 1] != 32 or 48 <= text[at + 1] <= 57):  # as in C# or Room #1
                return at, -1
            while peek(text, at + 1) != 10:
                at += 1
        elif kind == NEWLINE:
            if separators and on_line != 2:
                return at, -1
            on_line = separators = 0
            if count + 2 > len(names):
                return at + 1, count
        elif kind == UNUSUAL:
            # NetworkX ends each line with the edge's data, which is usually empty.
            if (
                on_line != 2
                or text[at - 1] != 32
                or text[at] != 123
                or text[at + 1] != 125
                or text[at + 2] != 10
            ):
                return at, -1
            at += 1
        at += 1
    return at, count


@helper
def _home(key: int, slots: Array) -> int:
    return int(shift_down(key * _MIXER, 32) & len(slots) - 1)


@lean_kernel
def rehash(old: Array, slots: Array) -> None:
    for entry in old:
        if entry[0]:
            slot = _home(entry[0], slots)
            while slots[slot, 0]:
                slot = slot + 1 & len(slots) - 1
            slots[slot, 0], slots[slot, 1] = entry[0], entry[1]


@lean_kernel
def number(text: Array, names: Array, slots: Array, found: Found) -> None:
    """Give each name its vertex, and record the edges.

    `slots` is a hash table of (key, vertex + 2^32 * where its name is spelled).
    """
    spellings, sources, targets, totals = found
    vertices, spelled, edges = totals
    previous = 0
    for row in range(len(names)):
        key, start, stop = names[row, 0], names[row, 1], names[row, 2]
        if row + 16 < len(names):
            prefetch(slots, 2 * _home(names[row + 16, 0], slots))
        slot = _home(key, slots)
        while slots[slot, 0]:
            same = slots[slot, 0] == key
            if same and key >= _LONG:
                spelling = (slots[slot, 1] >> 32) - start
                for at in range(start, stop + 1):
                    if spellings[spelling + at] != (text[at] if at < stop else 10):
                        same = False
                        break
            if same:
                break
            slot = slot + 1 & len(slots) - 1
        if not slots[slot, 0]:
            slots[slot, 0], slots[slot, 1] = key, spelled << 32 | vertices
            for at in range(start, stop + 1):
                spellings[spelled + at - start] = text[at] if at < stop else 10
            vertices, spelled = vertices + 1, spelled + stop - start + 1
        vertex = slots[slot, 1] & 0xFFFFFFFF
        if names[row, 3]:
            sources[edges], targets[edges] = previous, vertex
            edges += 1
        previous = vertex
    totals[0], totals[1], totals[2] = vertices, spelled, edges
