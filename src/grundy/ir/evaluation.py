"""A term of a family as a quick Python function."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import cast

from grundy.core.errors import Infeasible
from grundy.ir import nodes as ir
from grundy.ir.folding import Arrays

_CALLS = {
    "min": min, "max": max, "gcd": math.gcd, "abs": abs, "isqrt": math.isqrt,
    "bit_length": int.bit_length, "bit_count": int.bit_count,
}  # fmt: skip
_LARGEST_POWER = 64


def function_of(
    node: ir.Node, variables: Sequence[ir.Variable], arrays: Arrays
) -> Callable[..., int]:
    """A missing item is 0, and a missing key has the place -1. Other failures raise as in Python.

    Raises Infeasible for a quantifier, an input, or a power that could be too long to compute.
    """
    scope: dict[str, object] = dict(_CALLS)

    def named(value: object) -> str:
        scope[name := f"c{len(scope)}"] = value
        return name

    def text(node: ir.Node) -> str:
        match node:
            case ir.Constant(value):
                return named(value)
            case ir.Variable() if node in variables:
                return f"x{variables.index(node)}"
            case ir.Unary(call, operand):
                return f"({call}({text(operand)}))"
            case ir.Binary("**" | "<<", _, count) if not _is_small(count):
                pass
            case ir.Binary(symbol, left, right) if symbol in _CALLS:
                return f"{symbol}({text(left)}, {text(right)})"
            case ir.Binary(_, left, right) | ir.Compare(_, left, right):
                return f"({text(left)} {node.fields[0]} {text(right)})"
            case ir.Choice(condition, then, otherwise):
                return f"({text(then)} if {text(condition)} else {text(otherwise)})"
            case ir.And(operands):
                return f"({' and '.join(map(text, operands)) or True})"
            case ir.Or(operands):
                return f"({' or '.join(map(text, operands)) or False})"
            case ir.Not(condition):
                return f"(not {text(condition)})"
            case ir.Member(number, array):
                return f"({text(number)} in {named(frozenset(arrays[array]))})"
            case ir.Item(array, ir.Index(number, keys)):
                items = dict(zip(arrays[keys], arrays[array], strict=False))
                return f"{named(items)}.get({text(number)}, 0)"
            case ir.Index(number, array):
                places = {key: place for place, key in enumerate(arrays[array])}
                return f"{named(places)}.get({text(number)}, -1)"
            case ir.Item(array, index):
                return f"{named(dict(enumerate(arrays[array])))}.get({text(index)}, 0)"
        raise Infeasible("a term can't be evaluated by itself")

    try:
        source = f"lambda {', '.join(f'x{i}' for i in range(len(variables)))}: {text(node)}"
        return cast(Callable[..., int], eval(source, scope))
    except (SyntaxError, RecursionError):
        raise Infeasible("a term is nested too deeply") from None


def _is_small(count: ir.Number) -> bool:
    return isinstance(count, ir.Constant) and 0 <= count.value <= _LARGEST_POWER
