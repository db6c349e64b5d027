"""Run every kind of finder on a table. A new kind of pattern adds one line here."""

from collections.abc import Callable, Sequence

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, Shape
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir.law_terms import SILENT
from grundy.ir.nodes import walk
from grundy.laws.arithmetic import find_arithmetic
from grundy.laws.automatic import find_automatic
from grundy.laws.axes import Small, within
from grundy.laws.beatty import find_beatty
from grundy.laws.bitwise import find_bitwise
from grundy.laws.cones import find_cones
from grundy.laws.diagonal import find_diagonal
from grundy.laws.lattice import find_lattice
from grundy.laws.law import Law
from grundy.laws.partial import find_partial
from grundy.laws.periodic import find_linear, find_periodic
from grundy.laws.pieces import KIND as PIECES
from grundy.laws.pieces import find_pieces
from grundy.laws.recurrence import find_recurrence
from grundy.laws.residue_sums import find_residue_sum
from grundy.laws.runs import find_runs
from grundy.laws.sparse import find_sparse
from grundy.laws.states import find_finite, find_states

# Each fits its law to at most a quarter of the cells, and returns it only if all the cells agree.
# Of two that give the same words, the earlier names the kind.
Finder = Callable[[Array, Quantity], Law | None]

ONE_COORDINATE: list[Finder] = [
    find_linear,
    find_recurrence,
    find_sparse,
    find_runs,
    find_arithmetic,
    find_automatic,
]
SEVERAL_COORDINATES: list[Finder] = [
    find_finite,
    find_states,
    find_lattice,
    find_bitwise,
    find_residue_sum,
    find_diagonal,
    find_cones,
    find_beatty,
    find_pieces,
    find_automatic,
]
# These are left out once a whole law is found that is no longer than this: they would not beat it.
_BEATEN_AT: dict[Finder, int] = {find_pieces: 20, find_arithmetic: 120, find_automatic: 400}

# The finders other than the plain period copy the table as 64-bit numbers, several times over.
_BYTES_A_CELL = 64
_MOST_CELLS = 1 << 24
_SPOT_CHECKS = 64
_COST_OF_A_GAP = 200
_MOST_COORDINATES = 8


def find_laws(
    cells: Array,
    of: Quantity,
    budget: Budget,
    names: Sequence[str] | None = None,
    *,
    in_part: bool = True,
) -> list[Law]:
    """The laws that predict every cell, shortest first. Their words use `names`.

    Where there is none, `in_part` allows one that holds only on some of the table.
    """
    if cells.size < 8 or cells.ndim > _MOST_COORDINATES or cells.max() < 0:
        return []
    laws = []
    if cells.ndim == 1 and (periodic := find_periodic(cells, of)) is not None:
        laws.append(periodic)
    head = _head(cells, budget)
    for finder in ONE_COORDINATE if cells.ndim == 1 else SEVERAL_COORDINATES:
        # Nothing describes a short period better than the period does.
        if any(
            law.period and law.period.length > 1 and 64 * law.period.end < cells.size
            for law in laws
        ):
            break
        enough = _BEATEN_AT.get(finder)
        if enough and any(is_whole(law) and _length(law) <= enough for law in laws):
            continue
        budget.check()
        if (law := finder(head, of)) is not None:
            laws.append(law)
            law.checked_shape = head.shape
    laws = _in_order(laws, cells, names)
    return laws if laws or not in_part else find_laws_in_part(cells, of, budget, names)


def find_laws_in_part(
    cells: Array, of: Quantity, budget: Budget, names: Sequence[str] | None
) -> list[Law]:
    """A law that is silent on some of the table, if there is one."""
    head = _head(cells, budget)
    if cells.max() < 0 or (law := find_partial(head, of)) is None:
        return []
    # Whatever broke a whole law late in the table may break any part of it further out.
    inner = head[tuple(slice(size - size // 4) for size in head.shape)]
    if find_laws(inner, of, budget, in_part=False):
        return []
    law.checked_shape = head.shape
    return _in_order([law], cells, names)


def _head(cells: Array, budget: Budget) -> Array:
    """As much of a table as the finders have room for."""
    most = min(_MOST_CELLS, max(budget.memory_limit // _BYTES_A_CELL, 1 << 16))
    stride = (cells.size / most) ** (1 / cells.ndim)
    return cells[tuple(slice(max(8, int(size / stride))) for size in cells.shape)].astype(np.int64)


def _in_order(laws: list[Law], cells: Array, names: Sequence[str] | None) -> list[Law]:
    laws = [law for law in laws if _survives_spot_checks(law, cells)]
    laws.sort(key=_length)
    # Linear conditions may only be the shortest way to say what a narrower kind has found.
    narrower = [law.kind for law in laws if law.kind != PIECES and is_whole(law)]
    for law in laws:
        law.kind = narrower[0] if narrower and law.kind == PIECES else law.kind
        law.names = tuple(names or law.names)
    formulas = [law.formula() for law in laws]
    return [law for place, law in enumerate(laws) if formulas[place] not in formulas[:place]]


def is_whole(law: Law) -> bool:
    """Whether a law speaks of every position."""
    return SILENT not in walk(law.statement)


def is_short(law: Law) -> bool:
    """Whether a law is whole, and so brief that a larger table would hardly show a better one."""
    return _length(law) < _COST_OF_A_GAP


def in_strip(law: Law, extents: dict[int, int], shape: Shape) -> Law:
    """A law of a table of `shape`, made silent beyond some of its extents."""
    corner = [size - 1 for size in shape]
    beyond = {
        axis: Small(size, "unknown")
        for axis, size in extents.items()
        if law.at((*corner[:axis], size, *corner[axis + 1 :])) is not None
    }
    kept = Law(law.kind, law.of, within(beyond, len(shape), law.statement.body), law.variables)
    kept.names, kept.checked_shape = law.names, law.checked_shape or shape
    return kept


def _length(law: Law) -> int:
    """That of the formula, and more for what it leaves unsaid."""
    hidden = law.hidden_entries
    incomplete = (hidden and not law.period) or not is_whole(law)
    return len(law.formula()) + 2 * hidden + _COST_OF_A_GAP * incomplete


def _survives_spot_checks(law: Law, cells: Array) -> bool:
    """Tries the law's own arithmetic, and the part of a huge table that its finder did not see."""
    places = np.random.default_rng(0).integers(cells.shape, size=(_SPOT_CHECKS, cells.ndim))
    return all(
        law.at(place[0] if cells.ndim == 1 else tuple(place)) in (None, cell)
        for place in places.tolist()
        if (cell := cells[tuple(place)]) != NO_POSITION
    )
