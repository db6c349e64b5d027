"""Bounds on how much a term changes from one heap to the next."""

from math import isqrt

from grundy.core.errors import Infeasible
from grundy.ir.facts import Facts
from grundy.ir.heap_moves import HEAP
from grundy.ir.nodes import Binary, Compare, Constant, Number, Unary
from grundy.ir.terms import linear

# The bounds hold from this heap on. Roots are steep at first.
SETTLED = 256
FAR = Facts().given([Compare(">=", HEAP, Constant(SETTLED))])


def slopes(term: Number) -> tuple[int, int]:
    """The least and the most that a term gains as the heap gains 1. Raises Infeasible."""
    least = most = 0
    for atom, weight in linear(term).weights.items():
        low, high = sorted(weight * slope for slope in _atom_slopes(atom))
        least, most = least + low, most + high
    return least, most


def _atom_slopes(atom: Number) -> tuple[int, int]:
    match atom:
        case _ if atom == HEAP:
            return 1, 1
        case Binary("min" | "max", left, right):
            both = *slopes(left), *slopes(right)
            return min(both), max(both)
        case Binary(">>", left, Constant(bits)) if 0 <= bits < 64:
            return _atom_slopes(Binary("//", left, Constant(1 << bits)))
        case Binary("//", left, Constant(divisor)) if divisor > 0:
            low, high = slopes(left)
            return low // divisor, -(-high // divisor)
        case Unary("isqrt" | "bit_length" as operator, operand) if FAR.at_least(operand, 1):
            (low, high), least = slopes(operand), FAR.bounds(operand)[0] or 1
            if low >= 0:
                # √(x + s) - √x ≤ s / 2√x, and log₂(x + s) - log₂ x ≤ 2s / x.
                return 0, -(
                    -high // (2 * isqrt(least)) if operator == "isqrt" else -2 * high // least
                )
    raise Infeasible("the slope of a term is not known")
