"""Laws whose form stays the same as a rule's parameters grow, so that only their constants change.

The shortest statement of a period lists its cells. A sketch names its stretches instead.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from grundy.core.cells import P_CELL
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.engines.tables.periods import repeating_tail
from grundy.ir import law_terms as terms
from grundy.ir.arithmetic import FALSE
from grundy.ir.law_terms import binary, compare, plus
from grundy.ir.nodes import Binary, Condition, Constant, Number, Unary, walk
from grundy.laws.guards import losing_where
from grundy.laws.known import fraction_term
from grundy.laws.law import N, coordinates
from grundy.laws.strips import lap

_LONGEST_MOTIF = 12
_MOST_STRETCHES = 10
_LONGEST_LISTED = 24
_ROW = 24


class Sketch(NamedTuple):
    kind: str
    term: Number


def sketch_stretches(cells: Array, of: Quantity) -> Sketch | None:
    """A period and its preperiod, as a few stretches that each repeat a motif or rise evenly."""
    if cells.ndim != 1:
        return None
    term = _periodic(list(map(Constant, cells.tolist())), N, of)
    return Sketch("periodic", term) if term else None


def sketch_rows(cells: Array, of: Quantity) -> Sketch | None:
    """Rows with short periods, along an axis or away from the diagonal, that themselves repeat."""
    if cells.ndim != 2 or min(cells.shape) <= 2 * _ROW:
        return None
    a, b = coordinates(2)
    frames: list[tuple[Number, Number, Sequence[Array]]] = [(a, b, [*cells]), (b, a, [*cells.T])]
    if np.array_equal(cells, cells.T):
        rows = [cells[x, x:] for x in range(len(cells) - _ROW)]
        frames.append((Binary("min", a, b), Unary("abs", Binary("-", a, b)), rows))
    for across, along, lines in frames:
        laws = (_periodic(list(map(Constant, row.tolist())), along, of, 8) for row in lines)
        word = [law for law in takewhile(bool, laws) if law]
        if len(word) == len(lines) and (term := _periodic(word, across, of)):
            return Sketch("periodic by rows", term)
    return None


def sketch_sum(cells: Array, of: Quantity) -> Sketch | None:
    """Each coordinate is a game of its own."""
    if cells.ndim < 2 or of != "values" or cells.min() < 0:
        return None
    axes = [np.moveaxis(cells, i, -1)[(0,) * (cells.ndim - 1)] for i in range(cells.ndim)]
    total, term = np.zeros((), np.int64), None
    for axis, x in zip(axes, coordinates(cells.ndim), strict=True):
        if (part := _periodic(list(map(Constant, axis.tolist())), x, of)) is None:
            return None
        total, term = np.bitwise_xor.outer(total, axis), Binary("^", term, part) if term else part
    plain = term and not any(isinstance(node, terms.Cases) for node in walk(term))
    return Sketch("bitwise", term) if term and plain and np.array_equal(total, cells) else None


def sketch_fraction(cells: Array, of: Quantity) -> Sketch | None:
    """The values where a move takes up to a fraction of the heap."""
    if cells.ndim != 1 or of != "values" or not (k := int(np.argmax(cells > 0))):
        return None
    n = np.arange(len(cells))
    expected = np.where(n % k, cells[np.maximum(n - n // k - 1, 0)], n // k)
    return Sketch("recurrence", fraction_term(k)) if np.array_equal(cells, expected) else None


def sketch_pairs(cells: Array, of: Quantity) -> Sketch | None:
    """P-positions that use each number once, and whose gaps rise by one step, as in Wythoff's."""
    if cells.ndim != 2 or of != "outcomes" or not np.array_equal(cells, cells.T):
        return None
    smaller, larger = np.nonzero(np.triu(cells == P_CELL))
    gaps = (larger - smaller).tolist()
    if len(gaps) < 4 or not (step := gaps[1]) or gaps != [step * k for k in range(len(gaps))]:
        return None
    sides = (terms.Surd(2 + sign * step, 1, step * step + 4, 2, terms.K) for sign in (-1, 1))
    pair = terms.Some(
        tuple(compare(x, "==", y) for x, y in zip(coordinates(2), sides, strict=True))
    )
    return Sketch("Beatty pairs", terms.Symmetric(terms.losing_if(pair)))


SKETCHERS: list[Callable[[Array, Quantity], Sketch | None]] = [
    sketch_stretches,
    sketch_sum,
    sketch_rows,
    sketch_fraction,
    sketch_pairs,
]


def _periodic(
    word: list[Number], x: Number, of: Quantity, most: int | None = None
) -> Number | None:
    """A term that is word[x], if the word repeats within its first third, or `most` letters."""
    letters: dict[Number, int] = {}
    coded = np.array([letters.setdefault(letter, len(letters)) for letter in word], np.int32)
    found = repeating_tail(coded.tobytes(), coded.itemsize, len(word), most or len(word) // 3)
    if found is None:
        return None
    start, size = found
    cycle = [word[start + (residue - start) % size] for residue in range(size)]
    if (head := _stretches(word[:start], x, of)) is None:
        return None
    if size <= 2:
        return terms.cases(head, _motif(cycle, x, of))
    if (tail := _stretches(cycle, binary(x, "%", size), of)) is None:
        return None
    return terms.cases(head + tail[:-1], tail[-1][1]) if head else _chosen(tail, of)


def _chosen(branches: list[tuple[Condition, Number]], of: Quantity) -> Number:
    """The branch whose guard holds, where exactly one does."""
    losing = [losing_where(term) if of == "outcomes" else None for _, term in branches]
    if branches[1:] and None not in losing:
        pairs = (
            (guard, where) for (guard, _), where in zip(branches, losing, strict=True) if where
        )
        return terms.losing_if(terms.any_of(terms.all_of(p) for p in pairs if p[1] != FALSE))
    return terms.cases(branches[:-1], branches[-1][1])


def _stretches(
    word: list[Number], x: Number, of: Quantity
) -> list[tuple[Condition, Number]] | None:
    """Branches, to be tried in order, that give word[x]. None if the word is too irregular."""
    branches: list[tuple[Condition, Number]] = []
    place = listed = 0
    while place < len(word):
        rest, offset = word[place:], plus(x, -place)
        size, motif = max(
            (_repeated(rest, motif), -motif) for motif in range(1, _LONGEST_MOTIF + 1)
        )
        width, rising = _rising(rest) if of == "values" else (0, 0)
        if rising > size:
            size, term = rising, plus(binary(offset, "//", width), rest[0])
        elif size:
            term = _motif(rest[:-motif], offset, of)
        else:
            size, term, listed = 1, rest[0], listed + 1
        above = [compare(place, "<=", x)] if place else []
        within = terms.all_of([*above, compare(x, "<", place + size)])
        guard = within if size > 1 else compare(x, "==", place)
        branches.append((guard, term))
        place += size
        if listed > _LONGEST_LISTED or len(branches) - listed > _MOST_STRETCHES:
            return None
    return branches


def _repeated(word: list[Number], motif: int) -> int:
    """How far a word keeps to its first few letters, or 0 unless they come at least twice."""
    size = next((i for i in range(motif, len(word)) if word[i] != word[i - motif]), len(word))
    return size if size >= 2 * motif else 0


def _rising(word: list[Number]) -> tuple[int, int]:
    """The width of the steps by which a word climbs, and how far it does so, if by two or more."""
    if not isinstance(first := word[0], Constant) or first.value < 0:
        return 0, 0
    width = _repeated(word, 1) or 1
    breaks = (i for i, letter in enumerate(word) if letter != Constant(first.value + i // width))
    size = next(breaks, len(word))
    return width, size if size > 2 * width or width < size == len(word) else 0


def _motif(motif: list[Number], x: Number, of: Quantity) -> Number:
    residue = binary(x, "%", len(motif))
    cells = [letter.value for letter in motif if isinstance(letter, Constant)]
    if len(cells) == len(motif) > 1 and min(cells) >= 0:
        return lap(cells, [0] * len(cells), x, of)
    return _chosen(_stretches(motif, residue, of) or [], of) if motif[1:] else motif[0]
