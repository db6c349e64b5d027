"""A user's condition or expression at many positions at once, exactly."""

from collections.abc import Mapping

import numpy as np

from grundy.engines.arrays import Array
from grundy.ir.arithmetic import UNARY
from grundy.ir.expression import EXACT
from grundy.ir.nodes import And, Binary, Compare, Condition, Constant, Not, Number, Or, Unary

# The numbers that each variable takes, in flat arrays of one length.
Places = Mapping[Number, Array]
_SAFE = 1 << 62
_UFUNCS: Mapping[str, np.ufunc] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "//": np.floor_divide, "%": np.remainder,
    "**": np.power, "^": np.bitwise_xor, "min": np.minimum, "max": np.maximum, "gcd": np.gcd,
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal,
    ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip


def holding(condition: Condition, places: Places) -> Array:
    """Where a condition holds. As in Python, a part is computed only where it is needed."""
    size = len(next(iter(places.values())))
    match condition:
        case Compare(relation, left, right):
            x, y = _numbers(left, places), _numbers(right, places)
            return np.broadcast_to(_UFUNCS[relation](x, y), size)
        case Not(operand):
            return ~holding(operand, places)
        case Or(operands):
            return ~holding(And(tuple(map(Not, operands))), places)
    assert isinstance(condition, And)
    found = np.ones(size, bool)
    for operand in condition.operands:
        if len(kept := np.flatnonzero(found)):
            found[kept] = holding(operand, {x: each[kept] for x, each in places.items()})
    return found


def summed(term: Number, places: Places) -> int:
    """The sum over fewer than 2^31 positions. Raises as Python would at one of them."""
    if not (size := len(next(iter(places.values())))):
        return 0
    each = np.broadcast_to(_numbers(term, places), size)
    return (int((each >> 31).sum()) << 31) + int((each & (1 << 31) - 1).sum())


def _numbers(term: Number, places: Places) -> Array:
    """In 64 bits where that is safe, and otherwise as Python's integers."""
    match term:
        case Constant(value):
            return np.array([value], np.int64 if abs(value) < _SAFE else object)
        case Unary("abs", operand):
            return np.asarray(np.abs(_numbers(operand, places)))
        case Unary(symbol, operand):
            x = _numbers(operand, places)
            return np.array(list(map(UNARY[symbol], x.tolist())), x.dtype)
        case Binary(operator, left, right):
            x, y = _numbers(left, places), _numbers(right, places)
            if object not in (x.dtype, y.dtype) and _fits(operator, x, y):
                return np.asarray(_UFUNCS[operator](x, y))
            return np.asarray(np.frompyfunc(EXACT[operator], 2, 1)(x, y))
    return places[term]


def _fits(operator: str, x: Array, y: Array) -> bool:
    if operator in ("//", "%"):
        return bool(y.all())
    first, second = int(np.abs(x).max()), int(np.abs(y).max())
    if operator == "**":
        return bool(y.min() >= 0) and first.bit_length() * second < 62
    return (first * second if operator == "*" else first + second) < _SAFE
