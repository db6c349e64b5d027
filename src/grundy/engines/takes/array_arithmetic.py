"""Evaluate an expression for many heaps at once, exactly."""

import operator
from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from grundy.engines.arrays import Array
from grundy.ir.expression import Expression

_SAFE = 1 << 62
Numbers: TypeAlias = "Array | int"
Operation = Callable[..., Array]


def _size(numbers: Numbers) -> int:
    return int(np.abs(numbers).max())


def _guarded(operation: Operation, fits: Callable[[Numbers, Numbers], bool]) -> Operation:
    def apply(left: Numbers, right: Numbers) -> Array:
        if not fits(left, right):
            raise OverflowError
        return operation(left, right)

    return apply


def _sum_fits(left: Numbers, right: Numbers) -> bool:
    return _size(left) + _size(right) < _SAFE


def _power_fits(base: Numbers, exponent: Numbers) -> bool:
    return bool(np.min(exponent) >= 0 and _size(base).bit_length() * _size(exponent) < 62)


def _isqrt(numbers: Numbers) -> Array:
    if np.min(numbers) < 0:
        raise OverflowError
    root: Array = np.sqrt(numbers).astype(np.int64)
    root -= root * root > numbers
    root += (root + 1) ** 2 <= numbers
    return root


_OPERATIONS: Mapping[str, Operation] = {
    "+": _guarded(operator.add, _sum_fits),
    "-": _guarded(operator.sub, _sum_fits),
    "*": _guarded(operator.mul, lambda left, right: _size(left) * _size(right) < _SAFE),
    "//": _guarded(operator.floordiv, lambda _, right: bool(np.all(right))),
    "%": _guarded(operator.mod, lambda _, right: bool(np.all(right))),
    "**": _guarded(operator.pow, _power_fits),
    "min": np.minimum,
    "max": np.maximum,
    "isqrt": _isqrt,
}


def clipped_values(expression: Expression, heaps: Array) -> Array:
    """The expression at each heap, clipped to 0..heap + 1."""
    if all(abs(item) < _SAFE for item in expression.numbers):
        try:
            return np.clip(expression.evaluate(heaps, _OPERATIONS), 0, heaps + 1)
        except OverflowError:
            pass
    # Python's integers give the exact value, or the error that names the heap.
    return np.array([min(max(expression(heap), 0), heap + 1) for heap in heaps.tolist()])
