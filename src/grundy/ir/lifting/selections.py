"""Lift the selections of `itertools` as nested loops."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, binary, compare, joined
from grundy.ir.lifting.syntax import unsupported
from grundy.ir.lifting.values import Compound, Value, as_number, as_span

if TYPE_CHECKING:
    from grundy.ir.lifting.calls import Calls
    from grundy.ir.lifting.expressions import Consumer

SELECTIONS = (
    itertools.product,
    itertools.combinations,
    itertools.combinations_with_replacement,
    itertools.permutations,
)
_MOST_CHOSEN = 16


def select(frame: Calls, node: ast.Call, consume: Consumer) -> None:
    """Consume each tuple of a call of one of `SELECTIONS`, in Python's order."""
    function, builder = frame.callee(node), frame.builder
    pools: list[Value] = []
    for argument in node.args:
        is_lazy = isinstance(argument, ast.GeneratorExp)
        pools += [frame.items(argument)] if is_lazy else frame.spread([argument])
    pools = [builder.frozen(pool) for pool in pools]
    settings = {keyword.arg: frame.value(keyword.value) for keyword in node.keywords}
    if function is itertools.product and settings.keys() <= {"repeat"}:
        each_of_product(frame, pools * _size(node, settings.get("repeat", ONE)), consume)
        return
    if function is itertools.permutations and len(pools) == 1 and not settings:
        pools.append(ir.Constant(len(frame.items(node.args[0]))))
    if not settings.keys() <= {"r"} or len(pools) + len(settings) != 2 or not pools:
        raise unsupported(node, "calls")
    pool, size = pools[0], _size(node, settings.get("r", pools[-1]))
    read: Callable[[ir.Number], Value]
    if span := as_span(pool):
        read = as_number
    elif isinstance(items := builder.opened(pool), tuple) or getattr(items, "kind", "") == "list":
        assert callable(function)
        for chosen in function(frame.unpacked(items), size):
            builder.spend(1)
            consume(chosen)
        return
    else:
        span, read = ir.Span(ZERO, frame.length(pool), ONE), partial(frame.item_at, pool)

    def extend(span: ir.Span, places: tuple[ir.Number, ...]) -> None:
        if len(places) == size:
            consume(tuple(map(read, places)))
            return

        def choose(item: Value) -> None:
            place = as_number(item)
            if function is itertools.permutations:
                is_new = joined(ir.And, (compare("!=", place, other) for other in places))
                builder.branch(is_new, lambda: extend(span, (*places, place)), lambda: None)
            else:
                start = binary("+", place, span.step if function is SELECTIONS[1] else ZERO)
                extend(ir.Span(start, span.stop, span.step), (*places, place))

        frame.each_of(Compound("range", (span.start, span.stop, span.step)), choose, "k")

    extend(span, ())


def _size(node: ast.Call, value: Value) -> int:
    if not isinstance(value, ir.Constant) or not 0 <= value.value <= _MOST_CHOSEN:
        raise unsupported(node, "needs a fixed number of items in")
    return value.value


def each_of_product(frame: Calls, pools: Sequence[Value], consume: Consumer) -> None:
    for pool in pools:
        with frame.builder.apart():  # Python reads every pool, even after an empty one
            frame.each_of(pool, lambda _: None, "k")

    def extend(chosen: tuple[Value, ...]) -> None:
        if len(chosen) < len(pools):
            frame.each_of(pools[len(chosen)], lambda item: extend((*chosen, item)), "k")
        else:
            frame.builder.spend(1)
            consume(chosen)

    extend(())
