"""Lift the operators, slices and loops of strings, and of tuples and lists of any length."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import TypeVar

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, binary, choice, compare, joined, negation
from grundy.ir.lifting.expressions import Consumer
from grundy.ir.lifting.statements import Frame
from grundy.ir.lifting.syntax import unsupported
from grundy.ir.lifting.values import Compound, Kind, Static, Value, as_number, as_span, describe
from grundy.ir.nodes import Condition, Constant, Number
from grundy.ir.objects import runtime
from grundy.ir.objects.memory import RUN_TYPES, Memory, Run, is_run, kind_of, letter_of
from grundy.ir.source import Opaque

Found = TypeVar("Found")
# A longer sequence is kept in memory, even if its length is fixed.
MOST_SEPARATE = 16
_BACK = Constant(-1)


class Sequences(Frame):
    """Whatever has a fixed length is lifted as for a table. The rest becomes runs."""

    builder: Memory

    def attempt(self, lift: Callable[[], Found]) -> Found | None:
        """What an expression lifts to, or None, with nothing written, if it is opaque."""
        source = self.builder.source
        try:
            with self.builder.apart() as block:
                found = lift()
        except Opaque:
            self.builder.source = source
            return None
        self.builder.emit(*block)
        return found

    def type_of(self, value: Value) -> type | None:
        return RUN_TYPES.get(kind_of(value) or "range") or super().type_of(value)

    def holds(self, value: Value) -> Condition:
        if kind_of(value) in RUN_TYPES:
            return compare("!=", self.length(value), ZERO)
        return super().holds(value)

    def length(self, owner: Value) -> Number:
        if isinstance(owner, Static) and kind_of(owner) is not None:
            return Constant(len(owner.item))
        if letter_of(owner) is not None:
            return ONE
        return self.builder.run(owner).size if is_run(owner) else super().length(owner)

    def lazy(self, node: ast.expr) -> Value:
        match node:
            case ast.Tuple(items) | ast.List(items) if any(type(i) is ast.Starred for i in items):
                found = self.attempt(partial(super().lazy, node))
                kind = tuple if isinstance(node, ast.Tuple) else list
                return (
                    self.collected(kind, partial(self.chained, items)) if found is None else found
                )
            case ast.ListComp():
                return self.gathered(list, node)
            case ast.BoolOp(connective, [first, second]):
                if (number := self.attempt(partial(super().lazy, node))) is not None:
                    return number
                left = self.value(first)
                sides: list[Callable[[], Value]] = [lambda: left, partial(self.lazy, second)]
                return self.choose(
                    self.holds(left), *sides[:: 1 if type(connective) is ast.Or else -1]
                )
        return super().lazy(node)

    def gathered(self, container: type, node: ast.expr) -> Value:
        """The tuple or the list of an iterable's items."""

        def at_once() -> Value:
            if is_run(value := self.value(node)):
                run = self.builder.run(value)
                return run._replace(kind=_holding(container, run.has_letters)).value
            raise unsupported(node)

        def separately() -> Value:
            if len(items := self.items(node)) > MOST_SEPARATE:
                raise unsupported(node)
            return items if container is tuple else Compound("list", items)

        is_value = not isinstance(node, ast.ListComp | ast.GeneratorExp)
        for lift in [at_once, separately] if is_value else [separately]:
            if (found := self.attempt(lift)) is not None:
                return found
        return self.collected(container, partial(self.each, node))

    def collected(self, container: type, produce: Callable[[Consumer], None]) -> Compound:
        memory, kinds = self.builder, set[Kind]()
        run = memory.growing("numbers")

        def keep(item: Value) -> None:
            kinds.add(kind := _holding(container, letter_of(item) is not None))
            memory.extend(run._replace(kind=kind), (item,))

        produce(keep)
        if len(kinds) > 1:
            raise Opaque("it mixes letters and numbers in one sequence")
        return run._replace(kind=kinds.pop() if kinds else _holding(container, False)).value

    def arithmetic(self, left: Value, operator: ast.operator, right: Value) -> Value:
        memory, types = self.builder, (self.type_of(left), self.type_of(right))
        if isinstance(operator, ast.Add) and types[0] is types[1] in RUN_TYPES.values():
            if types[0] is not str and not (is_run(left) or is_run(right)):
                return super().arithmetic(left, operator, right)
            return memory.joined(memory.run(left, kind_of(right)), right).value
        if isinstance(operator, ast.Mult) and int in types and set(types) & {str, tuple, list}:
            items, times = (right, left) if types[0] is int else (left, right)
            is_short = isinstance(times, Constant) and times.value <= MOST_SEPARATE
            if is_short and str not in types and not is_run(items):
                return super().arithmetic(items, operator, times)
            run, times = memory.run(items), memory.settled(binary("max", as_number(times), ZERO))
            start = memory.number(runtime.repeated, run.start, run.size, times)
            return Run(run.kind, start, binary("*", run.size, times)).value
        return super().arithmetic(left, operator, right)

    def relation(self, symbol: ir.Relation, left: Value, right: Value) -> Condition:
        memory, sides = self.builder, (left, right)
        letter, other = letter_of(left), letter_of(right)
        if letter is not None and other is not None:
            return compare(symbol, letter, other)
        if not any(is_run(side) or getattr(side, "kind", "") == "letter" for side in sides):
            return super().relation(symbol, left, right)
        if self.type_of(left) is not self.type_of(right):
            raise Opaque(f"it compares {describe(left)} with {describe(right)}")
        one, two = memory.run(left, kind_of(right)), memory.run(right, kind_of(left))
        if one.has_letters != two.has_letters:
            raise Opaque("it compares letters with numbers")
        few = [run.size.value for run in (one, two) if isinstance(run.size, Constant)]
        if symbol not in ("==", "!=") or not few or few[0] > MOST_SEPARATE:
            return compare(symbol, memory.number(runtime.order, *one[1:], *two[1:]), ZERO)
        equal = (
            compare("==", memory.read(one, Constant(place)), memory.read(two, Constant(place)))
            for place in range(few[0])
        )
        same = joined(ir.And, [compare("==", one.size, two.size), *equal])
        return same if symbol == "==" else negation(same)

    def contains(self, collection: ast.expr, wanted: Value) -> Condition:
        def in_text() -> Condition:
            if kind_of(text := self.value(collection)) != "text" or kind_of(wanted) != "text":
                raise unsupported(collection)
            if isinstance(text, Static) and len(text.item) < 8 and (code := letter_of(wanted)):
                return joined(ir.Or, (compare("==", code, Constant(ord(c))) for c in text.item))
            whole, part = self.builder.run(text), self.builder.run(wanted)
            return compare(">=", self.builder.number(runtime.found, *whole[1:], *part[1:]), ZERO)

        if (found := self.attempt(in_text)) is not None:
            return found
        with self.builder.apart():
            is_text = self.attempt(lambda: kind_of(self.value(collection)) == "text")
        if is_text or (is_text is None and isinstance(collection, ast.IfExp)):
            raise Opaque(f"it looks for {describe(wanted)} in what may be a string")
        return super().contains(collection, wanted)

    def place_in(self, run: Run, index: Number) -> Number:
        """An index as Python reads it. One out of range fails."""
        memory = self.builder
        place = memory.settled(
            choice(compare("<", index, ZERO), binary("+", index, run.size), index)
        )
        inside = joined(ir.And, [compare(">=", place, ZERO), compare("<", place, run.size)])
        memory.require(inside, ir.Fail("an index is out of range"))
        return place

    def subscript(self, owner: Value, index: Number) -> Value:
        if is_run(owner) or kind_of(owner) == "text":
            run = self.builder.run(owner)
            return self.builder.item(run, self.place_in(run, index))
        return super().subscript(owner, index)

    def sliced(self, owner: Value, cut: ast.Slice) -> Value:
        if (fixed := self.attempt(partial(super().sliced, owner, cut))) is not None:
            return fixed
        run, memory = self.builder.run(owner), self.builder
        step = self.number(cut.step) if cut.step else ONE
        if step == _BACK and not (cut.lower or cut.upper):
            return self.turned(run).value
        if not isinstance(step, Constant) or step.value < 1:
            raise Opaque("it takes a slice backwards, or by a step that is not constant")
        first, stop = self.ends(run, cut)
        size = memory.temporary(binary("max", binary("-", stop, first), ZERO))
        start = binary("+", run.start, first)
        if step == ONE:
            return Run(run.kind, start, size).value
        count = binary("//", binary("+", size, Constant(step.value - 1)), step)
        return Run(run.kind, memory.number(runtime.stepped, start, step, count), count).value

    def ends(self, run: Run, cut: ast.Slice) -> tuple[Number, Number]:
        first = self.clipped(run, self.value(cut.lower)) if cut.lower else ZERO
        return first, self.clipped(run, self.value(cut.upper)) if cut.upper else run.size

    def clipped(self, run: Run, end: Value) -> Number:
        index = as_number(end)
        back = binary("max", binary("+", index, run.size), ZERO)
        place = choice(compare("<", index, ZERO), back, binary("min", index, run.size))
        return self.builder.temporary(place, "end")

    def turned(self, run: Run) -> Run:
        last = binary("-", binary("+", run.start, run.size), ONE)
        return run._replace(start=self.builder.number(runtime.stepped, last, _BACK, run.size))

    def backwards(self, items: Value) -> Value:
        if is_run(items) or kind_of(items) == "text":
            return self.turned(self.builder.run(items)).value
        return super().backwards(items)

    def item_at(self, owner: Value, index: Number) -> Value:
        if is_run(owner):
            return self.builder.item(self.builder.run(owner), index)
        return super().item_at(owner, index)

    def unpacked_into(self, value: Value, count: int) -> Sequence[Value]:
        if not (is_run(value) or kind_of(value) == "text"):
            return super().unpacked_into(value, count)
        run = self.builder.run(value)
        self.builder.require(
            compare("==", run.size, Constant(count)), ir.Fail("it has other items")
        )
        return [self.builder.item(run, Constant(place)) for place in range(count)]

    def each(self, node: ast.expr, consume: Consumer, name: str = "k") -> None:
        match node:
            case ast.Call(_, [items], []) if self.callee(node) is pairwise:
                run = self.builder.run(self.builder.frozen(self.value(items)))
                self.count(
                    ir.Span(ONE, run.size, ONE),
                    lambda i: consume(
                        tuple(self.builder.item(run, n) for n in (binary("-", i, ONE), i))
                    ),
                    "index",
                )
                return
        if not (isinstance(node, ast.Call) and self.callee(node) is zip and not node.keywords):
            super().each(node, consume, name)
            return
        with self.builder.apart():
            is_fixed = self.attempt(lambda: [*map(self.items, node.args)]) is not None
        if is_fixed:
            super().each(node, consume, name)
            return
        runs = [self.builder.run(self.builder.frozen(self.value(row))) for row in node.args]
        size = runs[0].size
        for run in runs[1:]:
            size = binary("min", size, run.size)
        self.count(
            ir.Span(ZERO, size, ONE),
            lambda place: consume(tuple(self.builder.item(run, place) for run in runs)),
            "index",
        )

    def each_of(self, items: Value, consume: Consumer, name: str) -> None:
        memory = self.builder
        if isinstance(items, Static) and type(items.item) is str and len(items.item) <= 4:
            super().each_of(tuple(Static(c, "") for c in items.item), consume, name)
        elif is_run(items) or kind_of(items) == "text":
            run = memory.run(memory.frozen(items))
            self.count(
                ir.Span(ZERO, run.size, ONE), lambda i: consume(memory.item(run, i)), "index"
            )
        elif as_span(items):

            def counted(item: Value) -> None:
                memory.counters |= {item} if isinstance(item, ir.Variable) else set()
                consume(item)

            super().each_of(items, counted, name)
        else:
            super().each_of(items, consume, name)


def _holding(container: type, letters: bool) -> Kind:
    if container is tuple and letters:
        raise Opaque("it makes a tuple of letters")
    return "row" if container is tuple else "letters" if letters else "numbers"
