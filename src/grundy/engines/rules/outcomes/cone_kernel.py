"""The P-positions of a game of cones, a row at a time and 64 cells a word.

A sheet is the set of cells from which some steps, taken any number of times, reach a P-position.
Only its last few rows are kept. A row of the sheet, or of the N-positions, is a union of earlier
rows of sheets, each shifted along. A link names one such earlier row.
"""

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import shift_down, trailing_zeros

# The columns of a link. The amounts that it takes from the other coordinates follow.
TARGET, SOURCE, BACK, SHIFT, AMOUNTS = range(5)
# The target of a link that is a move.
WINNING = -1


@helper
def _add_shifted(row: Array, other: Array, shift: int) -> None:
    words, bits = shift >> 6, shift & 63
    into = row[words:]
    if not bits:
        for place in range(len(into)):
            into[place] |= other[place]
    elif len(into):
        into[0] |= other[0] << bits
        above, higher = into[1:], other[1:]
        for place in range(len(above)):
            above[place] |= higher[place] << bits | shift_down(other[place], 64 - bits)


@helper
def _add_ray(row: Array, first: int, step: int) -> None:
    """Set a bit, and then every `step`th unless that is 0."""
    if first >> 6 >= len(row):
        return
    if step == 1:
        row[first >> 6] |= -1 << (first & 63)
        rest = row[(first >> 6) + 1 :]
        for place in range(len(rest)):
            rest[place] = -1
    else:
        for cell in range(first, 64 * len(row), step or 64 * len(row)):
            row[cell >> 6] |= 1 << (cell & 63)


@lean_kernel
def losing_rows(
    first: int,
    extents: Array,
    links: Array,
    within: Array,
    spreads: Array,
    misere: bool,
    sheets: Array,
    place: Array,
    winning: Array,
    losing: Array,
) -> None:
    """Fill `losing` with the rows from `first` on. `place` holds that row's other coordinates.

    `within` has the least amount and the step of each move that stays in its row, and `spreads`
    each sheet's step along the row. A step of 0 is none.
    """
    width, ring, words = extents[-1], sheets.shape[1] - 1, len(winning)
    for count in range(len(losing)):
        index, found = first + count, losing[count]
        for word in range(words):
            winning[word] = found[word] = 0
        for sheet in range(len(sheets)):
            row = sheets[sheet, index & ring]
            for word in range(words):
                row[word] = 0
        stuck = width  # the cells below this have no move
        for link in range(len(links)):
            fits = True
            for axis in range(len(place)):
                fits &= place[axis] >= links[link, AMOUNTS + axis]
            if fits:
                target, shift = links[link, TARGET], links[link, SHIFT]
                other = sheets[links[link, SOURCE], (index - links[link, BACK]) & ring]
                if target == WINNING:
                    _add_shifted(winning, other, shift)
                    stuck = min(stuck, shift)
                else:
                    _add_shifted(sheets[target, index & ring], other, shift)
        if misere:
            for move in range(len(within)):
                stuck = min(stuck, within[move, 0])
            for cell in range(stuck):
                winning[cell >> 6] |= 1 << (cell & 63)
        for word in range(words):
            while winning[word] != -1:
                bit = trailing_zeros(~winning[word])
                cell = 64 * word + bit
                if cell >= width:
                    break
                found[word] |= 1 << bit
                winning[word] |= 1 << bit
                for move in range(len(within)):
                    _add_ray(winning, cell + within[move, 0], within[move, 1])
                for sheet in range(len(sheets)):
                    row = sheets[sheet, index & ring]
                    if not row[word] >> bit & 1:
                        _add_ray(row, cell, spreads[sheet])
        for axis in range(len(place) - 1, -1, -1):
            place[axis] += 1
            if place[axis] < extents[axis]:
                break
            place[axis] = 0
