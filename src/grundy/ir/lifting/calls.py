"""Lift calls of the functions that Python and grundy provide."""

from __future__ import annotations

import ast
import math
from abc import abstractmethod
from functools import partial, reduce
from itertools import combinations
from types import FunctionType

from grundy.core.options import Labelled, Split
from grundy.core.unlisted import Copies, Each
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import (
    ONE,
    ZERO,
    binary,
    compare,
    indicator,
    joined,
    negation,
    nonzero,
    unary,
)  # fmt: skip
from grundy.ir.lifting.builder import are_integers
from grundy.ir.lifting.expressions import Consumer, Expressions
from grundy.ir.lifting.syntax import unsupported
from grundy.ir.lifting.values import (
    Compound,
    Primitive,
    Static,
    Value,
    as_number,
    as_span,
    describe,
)
from grundy.ir.nodes import Constant, Number
from grundy.ir.source import Opaque


def is_helper(function: object) -> bool:
    return type(function) in (FunctionType, partial)


class Calls(Expressions):
    @abstractmethod
    def inline(self, node: ast.Call) -> Value:
        """What a call of one of the user's functions returns."""

    @abstractmethod
    def present(self, node: ast.expr) -> tuple[Value, ...]:
        """The items of a short iterable. One that may be missing is repeated 0 times or once."""

    @abstractmethod
    def each_of(self, items: Value, consume: Consumer, name: str) -> None:
        """Emit a loop over a value's items, whose variable is named after `name`."""

    def call(self, node: ast.Call) -> Value:
        function = self.callee(node)
        if is_helper(function):
            return self.inline(node)
        if isinstance(function, Primitive):
            words = tuple(map(as_number, self.spread(node.args)))
            return self.builder.temporary(ir.Call(function.name, words))
        if function is sorted and len(node.args) == 1:
            return self.in_order(node)
        if function is isinstance and len(node.args) == 2 and not node.keywords:
            return self.is_instance(node)
        match node:
            case ast.Call(
                ast.Attribute(ast.Call(_, [number], []) as text, "count"), [ast.Constant("1")], []
            ) if self.callee(text) is bin:
                return unary("bit_count", self.number(number))
            case ast.Call(_, [items], [ast.keyword("default", default)]) if function in (min, max):
                fallback = as_number(self.builder.frozen(self.value(default)))
                return self.best_of("min" if function is min else "max", items, fallback)
        result = None
        if function is None and isinstance(node.func, ast.Attribute) and not node.keywords:
            result = self.method(
                self.value(node.func.value), node.func.attr, self.spread(node.args)
            )
        elif callable(function) and not node.keywords:
            if function is Split:
                return Compound("split", tuple(p for item in node.args for p in self.parts(item)))
            if len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
                result = self.of_one(function, node.args[0])
            if result is None:
                result = self.of_values(function, node)
        if result is None:
            raise unsupported(node, "calls")
        return result.at(self.source(node)) if isinstance(result, ir.Binary) else result

    def is_instance(self, node: ast.Call) -> Number:
        kind, asked = self.type_of(self.value(node.args[0])), self.value(node.args[1])
        kinds = [getattr(k, "item", None) for k in (asked if isinstance(asked, tuple) else [asked])]
        if kind is None or not all(k in (int, tuple, list, str, set, frozenset) for k in kinds):
            raise unsupported(node, "calls")
        return ONE if kind in kinds else ZERO

    def type_of(self, value: Value) -> type | None:
        """The type of a value, where it is sure. A bool counts as an int."""
        if isinstance(value, Compound):
            return list if value.kind == "list" else None
        return int if isinstance(value, Number) else tuple if isinstance(value, tuple) else None

    def item_at(self, owner: Value, index: Number) -> Value:
        if self.type_of(owner) is None and type(getattr(owner, "item", None)) not in (list, tuple):
            raise Opaque(f"it selects from {describe(owner)}")
        return self.subscript(owner, index)

    def method(self, owner: Value, name: str, arguments: tuple[Value, ...]) -> Value | None:
        match self.builder.opened(owner), name, arguments:
            case Number() as number, "bit_length" | "bit_count", ():
                return unary("bit_length" if name == "bit_length" else "bit_count", number)
            case Static(table), "get", (Number() as key, default) if type(table) is dict:
                assert isinstance(owner, Static)
                found = ir.Member(key, self.builder.ascending(owner))
                return self.choose(found, lambda: self.subscript(owner, key), lambda: default)
            case Compound("list") as same, "copy", ():
                return same
            case tuple(items) | Compound("list", items), "count", (wanted,):
                return _total([indicator(self.relation("==", item, wanted)) for item in items])
        return None

    def parts(self, node: ast.expr) -> tuple[Value, ...]:
        """An argument of `split`. Starred ranges and repeats stay unlisted."""
        if isinstance(node, ast.Call) and not node.keywords and self.callee(node) in (Copies, Each):
            return (self.many_parts(node),)
        if not isinstance(node, ast.Starred):
            part = self.value(node)
            if isinstance(part, Compound):
                raise unsupported(node, "makes a part of")
            return (part,)
        if isinstance(node.value, ast.Name | ast.BinOp) or (
            isinstance(node.value, ast.Call) and self.callee(node.value) is range
        ):
            parts = self.value(node.value)
            if isinstance(parts, Compound) and parts.kind in ("range", "repeat"):
                return (parts,)
        return self.present(node.value)

    def many_parts(self, node: ast.Call) -> Compound:
        """A call of `copies` or `each`."""
        arguments = self.spread(node.args)
        if self.callee(node) is Each:
            if arguments and all(as_span(side) for side in arguments):
                return Compound("list", arguments)
        elif len(arguments) == 2 and not isinstance(arguments[0], Compound):
            count = self.builder.settled(as_number(arguments[1]))
            self.builder.require(compare(">=", count, ZERO), ir.Fail("copies are fewer than 0"))
            return Compound("repeat", ((arguments[0],), count))
        raise unsupported(node, "calls")

    def of_one(self, function: object, node: ast.expr) -> Value | None:
        """A function that reads its one argument in a way of its own."""
        builder = self.builder
        if function is bool:
            return indicator(self.truth(node))
        if function is any:
            return indicator(self.exists(node, lambda item: nonzero(as_number(item))))
        if function is all:
            fails = self.exists(node, lambda item: negation(nonzero(as_number(item))))
            return indicator(negation(fails))
        if function is sum:
            total = builder.temporary(ZERO, "total")

            def add(item: Value) -> None:
                builder.emit(ir.Assign(total.name, binary("+", total, as_number(item))))

            self.each(node, add)
            return total
        if function in (min, max):
            return self.extreme("min" if function is min else "max", node)
        if function is tuple:
            return self.items(node)
        if function in (list, set):
            return Compound("list" if function is list else "set", self.items(node))
        return None

    def extreme(self, symbol: ir.Operator, node: ast.expr) -> Number:
        builder = self.builder
        if isinstance(node, ast.Name | ast.Tuple | ast.List | ast.Subscript):
            items = builder.opened(self.value(node))
            if not isinstance(items, Static) and getattr(items, "kind", "list") == "list":
                numbers = [as_number(item) for item in self.unpacked(items)]
                if numbers:
                    return reduce(partial(binary, symbol), numbers)
        return self.best_of(symbol, node, None)

    def best_of(self, symbol: ir.Operator, node: ast.expr, default: Number | None) -> Number:
        builder = self.builder
        best, seen = builder.temporary(default or ZERO, symbol), builder.temporary(ZERO, "seen")

        def meet(item: Value) -> None:
            number = as_number(item)
            better = ir.Choice(nonzero(seen), binary(symbol, best, number), number)
            builder.emit(ir.Assign(best.name, better), ir.Assign(seen.name, ONE))

        self.each(node, meet)
        if default is None:
            builder.require(nonzero(seen), ir.Fail(f"there is no {symbol} of nothing"))
        return best

    def in_order(self, node: ast.Call) -> Value:
        match node.keywords:
            case [] | [ast.keyword("reverse", ast.Constant(bool()))]:
                numbers = [as_number(item) for item in self.items(node.args[0])]
            case _:
                raise unsupported(node, "calls")
        return self.ordered(numbers, any(ast.literal_eval(k.value) for k in node.keywords))

    def ordered(self, numbers: list[Number], falling: bool) -> Compound:
        for i, j in combinations(range(len(numbers)), 2):
            low, high = binary("min", numbers[i], numbers[j]), binary("max", numbers[i], numbers[j])
            numbers[i], numbers[j] = self.builder.settled(low), self.builder.settled(high)
        return Compound("list", tuple(numbers[::-1] if falling else numbers))

    def of_values(self, function: object, node: ast.Call) -> Value | None:
        known = (Labelled, len, int, math.floor, math.ceil, range, min, max, math.gcd)
        if function not in (*known, abs, math.isqrt, math.sqrt, divmod, pow):
            return None
        arguments = self.spread(node.args)
        match arguments:
            case label, option if function is Labelled:
                return Compound("move", (self.label(label), option))
            case (owner,) if function is len:
                return self.length(owner)
            case (value,) if function in (int, math.floor, math.ceil):
                return _rounded(function, value)
        numbers = [as_number(argument) for argument in arguments]
        match numbers:
            case [stop] if function is range:
                return Compound("range", (ZERO, stop, ONE))
            case [start, stop] if function is range:
                return Compound("range", (start, stop, ONE))
            case [start, stop, step] if function is range:
                self.builder.require(nonzero(step), ir.Fail("a range has a step of 0"))
                return Compound("range", (start, stop, step))
            case [_, _, *_] if function in (min, max, math.gcd):
                symbol: ir.Operator = (
                    "min" if function is min else "max" if function is max else "gcd"
                )
                return reduce(partial(binary, symbol), numbers)
            case [number] if function in (abs, math.isqrt):
                return unary("abs" if function is abs else "isqrt", number)
            case [number] if function is math.sqrt:
                return self.root(number)
            case [left, right] if function is divmod:
                return self.divided(left, right)
            case [left, right] if function is pow:
                return self.arithmetic(left, ast.Pow(), right)
        return None

    def length(self, owner: Value) -> Number:
        match owner:
            case Static():
                rows = self.builder.listed(owner)
                if are_integers(rows):
                    return self.builder.columns(owner.name, rows)[0]
                return Constant(len(rows))
            case Compound("section", (_, (Number() as start, Number() as stop))):
                return binary("-", stop, start)
            case Compound("set", items):
                self.label(items)  # a set holds only what can be hashed
                new = (
                    joined(ir.And, (self.relation("!=", item, other) for other in items[:place]))
                    for place, item in enumerate(items)
                )
                return _total([indicator(condition) for condition in new])
        return Constant(len(self.unpacked(owner)))


def _total(numbers: list[Number]) -> Number:
    return reduce(partial(binary, "+"), numbers) if numbers else ZERO


def _rounded(function: object, value: Value) -> Number:
    match value:
        case Compound("root", (Number() as square,)):
            down = unary("isqrt", square)
            inexact = compare("!=", binary("*", down, down), square)
            if function is int:
                return down
        case Compound("ratio", (Number() as down, Number() as remainder)):
            inexact = nonzero(remainder)
        case Number():
            return value
        case _:
            raise Opaque("it rounds something other than a root or a quotient of integers")
    if function is int:
        inexact = joined(ir.And, [inexact, compare("<", down, ZERO)])
    return down if function is math.floor else binary("+", down, indicator(inexact))
