"""Compile Python expressions over integers."""

import ast
import builtins
import math
from collections.abc import Callable
from functools import reduce
from types import FunctionType, ModuleType
from typing import Any

from llvmlite import ir

from grundy.core.options import Labelled, Split
from grundy.engines.native import routines
from grundy.engines.native.machine import I64, Machine
from grundy.engines.native.source import Unsupported, nested
from grundy.engines.native.values import (
    Buffer,
    Compound,
    Static,
    as_number,
    describe,
    leaves,
    lift,
    outline,
    packed,
    refill,
)

_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
Consumer = Callable[[Any], None]


class Variable:
    """A place for values of one outline. Reading it before it is set escapes."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.is_set = machine.slot(I64(0))
        self.sample: Any = None
        self.slots: list[Any] = []

    def set(self, value: Any) -> None:
        if self.sample is None:
            self.sample, self.slots = value, [self.machine.slot() for _ in leaves(value)]
        elif outline(value) != outline(self.sample):
            raise Unsupported(f"one name holds both {describe(self.sample)} and something else")
        for leaf, slot in zip([I64(1), *leaves(value)], [self.is_set, *self.slots], strict=True):
            self.machine.builder.store(leaf, slot)

    def get(self) -> Any:
        if self.sample is None:
            raise Unsupported("it reads a variable above its first assignment")
        load = self.machine.builder.load
        self.machine.escape_if(self.machine.test(load(self.is_set), "==", 0))
        return refill(self.sample, [load(slot) for slot in self.slots])


class Expressions:
    """The expressions of one function. `Statements` supplies loops and calls."""

    def __init__(self, machine: Machine, function: FunctionType, keep: list[Any]) -> None:
        self.machine = machine
        self.builder = machine.builder
        self.function = function
        self.keep = keep  # arrays that the compiled code points into
        self.variables: dict[str, Variable] = {}

    def each(self, node: ast.expr, consume: Consumer, *, whole: bool = False) -> None:
        raise NotImplementedError

    def inline(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        raise NotImplementedError

    def number(self, node: ast.expr) -> Any:
        return as_number(self.value(node))

    def truth(self, node: ast.expr) -> Any:
        return self.machine.test(self.number(node), "!=", 0)

    def value(self, node: ast.expr) -> Any:
        machine = self.machine
        match node:
            case ast.Constant(item):
                return lift(item)
            case ast.Name(name):
                return self.variables[name].get() if name in self.variables else self.outer(name)
            case ast.Attribute(owner, name):
                module = self.value(owner)
                if isinstance(module, Static) and isinstance(module.item, ModuleType):
                    return lift(getattr(module.item, name, None))
            case ast.Tuple(items):
                return tuple(map(self.value, items))
            case ast.List(items):
                return Compound("list", tuple(map(self.value, items)))
            case ast.Set(items) if all(isinstance(item, ast.Constant) for item in items):
                # Python's own constant has the order that Python would loop in.
                for constant in (
                    c for code in nested(self.function.__code__) for c in code.co_consts
                ):
                    if type(constant) is frozenset and constant == ast.literal_eval(node):
                        return Static(constant)
            case ast.JoinedStr(pieces):
                for piece in pieces:
                    if isinstance(piece, ast.FormattedValue):
                        self.value(piece.value)
                return Static("")
            case ast.UnaryOp(operator, operand):
                number = self.number(operand)
                if isinstance(operator, ast.Not):
                    return machine.number(machine.test(number, "==", 0))
                if isinstance(operator, ast.Invert):
                    return self.builder.not_(number)
                if isinstance(operator, ast.UAdd):
                    return number
                if isinstance(number, ir.Constant):
                    return lift(-number.constant)
                return machine.checked("sub", I64(0), number)
            case ast.BinOp(left, ast.Pow(), ast.Constant(0.5)):
                return Compound("root", (self.number(left),))
            case ast.BinOp(left, operator, right):
                return self.arithmetic(self.number(left), operator, self.number(right))
            case ast.BoolOp(operator, operands):
                result, end = Variable(machine), machine.block()
                decisive = "==" if isinstance(operator, ast.And) else "!="
                for operand in operands:
                    result.set(number := self.number(operand))
                    machine.leave_if(machine.test(number, decisive, 0), end)
                machine.jump(end, end)
                return result.get()
            case ast.Compare():
                return self.compare(node)
            case ast.IfExp():
                result = Variable(machine)
                self.either(node, lambda branch: result.set(self.value(branch)))
                return result.get()
            case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
                return self.subscript(self.value(owner), self.number(index))
            case ast.Call():
                return self.call(node)
        raise Unsupported(f"it uses `{ast.unparse(node):.50}`")

    def outer(self, name: str) -> Any:
        """A name from outside the function, with the value that it has now."""
        function = self.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        try:
            if name in cells:
                return lift(cells[name].cell_contents)
            return lift({**vars(builtins), **function.__globals__}[name])
        except (KeyError, ValueError):
            raise Unsupported(f"{name} is not defined") from None

    def either(self, node: ast.IfExp, use: Callable[[ast.expr], None]) -> None:
        with self.builder.if_else(self.truth(node.test)) as branches:
            for branch, side in zip(branches, (node.body, node.orelse), strict=True):
                with branch:
                    use(side)

    def arithmetic(self, left: Any, operator: ast.operator, right: Any) -> Any:
        machine, builder = self.machine, self.builder
        operations: dict[type, Callable[[], Any]] = {
            ast.Add: lambda: machine.checked("add", left, right),
            ast.Sub: lambda: machine.checked("sub", left, right),
            ast.Mult: lambda: machine.checked("mul", left, right),
            ast.FloorDiv: lambda: machine.divmod(left, right)[0],
            ast.Mod: lambda: machine.divmod(left, right)[1],
            ast.Div: lambda: self.ratio(left, right),
            ast.Pow: lambda: self.power(left, right),
            ast.LShift: lambda: machine.shift_left(left, right),
            ast.RShift: lambda: machine.shift_right(left, right),
            ast.BitAnd: lambda: builder.and_(left, right),
            ast.BitOr: lambda: builder.or_(left, right),
            ast.BitXor: lambda: builder.xor(left, right),
        }
        if type(operator) not in operations:
            raise Unsupported("it multiplies matrices")
        return operations[type(operator)]()

    def power(self, base: Any, exponent: Any) -> Any:
        if isinstance(exponent, ir.Constant) and 1 <= exponent.constant <= 8:
            factors = [base] * exponent.constant
            return reduce(lambda left, right: self.machine.checked("mul", left, right), factors)
        return self.inline(routines.power, [base, exponent], {})

    def ratio(self, top: Any, bottom: Any) -> Compound:
        # With so few bits, rounding the float gives the exact quotient, rounded.
        self.machine.require_small(top, 1 << 52)
        self.machine.require_small(bottom, 1 << 52)
        return Compound("ratio", (*self.machine.divmod(top, bottom),))

    def compare(self, node: ast.Compare) -> Any:
        machine = self.machine
        result, end, left = machine.slot(I64(0)), machine.block(), self.value(node.left)
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operator, ast.In | ast.NotIn) and len(node.ops) == 1:
                holds = self.contains(operand, left)
                holds = holds if isinstance(operator, ast.In) else self.builder.not_(holds)
            elif type(operator) in _COMPARISONS:
                right = self.value(operand)
                holds, left = self.relation(left, _COMPARISONS[type(operator)], right), right
            else:
                raise Unsupported(f"it uses `{ast.unparse(node):.50}`")
            machine.leave_if(self.builder.not_(holds), end)
        self.builder.store(I64(1), result)
        machine.jump(end, end)
        return self.builder.load(result)

    def relation(self, left: Any, symbol: str, right: Any) -> Any:
        tuples = isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right)
        if not (tuples and symbol in ("==", "!=")):
            return self.machine.test(as_number(left), symbol, as_number(right))
        pairs = (self.relation(one, "==", other) for one, other in zip(left, right, strict=True))
        equal = reduce(self.builder.and_, pairs, ir.IntType(1)(1))
        return equal if symbol == "==" else self.builder.not_(equal)

    def contains(self, collection: ast.expr, wanted: Any) -> Any:
        return self.exists(collection, lambda item: self.relation(item, "==", wanted))

    def exists(self, collection: ast.expr, holds: Callable[[Any], Any]) -> Any:
        machine = self.machine
        found, end = machine.slot(I64(1)), machine.block()
        self.each(collection, lambda item: machine.leave_if(holds(item), end))
        self.builder.store(I64(0), found)
        machine.jump(end, end)
        return machine.test(self.builder.load(found), "!=", 0)

    def rows_of(self, collection: Static) -> tuple[int, Callable[[Any], Any]]:
        """The length of a constant collection, and a way to read one of its items."""
        numbers, sample = packed(collection.item)
        self.keep.append(numbers)
        width = len(leaves(sample))
        pointer = I64(numbers.buffer_info()[0]).inttoptr(I64.as_pointer())

        def row(index: Any) -> Any:
            first = self.builder.mul(index, I64(width))
            places = (self.builder.add(first, I64(column)) for column in range(width))
            return refill(sample, [self.machine.read(pointer, place) for place in places])

        return len(collection.item), row

    def subscript(self, owner: Any, index: Any) -> Any:
        if isinstance(owner, Buffer):
            return self.machine.read(owner.pointer, index)
        if isinstance(owner, Static) and not isinstance(owner.item, set | frozenset):
            count, row = self.rows_of(owner)
            self.machine.require_below(index, I64(count))
            return row(index)
        items = self.items_of(owner)
        if isinstance(index, ir.Constant) and -len(items) <= index.constant < len(items):
            return items[index.constant]
        self.machine.require_below(index, I64(len(items)))
        chosen = I64(0)
        for place, item in enumerate(items):
            here = self.machine.test(index, "==", place)
            chosen = self.builder.select(here, as_number(item), chosen)
        return chosen

    @staticmethod
    def items_of(value: Any) -> tuple[Any, ...]:
        if isinstance(value, Compound) and value.kind == "list":
            return value.items
        if not isinstance(value, tuple):
            raise Unsupported(f"it takes {describe(value)} apart")
        return value

    def call(self, node: ast.Call) -> Any:
        machine = self.machine
        match node:
            case ast.Call(ast.Attribute(owner, "bit_length"), [], []):
                return machine.bit_length(self.number(owner))
            case ast.Call(ast.Attribute(owner, "bit_count"), [], []):
                return self.builder.ctpop(machine.absolute(self.number(owner)))
        callee = self.value(node.func)
        function = callee.item if isinstance(callee, Static) else None
        if function in (any, all, sum) and len(node.args) == 1 and not node.keywords:
            return self.fold(function, node.args[0])
        arguments = [self.value(argument) for argument in node.args]
        if isinstance(function, FunctionType):
            keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
            return self.inline(function, arguments, keywords)
        result = None if node.keywords else self.built_in(function, arguments)
        if result is None:
            raise Unsupported(f"it calls `{ast.unparse(node):.50}`")
        return result

    def fold(self, function: Any, collection: ast.expr) -> Any:
        machine, builder = self.machine, self.builder
        if function is not sum:
            symbol = "!=" if function is any else "=="
            found = self.exists(collection, lambda item: machine.test(as_number(item), symbol, 0))
            return machine.number(found if function is any else builder.not_(found))
        total = machine.slot(I64(0))

        def add(item: Any) -> None:
            builder.store(machine.checked("add", builder.load(total), as_number(item)), total)

        self.each(collection, add, whole=True)
        return builder.load(total)

    def built_in(self, function: Any, arguments: list[Any]) -> Any:
        machine, count = self.machine, len(arguments)
        if function is Split:
            return Compound("split", tuple(arguments))
        if function is Labelled and count == 2 and not isinstance(arguments[0], Compound):
            return arguments[1]
        if function in (int, math.floor, math.ceil) and count == 1:
            return self.rounded(function, arguments[0])
        if function is len and count == 1:
            (owner,) = arguments
            return I64(
                self.rows_of(owner)[0] if isinstance(owner, Static) else len(self.items_of(owner))
            )
        numbers = [as_number(argument) for argument in arguments]
        if function is range and 1 <= count <= 3:
            start, stop = (I64(0), numbers[0]) if count == 1 else numbers[:2]
            step = numbers[2] if count == 3 else I64(1)
            machine.escape_if(machine.test(step, "==", 0))
            return Compound("range", (start, stop, step))
        if function in (min, max) and count >= 2:
            symbol = "<" if function is min else ">"
            return reduce(lambda left, right: machine.extreme(symbol, left, right), numbers)
        simple: dict[tuple[Any, int], Callable[..., Any]] = {
            (abs, 1): machine.absolute,
            (bool, 1): lambda number: machine.number(machine.test(number, "!=", 0)),
            (divmod, 2): machine.divmod,
            (pow, 2): self.power,
            (math.isqrt, 1): machine.isqrt,
            (math.sqrt, 1): lambda number: Compound("root", (number,)),
            (math.gcd, 2): lambda *pair: self.inline(routines.gcd, list(pair), {}),
        }
        for (known, arity), compute in simple.items():
            if known is function and arity == count:
                return compute(*numbers)
        return None

    def rounded(self, function: Any, value: Any) -> Any:
        machine, builder = self.machine, self.builder
        if not isinstance(value, Compound) or value.kind not in ("ratio", "root"):
            return as_number(value)
        if value.kind == "root":
            down = machine.isqrt(value.items[0])
            inexact = machine.test(builder.mul(down, down), "!=", value.items[0])
        else:
            down, inexact = value.items[0], machine.test(value.items[1], "!=", 0)
        if function is int:
            inexact = builder.and_(inexact, machine.test(down, "<", 0))
        return down if function is math.floor else builder.add(down, machine.number(inexact))
