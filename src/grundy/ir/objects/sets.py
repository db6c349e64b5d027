"""Lift sets of small numbers as bit masks."""

from __future__ import annotations

import ast
from functools import partial, reduce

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
from grundy.ir.lifting.builder import reads
from grundy.ir.lifting.expressions import Consumer
from grundy.ir.lifting.syntax import unsupported
from grundy.ir.lifting.values import Compound, Kind, Value, as_number, leaves
from grundy.ir.nodes import Condition, Constant, Number
from grundy.ir.objects import runtime
from grundy.ir.objects.memory import SET_SIZE, SET_TYPES, is_mask, is_run, kind_of
from grundy.ir.objects.methods import Methods

_OPERATORS: dict[type, str] = {ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^", ast.Sub: "-"}
_METHODS = {"union": "|", "intersection": "&", "symmetric_difference": "^", "difference": "-"}
_UPDATES = {"update": "|"} | {f"{name}_update": sign for name, sign in [*_METHODS.items()][1:]}
# A remembered test has a row of four words for each value of the low bits of what it reads.
_ROW, _ROW_BITS, _MOST_READ = 4, 6, 2


def _combined(symbol: str, left: Number, right: Number) -> Number:
    if symbol == "-":
        return binary("&", left, unary("~", right))
    return binary("|" if symbol == "|" else "&" if symbol == "&" else "^", left, right)


def _lacks(left: Number, right: Number) -> Condition:
    """Whether the first set has a member that the second lacks."""
    return nonzero(_combined("-", left, right))


class Sets(Methods):
    def type_of(self, value: Value) -> type | None:
        return SET_TYPES.get(kind_of(value) or "range") or super().type_of(value)

    def holds(self, value: Value) -> Condition:
        return nonzero(self.builder.mask(value)) if is_mask(value) else super().holds(value)

    def length(self, owner: Value) -> Number:
        if is_mask(owner):
            return unary("bit_count", self.builder.mask(owner))
        return super().length(owner)

    def lazy(self, node: ast.expr) -> Value:
        if isinstance(node, ast.SetComp):
            return Compound("members", (self.members(node),))
        if isinstance(node, ast.Set) and ast.Starred in map(type, node.elts):
            masks = (
                self.members(n.value)
                if isinstance(n, ast.Starred)
                else self.builder.bit(as_number(self.value(n)))
                for n in node.elts
            )
            return Compound("members", (reduce(partial(binary, "|"), masks),))
        return super().lazy(node)

    def members(self, node: ast.expr) -> Number:
        """The mask of an iterable's items."""
        memory, is_lazy = self.builder, isinstance(node, ast.SetComp | ast.GeneratorExp)
        whole = partial(self.filtered, node) if is_lazy else lambda: memory.mask(self.value(node))
        if (found := self.attempt(whole)) is not None:
            return found
        total = memory.temporary(ZERO, "members")

        def add(item: Value) -> None:
            memory.emit(ir.Assign(total.name, binary("|", total, memory.bit(as_number(item)))))

        if isinstance(node, ast.SetComp):
            self.comprehend(node, add)
        else:
            self.each(node, add)
        return total

    def filtered(self, node: ast.expr) -> Number:
        """`{x for x in mask if test}`, where each x is tested once for each thing that is read.

        A row of the pool has what was read, the members that were tested, and those that passed.
        """
        match node:
            case ast.SetComp(ast.Name(name), [clause]) | ast.GeneratorExp(
                ast.Name(name), [clause]
            ) if ast.unparse(clause.target) == name and not clause.is_async:
                memory, frame = self.builder, self.inner()
            case _:
                raise unsupported(node)
        mask = memory.mask(self.value(clause.iter))
        frame.names[name] = member = ir.Variable(memory.fresh(name))
        passed = ir.Variable(memory.fresh("passed"))
        with memory.apart() as test:
            tests = ast.BoolOp(ast.And(), [ast.Constant(1), *clause.ifs])
            holds = frame.truth(ast.fix_missing_locations(ast.copy_location(tests, node)))
            keep = ir.Assign(passed.name, binary("|", passed, binary("<<", ONE, member)))
            memory.require(negation(holds), keep)
        inside = list(ir.walk(tuple(test)))
        own = {n.name for n in inside if isinstance(n, ir.Assign | ir.For)} | {member.name}
        read = [ir.Variable(name) for name in sorted(reads(tuple(test)) - own)]
        in_memory = any(isinstance(n, ir.Item) and n.array in ("items", "state") for n in inside)
        if in_memory or len(read) > _MOST_READ or mask in read:
            raise unsupported(node)
        index: Number = ZERO
        for variable in read:
            low = binary("&", variable, Constant((1 << _ROW_BITS) - 1))
            index = binary("|", binary("<<", index, Constant(_ROW_BITS)), low)
        start, size = Constant(len(memory.pool)), _ROW << _ROW_BITS * len(read)
        memory.pool += [0] * size
        row = memory.temporary(binary("+", start, binary("*", index, Constant(_ROW))), "row")
        *keys, tested_at, passed_at = (binary("+", row, Constant(i)) for i in range(len(read) + 2))
        pairs = list(zip(keys, read, strict=True))
        memory.require(
            joined(ir.And, (compare("==", ir.Item("items", at), key) for at, key in pairs)),
            *(ir.Store("items", *pair) for pair in [*pairs, (tested_at, ZERO), (passed_at, ZERO)]),
        )
        memory.emit(ir.Assign(passed.name, ir.Item("items", passed_at)))
        tested = memory.temporary(ir.Item("items", tested_at), "tested")
        with memory.apart() as update:
            self.ascending(
                _combined("-", mask, tested),
                lambda item: memory.emit(ir.Assign(member.name, as_number(item)), *test),
            )
            memory.emit(ir.Store("items", tested_at, binary("|", tested, mask)))
            memory.emit(ir.Store("items", passed_at, passed))
        memory.emit(ir.If(_lacks(mask, tested), tuple(update), ()))
        return binary("&", mask, passed)

    def ascending(self, mask: Number, consume: Consumer) -> str:
        """Consume each member. Gives the variable of those that are left."""
        memory = self.builder
        rest = memory.temporary(mask, "rest")
        with memory.apart() as lap:
            member = memory.temporary(ir.Call(runtime.lowest_bit.name, (rest,)), "member")
            memory.emit(ir.Assign(rest.name, binary("&", rest, binary("-", rest, ONE))))
            consume(member)
        memory.emit(ir.While(compare("!=", rest, ZERO), tuple(lap)))
        return rest.name

    def each(self, node: ast.expr, consume: Consumer, name: str = "k") -> None:
        match node:
            case ast.Call(_, [items], []) if self.callee(node) is sorted:
                mask = self.attempt(lambda: self.builder.mask(self.only_mask(items)))
                if mask is not None:
                    self.ascending(mask, consume)
                    return
        super().each(node, consume, name)

    def only_mask(self, node: ast.expr) -> Value:
        if not is_mask(value := self.value(node)):
            raise unsupported(node)
        return value

    def each_of(self, items: Value, consume: Consumer, name: str) -> None:
        if is_mask(items) or getattr(items, "kind", "") == "set":
            self.builder.unordered.add(self.ascending(self.builder.mask(items), consume))
        else:
            super().each_of(items, consume, name)

    def in_order(self, node: ast.Call) -> Value:
        source = node.args[0]
        is_made = isinstance(source, ast.GeneratorExp | ast.ListComp)
        with self.builder.apart():
            is_made |= self.attempt(partial(self.only_mask, source)) is not None
        items = self.gathered(list, source)
        if is_made and is_run(items):  # only to be sorted, so any order will do
            self.builder.orderless |= reads(tuple(leaves(items)))
        return self.sorted_list(items, node)

    def extreme(self, symbol: ir.Operator, node: ast.expr) -> Number:
        memory = self.builder
        if (found := self.attempt(partial(self.only_mask, node))) is None:
            return super().extreme(symbol, node)
        memory.require(nonzero(mask := memory.mask(found)), ir.Fail("the set is empty"))
        if symbol == "min":
            return memory.temporary(ir.Call(runtime.lowest_bit.name, (mask,)))
        return binary("-", unary("bit_length", mask), ONE)

    def best_of(self, symbol: ir.Operator, node: ast.expr, default: Number | None) -> Number:
        with self.builder.apart() as block:
            best = super().best_of(symbol, node, default)
        self.builder.emit(*block)
        for step in ir.walk(tuple(block)):
            match step:
                case ir.Assign(name, ir.Choice(seen, ir.Binary(_, old))) if old == best:
                    self.builder.orderless |= {name, *reads(seen)}
        return best

    def of_one(self, function: object, node: ast.expr) -> Value | None:
        if function is frozenset:
            return Compound("frozenset", (self.members(node),))
        if function is set:
            few = self.attempt(partial(super().of_one, set, node))
            return few or Compound("members", (self.members(node),))
        return super().of_one(function, node)

    def call(self, node: ast.Call) -> Value:
        function, memory = self.callee(node), self.builder
        if (function is set or function is frozenset) and not (node.args or node.keywords):
            return Compound("members" if function is set else "frozenset", (ZERO,))
        match node:
            case ast.Call(ast.Attribute(owner, name), others, []) if name in _METHODS:
                own = self.value(owner)
                combine = partial(_combined, _METHODS[name])
                mask = reduce(combine, map(self.members, others), memory.mask(own))
                return Compound(_kind(own), (mask,))
            case ast.Call(
                ast.Attribute(owner, "issubset" | "issuperset" | "isdisjoint" as name), [other], []
            ):
                mask, theirs = memory.mask(self.value(owner)), self.members(other)
                if name == "isdisjoint":
                    theirs = unary("~", theirs)
                pair = (theirs, mask) if name == "issuperset" else (mask, theirs)
                return indicator(negation(_lacks(*pair)))
        return super().call(node)

    def method(self, owner: Value, name: str, arguments: tuple[Value, ...]) -> Value | None:
        if kind_of(owner) in SET_TYPES and name == "copy" and not arguments:
            return Compound(_kind(owner), (self.builder.mask(owner),))
        return super().method(owner, name, arguments)

    def after_method(self, items: Value, call: ast.Call) -> Value:
        if self.type_of(items) is not set:
            return super().after_method(items, call)
        memory, mask = self.builder, self.builder.mask(items)
        match call:
            case ast.Call(ast.Attribute(_, name), [other], []) if name in _UPDATES:
                mask = _combined(_UPDATES[name], mask, self.members(other))
            case ast.Call(ast.Attribute(_, "add"), [item], []):
                mask = binary("|", mask, memory.bit(as_number(self.value(item))))
            case ast.Call(ast.Attribute(_, "discard" | "remove" as name), [item], []):
                bit = self.bit_or_none(as_number(self.value(item)))
                if name == "remove":
                    memory.require(nonzero(binary("&", mask, bit)), ir.Fail("it is no member"))
                mask = _combined("-", mask, bit)
            case _:
                raise unsupported(call)
        return Compound("members", (mask,))

    def bit_or_none(self, number: Number) -> Number:
        """The bit of a number, or 0 if no set could have it."""
        inside = [compare(">=", number, ZERO), compare("<", number, Constant(SET_SIZE))]
        bit = binary("<<", ONE, binary("&", number, Constant(63)))
        return self.builder.temporary(ir.Choice(joined(ir.And, inside), bit, ZERO), "bit")

    def arithmetic(self, left: Value, operator: ast.operator, right: Value) -> Value:
        symbol, memory = _OPERATORS.get(type(operator)), self.builder
        if symbol is None or kind_of(left) not in SET_TYPES:
            return super().arithmetic(left, operator, right)
        if symbol in "-&" and isinstance(right, Compound) and right.kind == "set":
            bits = (self.bit_or_none(as_number(item)) for item in right.items)
            other: Number = reduce(partial(binary, "|"), [ZERO, *bits])
        else:
            other = memory.mask(right)
        return Compound(_kind(left), (_combined(symbol, memory.mask(left), other),))

    def relation(self, symbol: ir.Relation, left: Value, right: Value) -> Condition:
        if kind_of(left) not in SET_TYPES or kind_of(right) not in SET_TYPES:
            return super().relation(symbol, left, right)
        one, other = self.builder.mask(left), self.builder.mask(right)
        if symbol in ("==", "!="):
            return compare(symbol, one, other)
        within = negation(_lacks(one, other) if "<" in symbol else _lacks(other, one))
        return within if "=" in symbol else joined(ir.And, [within, compare("!=", one, other)])

    def contains(self, collection: ast.expr, wanted: Value) -> Condition:
        if (found := self.attempt(partial(self.only_mask, collection))) is None:
            return super().contains(collection, wanted)
        return nonzero(binary("&", self.builder.mask(found), self.bit_or_none(as_number(wanted))))


def _kind(value: Value) -> Kind:
    return "frozenset" if kind_of(value) == "frozenset" else "members"
