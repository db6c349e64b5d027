"""Lift statements. A call of a user's function is written out in its caller."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import FunctionType

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import TRUE
from grundy.ir.lifting.builder import Builder, Slot
from grundy.ir.lifting.calls import is_helper
from grundy.ir.lifting.expressions import Consumer
from grundy.ir.lifting.iteration import Iteration
from grundy.ir.lifting.ownership import builtins_relied_on, changed_in, is_unshared, lasts
from grundy.ir.lifting.selections import SELECTIONS
from grundy.ir.lifting.syntax import appends_as_yields, names_in, unsupported, variables
from grundy.ir.lifting.values import Compound, Primitive, Static, Value, as_number, leaves
from grundy.ir.source import Opaque

_DEEPEST_CALLS = 8
_RETURNS_NOTHING = ir.Escape("a function returns None")


class Frame(Iteration):
    """One call of a function."""

    consume: Consumer  # takes what it yields

    def __init__(
        self,
        builder: Builder,
        function: object,
        arguments: Sequence[Value],
        keywords: Mapping[str, Value],
        caller: Frame | None = None,
    ) -> None:
        while type(function) is partial:
            home = id(function) if caller else None
            first = [
                builder.outer(a, f"args[{i}]", id(function)) for i, a in enumerate(function.args)
            ]
            preset = {
                k: builder.outer(v, k, home)
                for k, v in function.keywords.items()
                if k not in keywords
            }
            function, arguments, keywords = (
                function.func,
                [*first, *arguments],
                {**preset, **keywords},
            )
        if type(function) is not FunctionType:
            raise Opaque(f"{getattr(function, '__name__', function)!s:.40} is not plain Python")
        super().__init__(builder, function)
        self.depth: int = caller.depth + 1 if caller else 0
        if self.depth > _DEEPEST_CALLS:
            raise Opaque(f"{function.__name__} is recursive")
        self.options = caller.options if caller else None
        self.generator = bool(function.__code__.co_flags & inspect.CO_GENERATOR)
        body = self.definition.body
        self.body: list[ast.stmt] = (
            body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)]
        )
        self.arguments = self.bind(arguments, keywords)

    def bind(self, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> dict[str, Value]:
        signature = inspect.signature(self.function, follow_wrapped=False)
        try:
            bound = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise Opaque(f"{self.function.__name__} is called wrongly: {error}") from None
        home = id(self.function) if self.depth else None
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                raise Opaque(f"{self.function.__name__} takes **{name}")
            if name not in bound:
                starred = parameter.kind is parameter.VAR_POSITIONAL
                bound[name] = () if starred else self.builder.outer(parameter.default, name, home)
        return bound

    def owned(self, name: str) -> Slot | None:
        slot = self.names.get(name)
        own = (
            isinstance(slot, Slot)
            and name not in self.arguments
            and is_unshared(name, self.running, is_rule=not self.depth)
            and all(
                self.named(word) == Static(getattr(builtins, word), word)
                for word in builtins_relied_on(self.running)
            )
        )
        return slot if own and isinstance(slot, Slot) else None

    def start(self, body: list[ast.stmt]) -> None:
        self.running = ast.Module(body, [])
        code = self.function.__code__
        used, stored = set(variables(body)), set(names_in(body, ast.Store))
        for name in code.co_varnames + code.co_cellvars:
            self.names[name] = value = self.arguments.get(name)
            if name in used & stored:
                self.names[name] = slot = Slot(self.builder, name)
                if value is not None:
                    slot.set(value)

    def returned(self) -> Value:
        """Run the call for its value."""
        if self.generator:
            raise Opaque(f"it keeps the generator {self.function.__name__} as a value")
        self.start(self.body)
        match self.body:
            case [ast.Return(value)] | [ast.Expr(ast.Constant()), ast.Return(value)] if value:
                before = self.locate(self.body[-1])
                found, self.builder.source = self.lazy(value), before
                return found
        result = Slot(self.builder, f"{self.function.__name__}()")
        self.run(self.body, lambda frame, value: result.set(frame.lazy(value)))
        return result.get(checked=False)

    def perform(self) -> None:
        """Run the call, and drop what it returns."""
        if self.generator:
            raise Opaque(f"it drops the generator {self.function.__name__}")
        self.generator = True  # so that it need return nothing
        self.start(self.body)
        self.run(self.body, Frame.give_back)

    def produce(self, consume: Consumer) -> None:
        """Run the call for the items that it yields or returns."""
        sets = consume is self.options
        rewritten = None if self.generator else appends_as_yields(self.body, sets=sets)

        def run(use: Consumer) -> None:
            frame = self.inner()
            frame.consume, frame.generator = use, self.generator or bool(rewritten)
            frame.start(rewritten or self.body)
            frame.run(rewritten or self.body, Frame.give_back)

        if rewritten:
            self.eagerly(run, consume)
        else:
            run(consume)

    def give_back(self, node: ast.expr) -> None:
        if self.generator:
            self.value(node)
        elif (
            isinstance(node, ast.Call)
            and self.callee(node) is range
            and self.consume is self.options
        ):
            self.consume(self.value(node))
        else:
            self.each(node, self.consume)

    def run(self, body: list[ast.stmt], on_return: Callable[[Frame, ast.expr], None]) -> None:
        self.on_return = on_return
        with self.builder.scope("return") as self.end:
            self.block(body)
            self.builder.emit(self.end if self.generator else _RETURNS_NOTHING)

    def called(self, node: ast.Call, *, frozen: bool = False) -> Frame:
        hold = self.builder.frozen if frozen else lambda value: value
        arguments = [hold(argument) for argument in self.spread(node.args)]
        if not all(keyword.arg for keyword in node.keywords):
            raise unsupported(node, "calls")
        keywords = {str(keyword.arg): hold(self.value(keyword.value)) for keyword in node.keywords}
        return type(self)(self.builder, self.callee(node), arguments, keywords, self)

    def inline(self, node: ast.Call) -> Value:
        return self.called(node).returned()

    def each_from(self, node: ast.Call, consume: Consumer) -> None:
        self.called(node, frozen=True).produce(consume)

    def locate(self, node: ast.stmt) -> ir.Source | None:
        """Make a statement the source of what is written next, and give the one before."""
        before, file = self.builder.source, self.function.__code__.co_filename
        self.builder.source = ir.Source(file, node.lineno, self.lines[node.lineno - 1].strip())
        return before

    def block(self, body: list[ast.stmt]) -> None:
        for node in body:
            before = self.locate(node)
            self.statement(node)
            self.builder.source = before

    def statement(self, node: ast.stmt) -> None:
        builder = self.builder
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Yield(item)) if item is not None:
                self.pass_on(item, self.consume)
            case ast.Expr(ast.YieldFrom(items)):
                self.each(items, self.consume)
            case ast.Assign([ast.Name() as target], source) | ast.AnnAssign(
                ast.Name() as target, _, ast.expr() as source
            ):
                value = self.lazy(source)
                if self.is_fixed(node, target.id, value):
                    self.names[target.id] = value
                    return
                self.assign(
                    target, value if isinstance(value, ir.Number) else builder.frozen(value)
                )
            case ast.Assign(targets, source):
                value = builder.frozen(self.value(source))
                for each in targets:
                    self.assign(each, value)
            case ast.AugAssign(target, operator, source):
                changed = self.arithmetic(self.number(target), operator, self.lazy(source))
                self.assign(target, changed)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name))) as call) if slot := self.owned(
                name
            ):
                slot.set(builder.frozen(self.after_method(slot.get(), call)))
            case ast.Expr(ast.Call() as call) if is_helper(self.callee(call)):
                self.called(call).perform()
            case ast.Expr(ast.Call() as call) if isinstance(self.callee(call), Primitive):
                self.call(call)
            case ast.If(test, body, otherwise):
                builder.branch(
                    self.truth(test), lambda: self.block(body), lambda: self.block(otherwise)
                )
            case ast.For() | ast.While():
                with builder.scope("break") as leave:
                    if isinstance(node, ast.For):
                        self.for_loop(node, leave)
                    else:
                        self.while_loop(node, leave)
                    self.block(node.orelse)
            case ast.Continue() | ast.Break():
                builder.emit(self.exits[isinstance(node, ast.Break)])
            case ast.Return(value):
                if value is not None:
                    self.on_return(self, value)
                builder.emit(self.end if value or self.generator else _RETURNS_NOTHING)
            case ast.Assert(test):
                if __debug__:
                    builder.require(self.truth(test), ir.Fail("an assertion fails"))
            case ast.Raise():
                builder.emit(ir.Fail("it raises an exception"))
            case _:
                raise unsupported(node)

    def is_fixed(self, assignment: ast.stmt, name: str, value: Value) -> bool:
        """Whether a name may stand for the constant that it is given, with no variable."""
        return (
            all(isinstance(number, ir.Constant) for number in leaves(value))
            and self.type_of(value) in (int, tuple, list, str, frozenset)
            and name not in changed_in(self.running.body)
            and lasts(assignment, name, self.running)
        )

    def after_method(self, items: Value, call: ast.Call) -> Value:
        """A list, once one of its methods has changed it."""
        match items, ast.unparse(call).partition(".")[2]:
            case Compound("list", row), "reverse()":
                return Compound("list", row[::-1])
            case Compound("list", row), "sort()" | "sort(reverse=True)":
                return self.ordered([*map(as_number, row)], falling=bool(call.keywords))
        raise unsupported(call)

    def lap(self, body: list[ast.stmt], leave: ir.Exit) -> None:
        with self.builder.scope("continue") as onward:
            self.exits: tuple[ir.Exit, ir.Exit] = onward, leave
            self.block(body)

    def while_loop(self, node: ast.While, leave: ir.Exit) -> None:
        builder = self.builder
        with builder.scope("while") as finished:
            with builder.apart() as block:
                condition = self.truth(node.test)
                if block:
                    builder.require(condition, finished)
                    condition = TRUE
                self.inner().lap(node.body, leave)
            builder.emit(ir.While(condition, tuple(block)))

    def for_loop(self, node: ast.For, leave: ir.Exit) -> None:
        here = self.builder.source

        def lap(item: Value) -> None:
            frame, before, self.builder.source = self.inner(), self.builder.source, here
            frame.assign(node.target, self.builder.frozen(item))
            frame.lap(node.body, leave)
            self.builder.source = before

        header = self.inner()
        header.unrolls = self.needs_constants(node)
        header.loop_over(node, lap)

    def needs_constants(self, loop: ast.For) -> bool:
        """Whether a loop should be written out, so that the places that it names are known."""
        selections = {selection.__name__ for selection in SELECTIONS}
        for node in (inner for part in loop.body for inner in ast.walk(part)):
            match node:
                case ast.Subscript(ast.Name(name), _, ast.Store()) if self.owned(name):
                    return not _selects(loop.iter, selections)
                case ast.Call() if _selects(node, selections):
                    return True
        return any(isinstance(inner, ast.Slice) for inner in ast.walk(loop))


def _selects(node: ast.expr, names: set[str]) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in names
