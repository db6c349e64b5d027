"""Tables that repeat along a diagonal, with a period along each edge."""

import numpy as np

from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import compare
from grundy.laws.law import Law, coordinates
from grundy.laws.periodic import fit_strips
from grundy.laws.strips import strip_cases

_CORNER = 12
_MOST_FULL_CHECKS = 12


def _breaks(cells: Array, down: int, across: int, saltus: int) -> Array:
    earlier, later = cells[:-down, :-across], cells[down:, across:]
    return np.asarray(later != np.where(earlier >= 0, earlier + saltus, earlier))


def find_diagonal(cells: Array, of: Quantity) -> Law | None:
    if cells.ndim != 2 or min(cells.shape) < 2 * _CORNER:
        return None
    side = min(cells.shape)
    steps = {(step, step) for step in range(1, side // 8 + 1)}
    steps |= {(down, across) for down in range(1, 7) for across in range(1, 7)}
    checks = 0
    for down, across in sorted(steps, key=lambda step: (sum(step), step)):
        # The last two rows first: that costs a side, where the whole table costs its square.
        last, before = cells[-2:, across:], cells[-2 - down : len(cells) - down, :-across]
        rises = (last - before)[:, side // 8 :][before[:, side // 8 :] >= 0]
        if (
            not len(rises)
            or rises.min() != rises.max()
            or rises[0] < 0
            or (rises[0] and of == "outcomes")
        ):
            continue
        checks += 1
        if checks > _MOST_FULL_CHECKS:
            return None
        saltus = int(rises[0])
        margin = (
            int(np.minimum(*np.nonzero(_breaks(cells, down, across, saltus))).max(initial=-1)) + 1
        )
        if margin + max(down, across) <= side // 8:
            strips = fit_strips([*cells[: margin + down], *cells.T[: margin + across]])
            if strips is not None:
                a, b = coordinates(2)
                edges = [(compare(a, "==", row), b) for row in range(margin + down)]
                edges += [(compare(b, "==", column), a) for column in range(margin + across)]
                guarded = [(at, strip, n) for (at, n), strip in zip(edges, strips, strict=True)]
                base = strip_cases(guarded, terms.ABSENT, of)
                term = terms.Repeats((down, across), (margin, margin), saltus, base)
                return Law("periodic along a diagonal", of, term, (a, b))
    return None
