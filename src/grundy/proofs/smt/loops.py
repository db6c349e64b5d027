"""Solve for the k of `Some` and `Rank` where it rises linearly, so that a law needs no loop."""

from collections.abc import Callable
from typing import TypeVar, cast

from grundy.ir.law_terms import Definition, K, Rank, Some, all_of, binary, compare, plus
from grundy.ir.nodes import Binary, Choice, Constant, Node, Number

_Item = TypeVar("_Item")


def without_searches(law: Definition) -> Definition:
    return _rewritten(law, _solved)


def _rewritten(item: _Item, change: Callable[[Node], Node]) -> _Item:
    """A node or a tuple with `change` made to every node, from the leaves up."""
    if isinstance(item, Node):
        return cast("_Item", change(type(item)(*_rewritten(item.fields, change))))
    if isinstance(item, tuple):
        return cast("_Item", tuple(_rewritten(part, change) for part in item))
    return item


def _solved(node: Node) -> Node:
    match node:
        case Some((*_, last) as comparisons):
            if k := _least(last.right, plus(last.left, +(last.relation == "<"))):
                return _rewritten(all_of(comparisons), lambda x: k if x == K else x)
        case Rank(listed, rising, limit):
            counts = [count for term in rising if (count := _least(term, limit))]
            if len(counts) == len(rising):
                early = (Choice(compare(x, "<", limit), Constant(1), Constant(0)) for x in listed)
                return plus(*early, *counts)
    return node


def _least(term: Number, limit: Number) -> Number | None:
    """The least k ≥ 0 at which a term reaches a limit."""
    match term:
        case Binary("+" | "-" as sign, inner, Constant(value)):
            return _least(inner, plus(limit, -value if sign == "+" else value))
        case Binary("*", Constant(factor), inner) if factor > 0:
            return _least(inner, binary(plus(limit, factor - 1), "//", factor))
        case Binary("//", inner, Constant(divisor)) if divisor > 0:
            return _least(inner, binary(divisor, "*", limit))
    return binary(limit, "max", 0) if term == K else None
