"""Lift whatever can be looped over, by writing the loop around the code that takes each item."""

from __future__ import annotations

import ast
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from copy import copy
from functools import partial
from typing import Self

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, binary, choice, compare, is_total, unary
from grundy.ir.lifting.builder import MOST_UNROLLED, Slot, are_integers, reads
from grundy.ir.lifting.calls import Calls, is_helper
from grundy.ir.lifting.expressions import Consumer
from grundy.ir.lifting.selections import SELECTIONS, select
from grundy.ir.lifting.syntax import names_in, unsupported
from grundy.ir.lifting.values import (
    BUFFER,
    Compound,
    Static,
    Value,
    as_number,
    as_span,
    describe,
    leaves,
    mapped,
)
from grundy.ir.source import Opaque, nested


class Iteration(Calls):
    # Takes the rule's own options, whose order and repeats don't matter.
    options: Consumer | None = None
    unrolls = False  # whether loops over short constant ranges and lists are written out

    @abstractmethod
    def each_from(self, node: ast.Call, consume: Consumer) -> None:
        """Consume each item that one of the user's functions yields or returns."""

    @abstractmethod
    def owned(self, name: str) -> Slot | None:
        """The slot of a local list or set that nothing else refers to."""

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name) if name in self.names:
                if isinstance(slot := self.names[name], Slot):
                    slot.set(value)
                else:
                    self.names[name] = value
                return
            case ast.Tuple(targets) | ast.List(targets) if ast.Starred in map(type, targets):
                items, star = self.unpacked(value), [*map(type, targets)].index(ast.Starred)
                if (stop := star + len(items) + 1 - len(targets)) >= star:
                    rest = Compound("list", tuple(items[star:stop]))
                    for part, item in zip(
                        targets, [*items[:star], rest, *items[stop:]], strict=True
                    ):
                        self.assign(part.value if isinstance(part, ast.Starred) else part, item)
                    return
            case ast.Tuple(targets) | ast.List(targets) if len(targets) == len(
                given := self.unpacked_into(value, len(targets))
            ):
                for part, item in zip(targets, given, strict=True):
                    self.assign(part, item)
                return
            case ast.Subscript(owner, index) if (array := self.value(owner)) == Static(BUFFER, ""):
                assert isinstance(array, Static)
                self.builder.emit(ir.Store(array.name, self.number(index), as_number(value)))
                return
            case ast.Subscript(ast.Name(name), index) if slot := self.owned(name):
                slot.set(self.with_item(slot.get(), as_number(self.value(index)), value))
                return
        raise unsupported(target, "assigns to")

    def unpacked_into(self, value: Value, count: int) -> Sequence[Value]:
        """The items of a value that is assigned to some number of targets."""
        return self.unpacked(value)

    def with_item(self, items: Value, index: ir.Number, item: Value) -> Value:
        """A list with one item replaced."""
        if self.type_of(items) is not list:
            raise Opaque(f"it changes {describe(items)}")
        old, new = self.unpacked(items), as_number(self.builder.frozen(item))
        self.builder.settled(as_number(self.subscript(items, index)))  # it fails as reading does
        place = self.builder.frozen(binary("%", index, ir.Constant(len(old) or 1)))
        here = (compare("==", as_number(place), ir.Constant(i)) for i in range(len(old)))
        return Compound(
            "list", tuple(choice(c, new, as_number(n)) for c, n in zip(here, old, strict=True))
        )

    def inner(self) -> Self:
        """This frame, for code that binds names of its own."""
        frame = copy(self)
        frame.names = dict(self.names)
        return frame

    def pass_on(self, node: ast.expr, consume: Consumer) -> None:
        """Consume one item, which may be of a different kind on each side of a condition."""
        if isinstance(node, ast.IfExp):
            sides = (partial(self.pass_on, side, consume) for side in (node.body, node.orelse))
            self.builder.branch(self.truth(node.test), *sides)
        else:
            consume(self.value(node))

    def each(self, node: ast.expr, consume: Consumer, name: str = "k") -> None:
        builder = self.builder
        function = self.callee(node) if isinstance(node, ast.Call) else None
        match node:
            case ast.IfExp(test, then, otherwise):
                sides = (partial(self.each, side, consume, name) for side in (then, otherwise))
                builder.branch(self.truth(test), *sides)
            case ast.GeneratorExp():
                self.comprehend(node, consume)
            case ast.SetComp() if consume is self.options:
                self.comprehend(node, consume)
            case ast.Set(members) | ast.List(members) if consume is self.options:
                self.chained(members, consume)
            case ast.BinOp(left, ast.Add(), right) if _is_list(left) and _is_list(right):
                self.eagerly(
                    partial(self.chained, [ast.Starred(left), ast.Starred(right)]), consume
                )
            case ast.Call() if is_helper(function):
                self.each_from(node, consume)
            case ast.Call() if any(function is selection for selection in SELECTIONS):
                select(self, node, consume)
            case ast.ListComp():
                self.eagerly(partial(self.comprehend, node), consume)
            case ast.Call(_, [items], []) if function in (list, tuple):
                self.eagerly(partial(self.each, items), consume)
            case ast.Call(_, [items, *start], []) if function is enumerate and len(start) < 2:
                self.numbered(items, as_number(self.value(start[0])) if start else ZERO, consume)
            case ast.Call(_, rows, [] | [ast.keyword("strict", ast.Constant(bool()))]) if (
                function is zip
            ):
                if any(isinstance(inner, ast.GeneratorExp) for inner in ast.walk(node)):
                    raise unsupported(node)  # Python would not run them to their ends
                columns = [[builder.frozen(item) for item in self.items(row)] for row in rows]
                for row in zip(*columns, strict=False):
                    consume(row)
                if (
                    any(ast.literal_eval(k.value) for k in node.keywords)
                    and len({*map(len, columns)}) > 1
                ):
                    builder.emit(ir.Fail("the rows of a zip differ in length"))
            case ast.Call(_, [items], []) if function is reversed:
                self.each_of(self.backwards(self.value(items)), consume, name)
            case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as view), [], []) if (
                isinstance(table := self.value(owner), Static) and type(table.item) is dict
            ):
                listed = Static(list(getattr(table.item, view)()), f"{table.name}.{view}()")
                self.each_of(listed, consume, name)
            case _:
                self.each_of(self.value(node), consume, name)

    def chained(self, members: Sequence[ast.expr], consume: Consumer) -> None:
        for member in members:
            if isinstance(member, ast.Starred):
                self.each(member.value, consume)
            else:
                self.pass_on(member, consume)

    def loop_over(self, header: ast.For | ast.comprehension, consume: Consumer) -> None:
        node = header.iter
        if not (isinstance(node, ast.Set) and all(isinstance(n, ast.Constant) for n in node.elts)):
            self.each(node, consume, ast.unparse(header.target))
            return
        # Python loops over a constant of its own, in that constant's order.
        constants = (c for code in nested(self.function.__code__) for c in code.co_consts)
        orders = {
            tuple(c) for c in constants if type(c) is frozenset and c == ast.literal_eval(node)
        }
        if len(orders) != 1:
            raise unsupported(node, "loops over")
        for item in orders.pop():
            consume(self.value(ast.Constant(item)))

    def each_of(self, items: Value, consume: Consumer, name: str) -> None:
        builder = self.builder
        match items:
            case Compound("section", (Static(reader), places)):
                start, stop = leaves(builder.frozen(places))
                self.count(ir.Span(start, stop, ONE), lambda index: consume(reader(index)), "index")
                return
        if isinstance(items, Static) and not (
            builder.opened(items) != items and (self.unrolls or _is_ragged(items.item))
        ):
            try:
                size, read = builder.columns(items.name, builder.listed(items))
            except Opaque:
                if builder.opened(items) == items:
                    raise
            else:
                # Nothing tells what shape the items of an empty collection would have.
                with nullcontext() if builder.arrays[size.array] else suppress(Opaque):
                    self.count(ir.Span(ZERO, size, ONE), lambda i: consume(read(i)), "index")
                return
        if span := as_span(items):
            ends = [end.value for end in leaves(items) if isinstance(end, ir.Constant)]
            if not self.unrolls or len(ends) < 3 or range(*ends)[MOST_UNROLLED:]:
                self.count(span, consume, name)
                return
            items = tuple(map(ir.Constant, range(*ends)))
        for item in self.unpacked(builder.frozen(items)):
            consume(item)

    def count(self, span: ir.Span, consume: Callable[[ir.Number], None], name: str) -> None:
        name = self.builder.fresh(name)
        with self.builder.apart() as block:
            consume(ir.Variable(name))
        self.builder.emit(ir.For(name, span, tuple(block)))

    def backwards(self, items: Value) -> Value:
        if (span := as_span(items)) is None:
            return self.unpacked(items)[::-1]
        back = unary("-", span.step)
        # The stop, moved on to the next number that the range would have held.
        beyond = binary("+", span.stop, binary("%", binary("-", span.start, span.stop), span.step))
        last = binary("+", span.stop if span.step == ONE else beyond, back)
        return Compound("range", (last, binary("+", span.start, back), back))

    def numbered(self, items: ast.expr, start: ir.Number, consume: Consumer) -> None:
        builder = self.builder
        counter, top = builder.temporary(start, "count"), builder.block
        builder.changing.add(counter.name)
        # The place is a constant until an item comes under a loop or a condition.
        place = start if isinstance(start, ir.Constant) else None

        def number(item: Value) -> None:
            nonlocal place
            place = place if builder.block is top else None
            here = place or builder.temporary(counter)
            place = place and ir.Constant(place.value + 1)
            builder.emit(ir.Assign(counter.name, binary("+", here, ONE)))
            consume((here, item))

        self.each(items, number)

    def items(self, node: ast.expr) -> tuple[Value, ...]:
        found: list[Value] = []
        frame, top = self.inner(), self.builder.block
        frame.unrolls = True

        def keep(item: Value) -> None:
            if self.builder.block is not top or len(found) > MOST_UNROLLED**2:
                raise unsupported(node, "needs a fixed number of items in")
            found.append(item)

        if isinstance(node, ast.ListComp):
            frame.comprehend(node, keep)
        elif isinstance(node, ast.BinOp) or (
            isinstance(node, ast.Call)
            and (is_helper(callee := self.callee(node)) or callee in (list, tuple))
        ):
            return self.unpacked(self.value(node))
        else:
            frame.each(node, keep)
        return tuple(found)

    def present(self, node: ast.expr) -> tuple[Value, ...]:
        builder, frame, found = self.builder, self.inner(), list[Value]()
        frame.unrolls, kept = True, list[str]()

        def hold(number: ir.Number) -> ir.Number:
            kept.append((variable := builder.temporary(number, "part")).name)
            return variable

        def keep(item: Value) -> None:
            if isinstance(item, Compound):
                raise unsupported(node, "makes parts of")
            sure = builder.block is block
            found.append(item if sure else mapped(Compound("repeat", ((item,), ONE)), hold))

        with builder.apart() as block:
            if isinstance(node, ast.ListComp | ast.GeneratorExp):
                frame.comprehend(node, keep)
            else:
                frame.each_of(self.items(node), keep, "part")
        loops = tuple(n for n in ir.walk(tuple(block)) if isinstance(n, ir.For | ir.While))
        if any(isinstance(n, ir.Assign) and n.name in kept for n in ir.walk(loops)):
            raise unsupported(node, "needs a fixed number of items in")
        builder.emit(*(ir.Assign(name, ZERO) for name in kept), *block)
        return tuple(found)

    def comprehend(
        self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp, consume: Consumer
    ) -> None:
        own, read = names_in(c.target for c in node.generators), names_in([node], ast.Load)
        if any(own.count(name) > 1 for name in read) or any(c.is_async for c in node.generators):
            raise unsupported(node)

        def lap(outer: Iteration, place: int, item: Value) -> None:
            frame = outer.inner()
            frame.names |= {} if place else dict.fromkeys(own)
            frame.assign(node.generators[place].target, self.builder.frozen(item))
            test(frame, place, node.generators[place].ifs)

        def test(frame: Iteration, place: int, tests: list[ast.expr]) -> None:
            if tests:
                rest = partial(test, frame, place, tests[1:])
                self.builder.branch(frame.truth(tests[0]), rest, lambda: None)
            else:
                loop(frame, place + 1)

        def loop(frame: Iteration, place: int) -> None:
            if place == len(node.generators):
                frame.pass_on(node.elt, consume)
            else:
                frame.loop_over(node.generators[place], partial(lap, frame, place))

        loop(self, 0)

    def eagerly(self, produce: Callable[[Consumer], object], consume: Consumer) -> None:
        """Consume a list while it is made, though Python makes all of it first."""
        builder = self.builder
        if consume is self.options:
            produce(consume)
            return
        with builder.apart() as making:
            produce(
                lambda item: builder.emit(*(ir.Assign(builder.fresh("t"), n) for n in leaves(item)))
            )
        with builder.apart() as both:
            produce(consume)
        nodes = list(ir.walk(tuple(both)))
        if reads(tuple(making)) & {node.name for node in nodes if isinstance(node, ir.Assign)}:
            raise Opaque("a loop changes what its own list is made from")
        scopes = {node.label for node in nodes if isinstance(node, ir.Scope)}
        leaves_early = any(isinstance(n, ir.Exit) and n.label not in scopes for n in nodes)
        if leaves_early and not is_total(tuple(making)):
            builder.emit(*making)
        builder.emit(*both)


def _is_list(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _is_list(node.left) and _is_list(node.right)
    return isinstance(node, ast.List | ast.ListComp)


def _is_ragged(rows: object) -> bool:
    """Whether the rows of a constant differ in shape, so that each is best lifted by itself."""
    if not isinstance(rows, tuple | list):
        return False
    shapes = {len(row) if type(row) is tuple else type(row) for row in rows}
    if len(shapes) > 1 or not shapes.isdisjoint({0, list, set, frozenset}):
        return not are_integers(rows)
    return any(type(n) is int for n in shapes) and any(map(_is_ragged, zip(*rows, strict=True)))
