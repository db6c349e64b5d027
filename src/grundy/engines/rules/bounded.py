"""The coordinates that a rule's moves keep small, such as the kind of the last move."""

from typing import NamedTuple

from grundy.engines.offers import Program
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import TRUE, ZERO
from grundy.ir.facts import Facts
from grundy.ir.families import Opaque, fold, moves_of
from grundy.ir.terms import conjuncts

_WIDEST = 1024


class Bound(NamedTuple):
    """No move raises the coordinate to `extent` or beyond."""

    extent: int
    # Every move also brings it below `extent`, from wherever it was.
    resets: bool


def bounds_of(program: Program) -> dict[int, Bound]:
    """The bound of each axis that is known to have one."""
    try:
        moves = moves_of(program.options())
    except Opaque:
        return {}
    position = list(map(ir.Variable, moves.coordinates))
    natural = Facts().given(ir.Compare(">=", x, ZERO) for x in position)
    bounds = dict.fromkeys(range(len(position)), Bound(1, resets=True))
    for family in moves.families:
        facts = natural.given(conjuncts(family.guard))
        for part in ir.walk(family.option):
            if isinstance(part, ir.Each):
                return {}
            for axis, (extent, resets) in list(bounds.items()):
                if not isinstance(part, ir.Position):
                    break
                most = facts.bounds(after := part.coordinates[axis])[1]
                falls = fold(ir.Compare("<=", after, position[axis]), facts) == TRUE
                if most is not None and most < (extent if falls else _WIDEST):
                    bounds[axis] = Bound(max(extent, most + 1), resets)
                elif falls:
                    bounds[axis] = Bound(extent, resets=False)
                else:
                    del bounds[axis]
    return bounds
