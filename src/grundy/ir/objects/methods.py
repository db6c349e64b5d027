"""Lift the functions and methods of strings, tuples and lists, and changes to a list in place."""

from __future__ import annotations

import ast
from functools import partial

from grundy.core.options import Labelled
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, binary, choice, compare, indicator, joined
from grundy.ir.lifting.expressions import Consumer
from grundy.ir.lifting.statements import Frame
from grundy.ir.lifting.syntax import unsupported
from grundy.ir.lifting.values import Compound, Static, Value, as_number, describe
from grundy.ir.nodes import Constant, Number
from grundy.ir.objects import runtime
from grundy.ir.objects.memory import RUN_TYPES, Run, is_run, kind_of, letter_of
from grundy.ir.objects.sequences import Sequences
from grundy.ir.source import Opaque

_LAST, _LETTERS = Constant(-1), Constant(0x110000)
_ARITHMETIC = ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod


class Methods(Sequences):
    def lazy(self, node: ast.expr) -> Value:
        if isinstance(node, ast.JoinedStr) and (text := self.attempt(partial(self.text, node))):
            return text
        return super().lazy(node)

    def text(self, node: ast.JoinedStr) -> Value:
        run = self.builder.run(Static("", ""))
        for piece in node.values:
            match piece:
                case ast.FormattedValue(item, -1, None):
                    run = self.builder.joined(run, self.as_text(item))
                case _:
                    run = self.builder.joined(run, self.value(piece))
        return run.value

    def as_text(self, node: ast.expr) -> Value:
        if kind_of(value := self.value(node)) == "text":
            return value
        if value not in self.builder.counters and not self.is_never_bool(node):
            raise unsupported(node, "writes what may be a bool:")
        return self.builder.made("text", runtime.digits_of, as_number(value)).value

    def is_never_bool(self, node: ast.expr) -> bool:
        match node:
            case ast.Call():
                return self.callee(node) in (int, len, abs, sum, ord)
            case ast.Name(name) if name not in self.arguments and name in self.names:
                inside = list(ast.walk(self.running))
                stores = [n for n in inside if isinstance(n, ast.Name) and n.id == name]
                plain = [
                    n.targets[0]
                    for n in inside
                    if isinstance(n, ast.Assign) and not isinstance(n.value, ast.Name)
                    if n.targets[0] in stores and self.is_never_bool(n.value)
                ] + [n.target for n in inside if isinstance(n, ast.AugAssign)]
                return all(isinstance(n.ctx, ast.Load) or n in plain for n in stores)
            case ast.Constant(item):
                return type(item) is int
        return isinstance(node, ast.BinOp) and isinstance(node.op, _ARITHMETIC)

    def label(self, value: Value) -> tuple[Number, ...]:
        return (
            ()
            if kind_of(value) in ("text", "frozenset")
            or (is_run(value) and kind_of(value) == "row")
            else super().label(value)
        )

    def call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(_, [ast.JoinedStr() as label, option], []) if (
                self.callee(node) is Labelled
            ):
                Frame.lazy(self, label)  # no letter of it is needed
                return Compound("move", ((), self.value(option)))
            case ast.Call(ast.Attribute(ast.Constant(""), "join"), [items], []):
                run = self.builder.growing("text")
                self.each(items, lambda item: self.builder.extend(run, self.string(item)))
                return run.value
        return super().call(node)

    def string(self, value: Value) -> Value:
        if kind_of(value) != "text":
            raise Opaque(f"it takes {describe(value)} for a string")
        return value

    def of_one(self, function: object, node: ast.expr) -> Value | None:
        memory = self.builder
        if function is tuple or function is list:
            return self.gathered(function, node)
        if function is str:
            return self.as_text(node)
        if function is chr:
            code = as_number(self.value(node))
            inside = joined(ir.And, [compare(">=", code, ZERO), compare("<", code, _LETTERS)])
            memory.require(inside, ir.Fail("there is no such letter"))
            return Compound("letter", (code,))
        if function is ord:
            value = self.string(self.value(node))
            return memory.code(
                "text", value if letter_of(value) else self.unpacked_into(value, 1)[0]
            )
        if function is int:
            with memory.apart():
                is_text = kind_of(self.value(node)) == "text"
            if is_text and (letter := letter_of(text := self.value(node))):
                return memory.number(runtime.digit, letter)
            if is_text:
                return memory.number(runtime.number_of, *memory.run(text)[1:])
        return super().of_one(function, node)

    def in_order(self, node: ast.Call) -> Value:
        return self.sorted_list(self.gathered(list, node.args[0]), node)

    def sorted_list(self, items: Value, call: ast.Call) -> Value:
        match call.keywords:
            case [] | [ast.keyword("reverse", ast.Constant(bool()))]:
                falling = any(ast.literal_eval(keyword.value) for keyword in call.keywords)
            case _:
                raise unsupported(call, "calls")
        if isinstance(items, Compound) and items.kind == "list" and kind_of(items) == "numbers":
            return self.ordered([*map(as_number, items.items)], falling)
        run = self.builder.run(items)
        run = run._replace(start=self.builder.number(runtime.in_order, run.start, run.size))
        return (self.turned(run) if falling else run).value

    def method(self, owner: Value, name: str, arguments: tuple[Value, ...]) -> Value | None:
        if (found := super().method(owner, name, arguments)) is not None:
            return found
        if kind_of(owner) not in RUN_TYPES:
            return None
        memory, run = self.builder, self.builder.run(owner)
        if name == "copy" and not arguments and self.type_of(owner) is list:
            return run.value
        if not arguments:
            return None
        if run.kind == "text":
            part = memory.run(self.string(arguments[0]))
        else:
            part = memory.joined(run._replace(start=ZERO, size=ZERO), arguments[:1])
        match name, arguments[1:]:
            case "count", ():
                return memory.number(runtime.occurrences, *run[1:], *part[1:])
            case "index", ():
                place = memory.number(runtime.found, *run[1:], *part[1:])
                memory.require(compare(">=", place, ZERO), ir.Fail("it is not there"))
                return place
        return self.text_method(run, name, part, arguments[1:]) if run.kind == "text" else None

    def text_method(self, run: Run, name: str, part: Run, more: tuple[Value, ...]) -> Value | None:
        memory = self.builder
        match name, more:
            case "find", ():
                return memory.number(runtime.found, *run[1:], *part[1:])
            case "startswith" | "endswith", ():
                size = memory.settled(binary("min", run.size, part.size))
                skipped = ZERO if name == "startswith" else binary("-", run.size, size)
                end = Run("text", binary("+", run.start, skipped), size)
                return indicator(self.relation("==", end.value, part.value))
            case "replace", (new,) | (new, Number()):
                memory.require(compare(">", part.size, ZERO), ir.Escape("it replaces nothing"))
                others = part[1:], memory.run(self.string(new))[1:], (*more, _LAST)[1]
                return memory.made("text", runtime.replaced, run[1:], *others).value
            case "strip" | "lstrip" | "rstrip", ():
                if name != "rstrip":
                    cut = memory.number(runtime.margin, run.start, ONE, run.size, *part[1:])
                    run = _between(run, cut, run.size)
                if name != "lstrip":
                    last = binary("+", binary("+", run.start, run.size), _LAST)
                    cut = memory.number(runtime.margin, last, _LAST, run.size, *part[1:])
                    run = _between(run, ZERO, binary("-", run.size, cut))
                return run.value
        return None

    def each(self, node: ast.expr, consume: Consumer, name: str = "k") -> None:
        match node:
            case ast.Call(ast.Attribute(owner, "split"), [mark], []) if not self.callee(node):
                text, cut = (self.builder.frozen(self.string(self.value(n))) for n in (owner, mark))
                self.each_piece(self.builder.run(text), self.builder.run(cut), consume)
            case ast.Call(_, [ast.Name(own) as function, items], []) if (
                self.callee(node) is map and own not in self.names
            ):
                item = ast.Name("<item>", ast.Load())
                call = ast.fix_missing_locations(
                    ast.copy_location(ast.Call(function, [item], []), node)
                )

                def apply(value: Value) -> None:
                    frame = self.inner()
                    frame.names[item.id] = value
                    consume(frame.value(call))

                self.each(items, apply)
            case _:
                super().each(node, consume, name)

    def each_piece(self, text: Run, mark: Run, consume: Consumer) -> None:
        memory = self.builder
        memory.require(compare(">", mark.size, ZERO), ir.Fail("it splits at nothing"))
        first = memory.temporary(ZERO, "first")
        with memory.apart() as lap:
            rest = _between(text, memory.temporary(first), text.size)
            place = memory.number(runtime.found, *rest[1:], *mark[1:])
            size = memory.temporary(choice(compare("<", place, ZERO), rest.size, place))
            memory.emit(ir.Assign(first.name, binary("+", binary("+", first, size), mark.size)))
            consume(rest._replace(size=size).value)
        memory.emit(ir.While(compare("<=", first, text.size), tuple(lap)))

    def with_item(self, items: Value, index: Number, item: Value) -> Value:
        if self.type_of(items) is not list or not (is_run(items) or letter_of(item)):
            return super().with_item(items, index, item)
        memory, run = self.builder, self.builder.run(items)
        place, start = self.place_in(run, index), memory.number(runtime.copied, *run[1:])
        memory.emit(ir.Store("items", binary("+", start, place), memory.code(run.kind, item)))
        return run._replace(start=start).value

    def spliced(self, run: Run, first: Number, stop: Number, middle: Value) -> Value:
        head = self.builder.joined(_between(run, ZERO, first), middle)
        return self.builder.joined(head, _between(run, stop, run.size).value).value

    def after_method(self, items: Value, call: ast.Call) -> Value:
        assert isinstance(call.func, ast.Attribute)
        name, memory = call.func.attr, self.builder
        if self.type_of(items) is not list or (call.keywords and name != "sort"):
            raise unsupported(call)
        if name == "sort" and not call.args:
            return self.sorted_list(items, call)
        if name == "reverse" and not is_run(items):
            return super().after_method(items, call)
        if name == "extend" and len(call.args) == 1:
            return self.arithmetic(items, ast.Add(), self.gathered(list, call.args[0]))
        arguments = self.spread(call.args)
        run = memory.run(items, "letters" if arguments and letter_of(arguments[-1]) else None)
        match name, arguments:
            case "reverse", ():
                return self.turned(run).value
            case "append", (_,):
                return memory.joined(run, arguments).value
            case "insert", (index, _):
                place = self.clipped(run, index)
                return self.spliced(run, place, place, arguments[1:])
            case "pop", () | (Number(),):
                place = self.place_in(run, as_number((*arguments, _LAST)[0]))
            case "remove", (_,):
                place = as_number(self.method(run.value, "index", arguments) or ())
            case _:
                raise unsupported(call)
        return self.spliced(run, place, binary("+", place, ONE), ())

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Subscript(ast.Name(name), ast.Slice(_, _, None) as cut) if (
                slot := self.owned(name)
            ) and self.type_of(slot.get()) is list:
                run = self.builder.run(slot.get(), kind_of(value))
                first, stop = self.ends(run, cut)
                changed = self.spliced(run, first, binary("max", first, stop), value)
                slot.set(self.builder.frozen(changed))
            case ast.Tuple(targets) if ast.Starred in map(type, targets) and is_run(value):
                run, star = self.builder.run(value), [*map(type, targets)].index(ast.Starred)
                enough = compare(">=", run.size, Constant(len(targets) - 1))
                self.builder.require(enough, ir.Fail("it has too few items"))
                stop = binary("+", run.size, Constant(star + 1 - len(targets)))
                rest = _between(run, Constant(star), stop)
                items = [
                    *(self.builder.item(run, Constant(i)) for i in range(star)),
                    rest._replace(kind="letters" if run.has_letters else "numbers").value,
                    *(
                        self.subscript(value, Constant(i))
                        for i in range(star + 1 - len(targets), 0)
                    ),
                ]
                for part, item in zip(targets, items, strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, item)
            case _:
                super().assign(target, value)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Delete([ast.Subscript(ast.Name(name), index) as target]) if self.owned(name):
                if isinstance(index, ast.Slice):
                    self.assign(target, ())
                else:
                    pop = ast.Call(ast.Attribute(target.value, "pop"), [index], [])
                    self.statement(ast.Expr(ast.copy_location(pop, node)))
            case ast.AugAssign(ast.Name(name) as target, operator, source):
                old = self.lazy(target)
                if self.type_of(old) in (list, set) and not self.owned(name):
                    raise unsupported(node)
                new = self.arithmetic(old, operator, self.lazy(source))
                self.assign(target, new if isinstance(new, Number) else self.builder.frozen(new))
            case _:
                super().statement(node)


def _between(run: Run, first: Number, stop: Number) -> Run:
    return Run(run.kind, binary("+", run.start, first), binary("-", stop, first))
