"""Spot options that move in a straight line as a loop runs.

If such an option neither overflows nor leaves the table at the two ends of the loop, it does
neither in between, so the loop itself needs no tests.
"""

import ast
from collections.abc import Callable


def is_affine(node: ast.expr, variable: str, is_split: Callable[[ast.expr], bool]) -> bool:
    """Whether each number of an option, and of its subexpressions, is affine in one variable."""
    match node:
        case ast.Tuple(parts):
            return all(is_affine(part, variable, is_split) for part in parts)
        case ast.Call(callee, parts, []):
            return is_split(callee) and all(is_affine(part, variable, is_split) for part in parts)
    return _degree(node, variable) <= 1


def _degree(node: ast.expr, variable: str) -> int:
    """The degree in the variable, or 2 for anything but sums and products."""
    match node:
        case ast.Constant():
            return 0
        case ast.Name(name):
            return int(name == variable)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return max(_degree(left, variable), _degree(right, variable))
        case ast.BinOp(left, ast.Mult(), right):
            return _degree(left, variable) + _degree(right, variable)
    return 2
