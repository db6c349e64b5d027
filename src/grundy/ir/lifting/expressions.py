"""Lift Python's operators."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable
from types import FunctionType, ModuleType

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    binary,
    choice,
    compare,
    indicator,
    is_indicator,
    joined,
    negation,
    nonzero,
    unary,
)  # fmt: skip
from grundy.ir.lifting.builder import MOST_UNROLLED, Builder, Slot, are_integers
from grundy.ir.lifting.syntax import OPERATORS, RELATIONS, unsupported
from grundy.ir.lifting.values import (
    BUFFER,
    Compound,
    Static,
    Value,
    as_number,
    as_span,
    describe,
    mapped,
)
from grundy.ir.nodes import And, Condition, Constant, Number, Or
from grundy.ir.source import Opaque, definition_of

Consumer = Callable[[Value], None]

# Below these, a root or a quotient in floating point rounds to the same integer as the true one.
_EXACT_ROOTS, _EXACT_RATIOS = Constant(1 << 50), Constant(1 << 52)
_INEXACT = ir.Escape("it computes with a float that may not be exact")


class Expressions(ABC):
    """The expressions of one call of a function. What needs statements goes to the builder."""

    def __init__(self, builder: Builder, function: FunctionType) -> None:
        self.builder, self.function = builder, function
        self.definition, self.lines = definition_of(function)
        # Local names: a slot, a value that never changes, or None before there is either.
        self.names: dict[str, Slot | Value | None] = {}

    @abstractmethod
    def each(self, node: ast.expr, consume: Consumer) -> None:
        """Consume each item of an iterable."""

    @abstractmethod
    def items(self, node: ast.expr) -> tuple[Value, ...]:
        """The items of an iterable that has a fixed number of them."""

    @abstractmethod
    def call(self, node: ast.Call) -> Value: ...

    def value(self, node: ast.expr) -> Value:
        """A value that may be repeated or left out: whatever in it can fail has been evaluated."""
        return mapped(self.lazy(node), self.builder.settled)

    def number(self, node: ast.expr) -> Number:
        """An expression that may yet fail, so it must be used."""
        return as_number(self.lazy(node))

    def truth(self, node: ast.expr) -> Condition:
        if isinstance(node, ast.BoolOp):
            value = self.logic(node.op, node.values, lambda part: indicator(self.truth(part)))
        else:
            value = self.lazy(node)
        condition = self.holds(value)
        return condition if condition.source else condition.at(self.source(node))

    def holds(self, value: Value) -> Condition:
        if isinstance(value, tuple) or value == Static(None, ""):
            return TRUE if isinstance(value, tuple) and value else FALSE
        return nonzero(as_number(value))

    def source(self, node: ast.expr) -> ir.Source:
        return ir.Source(self.function.__code__.co_filename, node.lineno, ast.unparse(node))

    def lazy(self, node: ast.expr) -> Value:
        """The value of an expression. If that is one number, evaluating it may yet fail."""
        match node:
            case ast.Constant(str(letter)) if letter in self.builder.letters:
                return Constant(self.builder.letters[letter])
            case ast.Constant(item):
                return Constant(int(item)) if isinstance(item, int) else Static(item, repr(item))
            case ast.Name(name):
                return self.named(name)
            case ast.Attribute(owner, name):
                module = self.value(owner)
                if isinstance(module, Static) and type(module.item) is ModuleType:
                    found = {name: getattr(module.item, name)} if hasattr(module.item, name) else {}
                    return self.member(found, name, module.item)
            case ast.Tuple(items):
                return self.spread(items)
            case ast.List(items):
                return Compound("list", self.spread(items))
            case ast.Set(items):
                return Compound("set", self.spread(items))
            case ast.ListComp():
                return Compound("list", self.items(node))
            case ast.JoinedStr(pieces):
                return Compound("string", tuple(n for p in pieces for n in self.written(p)))
            case ast.UnaryOp(ast.Not(), operand):
                return indicator(negation(self.truth(operand)))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.number(operand)
            case ast.UnaryOp(sign, operand):
                return unary("-" if isinstance(sign, ast.USub) else "~", self.number(operand))
            case ast.BinOp(left, ast.Pow(), ast.Constant(0.5)):
                return self.root(self.number(left))
            case ast.BinOp(left, operator, right):
                return self.arithmetic(self.lazy(left), operator, self.lazy(right))
            case ast.BoolOp(connective, operands):
                return self.logic(connective, operands, self.number)
            case ast.Compare(left):
                return self.chain(self.lazy(left), node, 0)
            case ast.IfExp(test, then, otherwise):
                return self.choose(
                    self.truth(test), lambda: self.lazy(then), lambda: self.lazy(otherwise)
                )
            case ast.Subscript(owner, ast.Slice() as cut):
                return self.sliced(self.builder.opened(self.value(owner)), cut)
            case ast.Subscript(owner, index):
                return self.subscript(self.value(owner), as_number(self.value(index)))
            case ast.Call():
                return self.call(node)
        raise unsupported(node)

    def named(self, name: str) -> Value:
        function = self.function
        if name in self.names:
            if (local := self.names[name]) is None:
                raise Opaque(f"it reads {name} above its first assignment")
            return local.get() if isinstance(local, Slot) else local
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if name not in cells:
            builtins = getattr(function, "__builtins__", {})
            home = function.__globals__ if name in function.__globals__ else builtins
            return self.member(home, name, home)
        try:
            return self.builder.outer(cells[name].cell_contents, name, id(cells[name]))
        except ValueError:
            raise Opaque(f"{name} is not defined") from None

    def member(self, namespace: dict[str, object], name: str, home: object) -> Value:
        if name not in namespace or name.startswith("__"):  # a class renames those
            raise Opaque(f"{name} is not defined")
        return self.builder.outer(namespace[name], name, id(home))

    def spread(self, nodes: list[ast.expr]) -> tuple[Value, ...]:
        found: list[Value] = []
        for node in nodes:
            found += self.items(node.value) if isinstance(node, ast.Starred) else [self.value(node)]
        return tuple(found)

    def written(self, piece: ast.expr) -> tuple[Number, ...]:
        """The numbers in a piece of an f-string."""
        match piece:
            case ast.FormattedValue(item, _, None):
                return self.label(self.value(item))
            case ast.FormattedValue(item, -1, ast.JoinedStr([ast.Constant(str(style))])):
                try:
                    format(-(10**400), style)
                except (ValueError, OverflowError):
                    raise unsupported(piece) from None
                return (as_number(self.value(item)),)
            case ast.FormattedValue():
                raise unsupported(piece)
        return ()

    def label(self, value: Value) -> tuple[Number, ...]:
        """The numbers in a value that can be hashed and written."""
        match self.builder.opened(value):
            case tuple(items) | Compound("string", items):
                return tuple(number for item in items for number in self.label(item))
            case Static(item) if item is None or type(item) is str:
                return ()
        return (as_number(value),)

    def choose(self, condition: Condition, *sides: Callable[[], Value]) -> Value:
        """One of two values. Only the chosen side is evaluated."""
        if condition in (TRUE, FALSE):
            return sides[condition == FALSE]()
        builder, blocks, values = self.builder, [], []
        for side in sides:
            with builder.apart() as block:
                values.append(side())
            blocks.append(block)
        then, otherwise = values
        if not any(blocks) and isinstance(then, Number) and isinstance(otherwise, Number):
            return choice(condition, then, otherwise)
        result = Slot(builder, "a conditional expression")

        def finish(side: int) -> None:
            builder.emit(*blocks[side])
            result.set(values[side])

        builder.branch(condition, lambda: finish(0), lambda: finish(1))
        return result.get(checked=False)

    def logic(
        self, connective: ast.boolop, nodes: list[ast.expr], lift: Callable[[ast.expr], Number]
    ) -> Value:
        first = lift(nodes[0])
        if len(nodes) == 1:
            return first
        if isinstance(connective, ast.And):
            return self.choose(
                nonzero(first), lambda: self.logic(connective, nodes[1:], lift), lambda: ZERO
            )
        found = ONE if is_indicator(first) else (first := self.builder.settled(first))
        return self.choose(
            nonzero(first), lambda: found, lambda: self.logic(connective, nodes[1:], lift)
        )

    def arithmetic(self, left: Value, operator: ast.operator, right: Value) -> Value:
        builder, symbol = self.builder, OPERATORS.get(type(operator))
        match builder.opened(left), symbol, builder.opened(right):
            case tuple(first), "+", tuple(second):
                return first + second
            case Compound("list", first), "+", Compound("list", second):
                return Compound("list", first + second)
            case tuple(items), "*", Constant(times) if abs(times) <= MOST_UNROLLED:
                return items * times
            case Compound("list", items), "*", Constant(times) if abs(times) <= MOST_UNROLLED:
                return Compound("list", items * times)
            case (Compound("list", items) | tuple(items), "*", Number() as copies) | (
                Number() as copies, "*", Compound("list", items) | tuple(items)
            ):  # fmt: skip
                return Compound("repeat", (items, builder.settled(binary("max", copies, ZERO))))
        left, right = as_number(left), as_number(right)
        if isinstance(operator, ast.Div):
            left, right = builder.settled(left), builder.settled(right)
            small = (compare("<", unary("abs", number), _EXACT_RATIOS) for number in (left, right))
            builder.require(joined(And, small), _INEXACT)
            return Compound("ratio", self.divided(left, right))
        if symbol is None:
            raise Opaque("it multiplies matrices")
        if symbol == "**":
            builder.require(compare(">=", right := builder.settled(right), ZERO), _INEXACT)
        return binary(symbol, left, right)

    def divided(self, left: Number, right: Number) -> tuple[Number, Number]:
        settled = self.builder.settled
        return settled(binary("//", left, right)), settled(binary("%", left, right))

    def root(self, number: Number) -> Compound:
        number = self.builder.settled(number)
        exact = [compare(">=", number, ZERO), compare("<", number, _EXACT_ROOTS)]
        self.builder.require(joined(And, exact), _INEXACT)
        return Compound("root", (number,))

    def chain(self, left: Value, node: ast.Compare, place: int) -> Value:
        operator, operand = node.ops[place], node.comparators[place]
        if isinstance(operator, ast.In | ast.NotIn) and len(node.ops) == 1:
            holds = self.contains(operand, mapped(left, self.builder.settled))
        elif isinstance(operator, ast.Is | ast.IsNot) and ast.unparse(operand) == "None":
            right: Value = Static(None, "None")
            holds = TRUE if mapped(left, self.builder.settled) == right else FALSE
        elif type(operator) in RELATIONS:
            holds = self.relation(RELATIONS[type(operator)], left, right := self.lazy(operand))
        else:
            raise unsupported(node)
        holds = holds.at(self.source(node))
        holds = negation(holds) if isinstance(operator, ast.NotIn | ast.IsNot) else holds
        if place + 1 == len(node.ops):
            return indicator(holds)
        return self.choose(holds, lambda: self.chain(right, node, place + 1), lambda: ZERO)

    def relation(self, symbol: ir.Relation, left: Value, right: Value) -> Condition:
        match self.builder.opened(left), self.builder.opened(right):
            case Static(one), Static(other) if type(one) is type(other) is str and "=" in symbol:
                order = (one > other) - (one < other)
                return compare(symbol, Constant(order), ZERO)
            case (tuple(ones), tuple(others)) | (Compound("list", ones), Compound("list", others)):
                pairs = list(zip(ones, others, strict=False))
                equal = [self.relation("==", *pair) for pair in pairs]
                lengths = Constant(len(ones)), Constant(len(others))
                if symbol in ("==", "!="):
                    same = joined(And, [compare("==", *lengths), *equal])
                    return same if symbol == "==" else negation(same)
                strict: ir.Relation = "<" if "<" in symbol else ">"
                ways = [
                    *(self.relation(strict, *pair) for pair in pairs),
                    compare(symbol, *lengths),
                ]
                return joined(Or, (joined(And, [*equal[:i], way]) for i, way in enumerate(ways)))
        return compare(symbol, as_number(left), as_number(right))

    def contains(self, collection: ast.expr, wanted: Value) -> Condition:
        if isinstance(collection, ast.Name | ast.Attribute | ast.Set) or (
            isinstance(collection, ast.Call) and self.callee(collection) in (range, set)
        ):
            match self.value(collection), wanted:
                case Static() as constant, Number() if are_integers(self.builder.listed(constant)):
                    return ir.Member(as_number(wanted), self.builder.ascending(constant))
                case Compound("set", items), _:
                    self.label(items)  # a set holds only what can be hashed
                    self.label(wanted)
                    return joined(Or, (self.relation("==", wanted, item) for item in items))
                case Static(set() | frozenset() | dict()), _:
                    self.label(wanted)
                case found, Number() as number if span := as_span(found):
                    return _within(number, span)
        return self.exists(collection, lambda item: self.relation("==", wanted, item))

    def callee(self, node: ast.Call) -> object:
        """The object that a call of a name, or of a module's member, goes to."""
        owner = node.func.value if isinstance(node.func, ast.Attribute) else node.func
        found = self.named(owner.id) if isinstance(owner, ast.Name) else None
        if owner is not node.func:
            is_module = isinstance(found, Static) and type(found.item) is ModuleType
            found = self.value(node.func) if is_module else None
        return found.item if isinstance(found, Static) else None

    def exists(self, collection: ast.expr, holds: Callable[[Value], Condition]) -> Condition:
        builder = self.builder
        found = builder.temporary(ZERO, "found")
        leave = ir.Exit(builder.fresh("search"))
        success = ir.Assign(found.name, ONE), leave
        with builder.apart() as block:
            self.each(collection, lambda item: builder.require(negation(holds(item)), *success))
        tests = [
            n.condition for n in block if isinstance(n, ir.If) and n.fields[1:] == (success, ())
        ]
        if len(tests) < len(block):
            builder.emit(ir.Scope(leave.label, tuple(block)))
            return nonzero(found)
        if builder.block and builder.block[-1] == ir.Assign(found.name, ZERO):
            builder.block.pop()
        return joined(Or, tests)

    def sliced(self, owner: Value, cut: ast.Slice) -> Value:
        ends = [end and self.number(end) for end in (cut.lower, cut.upper, cut.step)]
        if ends[2] == ZERO or not all(isinstance(end, Constant | None) for end in ends):
            raise Opaque("it takes a slice whose ends are not constants")
        part = self.unpacked(owner)[slice(*(getattr(end, "value", None) for end in ends))]
        return part if isinstance(owner, tuple) else Compound("list", part)

    def subscript(self, owner: Value, index: Number) -> Value:
        builder = self.builder
        if isinstance(owner, Static) and owner.item is BUFFER:
            return builder.temporary(ir.Item(owner.name, index))
        if isinstance(owner, Static) and type(owner.item) is dict:
            keys = builder.ascending(owner)
            values = [owner.item[key] for key in builder.arrays[keys]]
            read = builder.columns(f"{owner.name}[{keys}]", values)[1]
            return read(builder.temporary(ir.Index(index, keys)))
        if isinstance(owner, Static) and type(owner.item) not in (set, frozenset):
            rows = builder.listed(owner)
            if not isinstance(index, Constant) or are_integers(rows) or len(rows) > MOST_UNROLLED:
                size, read = builder.columns(owner.name, rows)
                return read(choice(compare("<", index, ZERO), binary("+", index, size), index))
        items = self.unpacked(owner)
        if isinstance(index, Constant) and -len(items) <= index.value < len(items):
            return items[index.value]
        count = Constant(len(items))
        inside = _within(index, ir.Span(unary("-", count), count, ONE))
        builder.require(inside, ir.Fail("an index is out of range"))
        chosen = as_number(items[-1]) if items else ZERO
        for place, item in reversed(list(enumerate(items[:-1]))):
            here = compare("==", binary("%", index, count), Constant(place))
            chosen = choice(here, as_number(item), chosen)
        return chosen

    def unpacked(self, value: Value) -> tuple[Value, ...]:
        """The items of a tuple or a list of fixed length."""
        match self.builder.opened(value):
            case tuple(items) | Compound("list", items):
                return items
        raise Opaque(f"it takes {describe(value)} apart")


def _within(number: Number, span: ir.Span) -> Condition:
    start, stop, step = span.start, span.stop, span.step
    rising = [compare(">", step, ZERO), compare("<=", start, number), compare("<", number, stop)]
    falling = [compare("<", step, ZERO), compare(">=", start, number), compare(">", number, stop)]
    between = joined(Or, [joined(And, rising), joined(And, falling)])
    on_step = compare("==", binary("%", binary("-", number, start), step), ZERO)
    return between if step == ONE else joined(And, [between, on_step])
