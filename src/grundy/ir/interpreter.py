"""Run a program exactly, on integers of any size, with a bound on the work."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from grundy.core.options import WIN, Option, Split
from grundy.core.unlisted import FEW_PARTS, Copies, Each
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import BINARY, RELATIONS, UNARY, result_bits

# Is told of a node, the nearest source around it, the values of its operands, and its result.
Observer = Callable[[ir.Node, ir.Source | None, tuple[int, ...], int], None]
_Variables = dict[str, int]
_Expression = Callable[[_Variables], int]
# Gives the label of the scope that it leaves, the number that it returns, or None to go on.
_Step = Callable[[_Variables], str | int | None]


class Stopped(Exception):
    """A run did not reach its end."""

    def __init__(self, reason: str, source: ir.Source | None = None) -> None:
        super().__init__(reason)
        self.reason, self.source = reason, source


class Failed(Stopped):
    """Python would raise an exception."""


class Escaped(Stopped):
    """The program does not know what Python would do."""


class OutOfFuel(Stopped):
    """The run needs more work than it was allowed."""


class Interpreter:
    """Runs `program`, which may call `functions`. `Interpreter(*lifted)` runs a lifted rule.

    A unit of fuel pays for a lap of a loop, a call, a listed part, or 64 bits of a long product
    or power. `observer` is told of each comparison, `min`, `max`, membership test and lookup.
    """

    def __init__(
        self,
        program: ir.Function,
        inputs: Mapping[str, int] | None = None,
        arrays: Mapping[str, Sequence[int]] | None = None,
        *,
        functions: Iterable[ir.Function] = (),
        observer: Observer | None = None,
    ) -> None:
        self.program, self.inputs, self.arrays = program, inputs or {}, arrays or {}
        self.observer = observer
        self.fuel: float = 0  # what the last run has left
        self.found: list[Option] = []  # the options that the last run gave, even if it stopped
        self._functions = {
            function.name: (function.parameters, self._block(function.body))
            for function in (*functions, program)
        }

    def options(self, position: Sequence[int], fuel: float) -> list[Option]:
        """What a rule yields at these coordinates, without labels. Raises `Stopped`."""
        self.fuel, self.found = fuel, []
        self._call(self.program.name, position)
        return self.found

    def value(self, arguments: Sequence[int], fuel: float) -> int:
        """What the program returns. Raises `Stopped`."""
        self.fuel = fuel
        return self._result(self.program.name, arguments)

    def _call(self, name: str, arguments: Iterable[int]) -> str | int | None:
        self._burn(1)
        parameters, body = self._functions[name]
        return body(dict(zip(parameters, arguments, strict=True)))

    def _result(self, name: str, arguments: Iterable[int]) -> int:
        result = self._call(name, arguments)
        if not isinstance(result, int):
            raise Failed(f"{name} returns nothing")
        return result

    def _burn(self, amount: int) -> None:
        if amount > self.fuel:
            self.fuel = 0
            raise OutOfFuel("it takes too long")
        self.fuel -= amount

    def _block(self, block: ir.Block) -> _Step:
        steps = [(self._statement(node), node.source) for node in block]

        def run(variables: _Variables) -> str | int | None:
            for step, source in steps:
                try:
                    if (signal := step(variables)) is not None:
                        return signal
                except (ArithmeticError, ValueError, IndexError) as error:
                    raise Failed(str(error), source) from None
            return None

        return run

    def _statement(self, node: ir.Statement) -> _Step:
        source = node.source
        match node:
            case ir.Assign(name, value):
                number = self._expression(value, source)
                return lambda v: v.__setitem__(name, number(v))
            case ir.If(condition, then, otherwise):
                test = self._expression(condition, source)
                yes, no = self._block(then), self._block(otherwise)
                return lambda v: yes(v) if test(v) else no(v)
            case ir.While(condition, body):
                test = self._expression(condition, source)
                return self._loop("", lambda v: iter(lambda: test(v), 0), body)
            case ir.For(name, span, body):
                return self._loop(name, self._span(span, source), body)
            case ir.Scope(label, body):
                inside = self._block(body)
                return lambda v: None if (signal := inside(v)) == label else signal
            case ir.Exit(label):
                return lambda _: label
            case ir.Return(value):
                return self._expression(value, source)
            case ir.Yield(option):
                make = self._option(option, source)
                return lambda v: self.found.append(make(v))
            case ir.Fail(reason) | ir.Escape(reason):

                def stop(_: _Variables) -> None:
                    raise (Failed if isinstance(node, ir.Fail) else Escaped)(reason, source)

                return stop
        raise TypeError(node)

    def _loop(
        self, name: str, laps: Callable[[_Variables], Iterable[int]], body: ir.Block
    ) -> _Step:
        inside = self._block(body)

        def run(variables: _Variables) -> str | int | None:
            for variables[name] in laps(variables):  # noqa: B020
                self._burn(1)
                if (signal := inside(variables)) is not None:
                    return signal
            return None

        return run

    def _span(self, span: ir.Span, source: ir.Source | None) -> Callable[[_Variables], range]:
        start, stop, step = (
            self._expression(n, source) for n in (span.start, span.stop, span.step)
        )
        return lambda v: range(start(v), stop(v), step(v))

    def _option(
        self, option: ir.Option, source: ir.Source | None
    ) -> Callable[[_Variables], Option]:
        match option:
            case ir.AnyHeap(span):
                return self._span(span, source)
            case ir.Parts([ir.Position() as position]):
                return self._position(position, source)
            case ir.Parts(parts):
                lists = [self._parts(part, source) for part in parts]
                return lambda v: Split(*(part for listed in lists for part in listed(v)))
        return lambda _: WIN

    def _position(
        self, node: ir.Position, source: ir.Source | None
    ) -> Callable[[_Variables], object]:
        numbers = [self._expression(number, source) for number in node.coordinates]
        return numbers[0] if len(numbers) == 1 else lambda v: tuple([n(v) for n in numbers])

    def _parts(
        self, part: ir.Part, source: ir.Source | None
    ) -> Callable[[_Variables], Iterator[object]]:
        if isinstance(part, ir.Each):
            spans = [self._span(span, source) for span in part.spans]

            def cells(variables: _Variables) -> Iterator[object]:
                box = Each(*(span(variables) for span in spans))
                self._burn(min(box.size, FEW_PARTS))
                yield box

            return cells
        if isinstance(part, ir.Position):
            part = ir.Copies(part, ir.Constant(1))
        assert isinstance(part, ir.Copies)
        position, count = (
            self._position(part.position, source),
            self._expression(part.count, source),
        )

        def copies(variables: _Variables) -> Iterator[object]:
            self._burn(min(times := count(variables), FEW_PARTS))
            yield Copies(position(variables), times)

        return copies

    def _expression(self, node: ir.Node, source: ir.Source | None) -> _Expression:
        source = node.source or source
        inner = (f for field in node.fields for f in (field if type(field) is tuple else [field]))
        operands = [self._expression(n, source) for n in inner if isinstance(n, ir.Node)]
        match node:
            case ir.Constant(value):
                return lambda _: value
            case ir.Variable(name):
                return lambda v: v[name]
            case ir.Input(name):
                return lambda _: self.inputs[name]
            case ir.Size(array):
                return lambda _: len(self.arrays[array])
            case ir.Choice():
                test, then, otherwise = operands
                return lambda v: then(v) if test(v) else otherwise(v)
            case ir.And():
                return lambda v: all(operand(v) for operand in operands)
            case ir.Or():
                return lambda v: any(operand(v) for operand in operands)
            case ir.Call(name):
                return lambda v: self._result(name, [operand(v) for operand in operands])
        operation, first, last = self._operation(node), operands[0], operands[-1]
        is_test = isinstance(node, ir.Compare | ir.Member | ir.Index | ir.Item)
        if (observer := self.observer) and (is_test or node.fields[0] in ("min", "max")):

            def observed(variables: _Variables) -> int:
                values = tuple(operand(variables) for operand in operands)
                observer(node, source, values, result := operation(*values))
                return result

            return observed
        if len(operands) == 1:
            return lambda v: operation(first(v))
        return lambda v: operation(first(v), last(v))

    def _operation(self, node: ir.Node) -> Callable[..., int]:
        match node:
            case ir.Not():
                return lambda holds: not holds
            case ir.Unary(symbol):
                return UNARY[symbol]
            case ir.Compare(relation):
                return RELATIONS[relation]
            case ir.Binary("*" | "**" | "<<" as growing):

                def charged(left: int, right: int) -> int:
                    if (words := result_bits(growing, left, right) >> 6) > 4:
                        self._burn(words)
                    return BINARY[growing](left, right)

                return charged
            case ir.Binary(operator):
                return BINARY[operator]
            case ir.Item(array):
                return lambda index: self.arrays[array][index if index >= 0 else 1 << 62]
            case ir.Member(_, array):
                return lambda number: _place(self.arrays[array], number) is not None
            case ir.Index(_, array):

                def index(number: int) -> int:
                    if (place := _place(self.arrays[array], number)) is None:
                        raise IndexError("a key is missing")
                    return place

                return index
        raise TypeError(node)


def _place(ascending: Sequence[int], number: int) -> int | None:
    place = bisect_left(ascending, number)
    return place if place < len(ascending) and ascending[place] == number else None
