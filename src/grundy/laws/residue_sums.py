"""The XOR of the coordinates' residues, as in Nim where a move takes at most so many."""

from functools import partial, reduce

import numpy as np

from grundy.core.cells import NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import binary, compare
from grundy.ir.nodes import Binary, Number
from grundy.laws.axes import small_axes, within
from grundy.laws.law import Law, coordinates

_LEAST_CELLS = 200


def find_residue_sum(cells: Array, of: Quantity) -> Law | None:
    small, names = small_axes(cells), coordinates(cells.ndim)
    parts: list[Number] = []
    residues = []
    for axis, size in enumerate(cells.shape):
        # Where the other coordinates are 0, the first return to P gives the modulus.
        edge = np.moveaxis(cells, axis, 0).reshape(size, -1)[1:, 0]
        modulus = 1 + int(np.flatnonzero(edge == P_CELL).min(initial=size))
        if axis not in small and size >= modulus > size // 2:
            return None
        residues.append(np.arange(size) % modulus)
        if modulus > 1:
            parts.append(binary(names[axis], "%", modulus) if modulus <= size else names[axis])
    total = reduce(np.bitwise_xor, np.ix_(*residues))
    wrong = (total != 0 if of == "outcomes" else total) != cells
    if (
        len(parts) < 2
        or len(small) == cells.ndim
        or cells.size < _LEAST_CELLS
        or (wrong & (cells != NO_POSITION)).any()
    ):
        return None
    term = reduce(partial(Binary, "^"), parts)
    if of == "outcomes":
        term = terms.losing_if(
            compare(term, "==", 0) if parts[2:] else compare(parts[0], "==", parts[1])
        )
    plain = any(names[axis] in parts for axis in range(cells.ndim) if axis not in small)
    return Law(
        "bitwise" if plain else "periodic along the axes",
        of,
        within(small, cells.ndim, term),
        names,
    )
