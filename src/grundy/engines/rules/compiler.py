"""Compile a program of the IR to native code that escapes wherever it could not be exact."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import lru_cache, partial
from typing import NamedTuple

import llvmlite.binding as llvm
from llvmlite.ir import IntType, Module

from grundy.engines.rules.machine import (
    I64,
    LEAST,
    MOST,
    Buffer,
    Label,
    Machine,
    Pointer,
    Span,
    Word,
)
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted

_SHORT_ARRAY = 8


class Stop(IntEnum):
    DONE = 0
    ESCAPED = 1  # Python must do this position
    OUT_OF_FUEL = 2
    VALUE_TOO_LARGE = 3
    FULL = 4


class Layout(NamedTuple):
    """All that the code depends on. The values of inputs and arrays are given when it runs."""

    compiler: type[Compiler]
    program: ir.Function
    inputs: tuple[str, ...]
    arrays: tuple[str, ...]
    wide: frozenset[str]  # those that hold a number of 64 bits or more
    # The sizes of the arrays that are short enough for a loop over one to be unrolled.
    sizes: tuple[int | None, ...]


class Compiled:
    """A lifted program inside a `Compiler`'s function. Equal programs share their code."""

    def __init__(self, compiler: type[Compiler], lifted: Lifted) -> None:
        held = {name: (value,) for name, value in lifted.inputs.items()} | dict(lifted.arrays)
        wide = {
            name for name, row in held.items() if row and not LEAST < min(row) <= max(row) < MOST
        }
        for name in wide:
            held[name] = tuple(min(max(number, LEAST), MOST) for number in held[name])
        self._arrays = [array("q", held[name] or [0]) for name in lifted.arrays]
        self._bindings = array("q", [held[name][0] for name in lifted.inputs])
        for name, numbers in zip(lifted.arrays, self._arrays, strict=True):
            self._bindings.extend([numbers.buffer_info()[0], len(held[name])])
        looped = {node.array for node in ir.walk(lifted.program) if isinstance(node, ir.Size)}
        sizes = [len(row) if name in looped else 0 for name, row in lifted.arrays.items()]
        layout = Layout(
            compiler,
            lifted.program,
            (*lifted.inputs,),
            (*lifted.arrays,),
            frozenset(wide),
            tuple(size if 0 < size <= _SHORT_ARRAY else None for size in sizes),
        )
        self._engine, self._run = _native(layout)  # type: ignore[arg-type]

    def __call__(self, *addresses: int) -> Stop:
        return Stop(self.status(*addresses))

    def status(self, *addresses: int) -> int:
        return self._run(self._bindings.buffer_info()[0], *addresses)

    @property
    def addresses(self) -> tuple[int, int]:
        """Of the function and of its first argument, for other compiled code to call it."""
        return self._engine.get_function_address("run"), self._bindings.buffer_info()[0]


@lru_cache(32)
def _native(layout: Layout) -> tuple[llvm.ExecutionEngine, Callable[..., int]]:
    module, compiler = Module(), layout.compiler
    compiler(module, layout).build()
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=2
    )
    parsed = llvm.parse_assembly(str(module))
    parsed.triple, parsed.data_layout = target.triple, str(target.target_data)
    parsed.verify()
    tuning = llvm.create_pipeline_tuning_options(2)
    if compiler.short_loops:
        tuning.loop_vectorization = tuning.loop_unrolling = tuning.loop_interleaving = False
    passes = llvm.create_pass_builder(target, tuning)
    passes.getModulePassManager().run(parsed, passes)
    engine = llvm.create_mcjit_compiler(parsed, target)
    engine.finalize_object()
    signature = ctypes.CFUNCTYPE(
        ctypes.c_int64, *[ctypes.c_void_p] * (1 + len(compiler.item_types))
    )
    return engine, signature(engine.get_function_address("run"))


class Compiler:
    """Builds a function of arrays that returns a `Stop`. A subclass runs the program in it."""

    item_types: tuple[IntType, ...]
    # Whether to stop as soon as fuel runs out and no sooner, at some cost in speed.
    punctual = False
    # Whether loops have too few laps to repay unrolling, which also takes time to compile.
    short_loops = False

    def __init__(self, module: Module, layout: Layout) -> None:
        self.program, self.wide = layout.program, layout.wide
        self.machine = machine = Machine(module, I64, *self.item_types)
        self.builder = machine.builder
        bindings, *self.arguments = machine.function.args
        words = (machine.read(bindings, I64(place)) for place in range(1 << 20))
        self.inputs: Mapping[str, Word] = {name: next(words) for name in layout.inputs}
        self.arrays: Mapping[str, Buffer] = {
            name: self.buffer(next(words), next(words), size)
            for name, size in zip(layout.arrays, layout.sizes, strict=True)
        }
        self.variables: dict[str, Pointer] = {}
        self.labels: dict[str, Label] = {}

    def buffer(self, address: Word, size: Word, short: int | None) -> Buffer:
        """A short array is copied to the stack, from where LLVM takes it into registers."""
        pointer = self.builder.inttoptr(address, I64.as_pointer())
        if short is None:
            return Buffer(pointer, size)
        with self.builder.goto_entry_block():
            copy = self.builder.alloca(I64, short)
        for place in map(I64, range(short)):
            self.machine.write(copy, place, self.machine.read(pointer, place))
        return Buffer(copy, I64(short))

    def build(self) -> None:
        raise NotImplementedError

    def give(self, option: ir.Option) -> None:
        """Take an option that the program yields."""
        raise NotImplementedError

    def run(self, program: ir.Function, arguments: list[Word]) -> Word:
        """Build the program in place, and give what it returns."""
        for name, word in zip(program.parameters, arguments, strict=True):
            self.builder.store(word, self.variable(name))
        self.builder.store(I64(0), self.variable("return"))
        self.machine.charge(I64(_cost(program.body)))
        self.statement(ir.Scope("", program.body))
        return self.builder.load(self.variable("return"))

    def variable(self, name: str) -> Pointer:
        if name not in self.variables:
            self.variables[name] = self.machine.slot()
        return self.variables[name]

    def block(self, body: ir.Block) -> None:
        for node in body:
            self.statement(node)

    def statement(self, node: ir.Statement) -> None:
        machine, builder = self.machine, self.builder
        match node:
            case ir.Assign(name, value):
                builder.store(self.number(value), self.variable(name))
            case ir.Store(name, index, value):
                machine.write(self.arrays[name].pointer, self.number(index), self.number(value))
            case ir.If(condition, then, otherwise):
                self.either(condition, *(partial(self.side, body) for body in (then, otherwise)))
            case ir.While(condition, body):
                cost = max(1, _cost((condition, *body)))
                with machine.loop() if self.punctual else machine.long_loop(cost) as end:
                    if self.punctual:
                        machine.burn(I64(cost))
                    self.jump_if(condition, False, end)
                    self.block(body)
            case ir.For():
                self.count(node)
            case ir.Scope(label, body):
                self.labels[label] = end = machine.block()
                self.block(body)
                machine.jump(end, end)
            case ir.Exit(label):
                machine.jump(self.labels[label])
            case ir.Return(value):
                self.block((ir.Assign("return", value), ir.Exit("")))
            case ir.Yield(option):
                self.give(option)
            case ir.Fail() | ir.Escape():
                machine.jump(machine.escape)
            case _:
                raise TypeError(node)

    def side(self, body: ir.Block) -> None:
        if (cost := _cost(body)) > 1:
            self.machine.charge(I64(cost))
        self.block(body)

    def count(self, loop: ir.For) -> None:
        def lap(item: Word) -> None:
            self.builder.store(item, self.variable(loop.name))
            self.block(loop.body)

        span, cost, inside = self.span(loop.span), max(1, _cost(loop.body)), [*ir.walk(loop.body)]
        own = {node.label for node in inside if isinstance(node, ir.Scope)}
        leaves = any(isinstance(node, ir.Exit) and node.label not in own for node in inside)
        if not self.punctual and all(_is_affine(node, loop.name) for node in loop.body):
            self.machine.count_from_its_ends(span, lap, cost)
        else:
            self.machine.count(span, lap, cost, whole=not (leaves or self.punctual))

    def span(self, span: ir.Span) -> Span:
        return self.number(span.start), self.number(span.stop), self.number(span.step)

    def each_cell(self, box: ir.Part, use: Callable[[list[Word]], None]) -> None:
        assert isinstance(box, ir.Each)
        spans = [self.span(span) for span in box.spans]

        def extend(cell: list[Word]) -> None:
            if len(cell) == len(spans):
                use(cell)
            else:
                span, whole = spans[len(cell)], not self.punctual
                self.machine.count(span, lambda item: extend([*cell, item]), whole=whole)

        extend([])

    def either(self, condition: ir.Condition, *sides: Callable[[], object]) -> None:
        otherwise, end = self.machine.block(), self.machine.block()
        self.jump_if(condition, False, otherwise)
        for side, following in zip(sides, (otherwise, end), strict=True):
            side()
            self.machine.jump(end, following)

    def jump_if(self, condition: ir.Condition, truth: bool, target: Label) -> None:
        """Go to `target` if the condition has this truth value, and otherwise carry on."""
        machine = self.machine
        match condition:
            case ir.Not(operand):
                self.jump_if(operand, not truth, target)
                return
            case ir.And(operands) | ir.Or(operands):
                decisive = isinstance(condition, ir.Or)
                decided = target if truth == decisive else machine.block()
                for operand in operands:
                    self.jump_if(operand, decisive, decided)
                if truth != decisive:
                    machine.jump(target, decided)
                return
            case ir.Compare(relation, left, right):
                holds = machine.test(self.number(left), relation, self.number(right))
            case ir.Member(number, name):
                holds = machine.search(self.arrays[name], self.exact(self.number(number), name))[0]
            case _:
                raise TypeError(condition)
        machine.leave_if(holds if truth else self.builder.not_(holds), target)

    def exact(self, word: Word, name: str) -> Word:
        """Escape if a word might stand for a longer number of this input or array."""
        for end in (LEAST, MOST) if name in self.wide else ():
            self.machine.escape_if(self.machine.test(word, "==", end))
        return word

    def number(self, node: ir.Number) -> Word:
        machine, builder = self.machine, self.builder
        match node:
            case ir.Constant(value):
                if LEAST <= value <= MOST:
                    return I64(value)
                machine.jump(machine.escape)
                return I64(0)
            case ir.Variable(name):
                return builder.load(self.variable(name))
            case ir.Input(name):
                return self.exact(self.inputs[name], name)
            case ir.Size(name):
                return self.arrays[name].size
            case ir.Item(name, index):
                (pointer, size), place = self.arrays[name], self.number(index)
                if size is not None:
                    machine.require_below(place, size)
                return self.exact(machine.read(pointer, place), name)
            case ir.Index(key, name):
                found, place = machine.search(self.arrays[name], self.exact(self.number(key), name))
                machine.escape_if(builder.not_(found))
                return place
            case ir.Choice(condition, then, otherwise):
                result = machine.slot()
                self.either(
                    condition,
                    lambda: builder.store(self.number(then), result),
                    lambda: builder.store(self.number(otherwise), result),
                )
                return builder.load(result)
            case ir.Unary(symbol, operand):
                unary: dict[str, Callable[[Word], Word]] = {
                    "-": partial(machine.checked, "sub", I64(0)), "~": builder.not_,
                    "abs": machine.absolute, "isqrt": machine.isqrt,
                    "bit_length": machine.bit_length,
                    "bit_count": lambda word: builder.ctpop(machine.absolute(word)),
                }  # fmt: skip
                return unary[symbol](self.number(operand))
            case ir.Binary("//" | "%" as division, left, right):
                by_input = _is_fixed(right) and not isinstance(right, ir.Constant)
                divide = machine.divmod_by_fixed if by_input else machine.divmod
                return divide(self.number(left), self.number(right))[division == "%"]
            case ir.Binary(operator, left, right):
                binary: dict[str, Callable[[Word, Word], Word]] = {
                    "+": partial(machine.checked, "add"), "-": partial(machine.checked, "sub"),
                    "*": partial(machine.checked, "mul"), "**": machine.power,
                    "<<": machine.shift_left, ">>": machine.shift_right,
                    "&": builder.and_, "|": builder.or_, "^": builder.xor, "gcd": machine.gcd,
                    "min": partial(machine.extreme, "<"), "max": partial(machine.extreme, ">"),
                }  # fmt: skip
                return binary[operator](self.number(left), self.number(right))
        raise TypeError(node)


def _is_fixed(number: ir.Number) -> bool:
    """Whether it is plain arithmetic on constants and inputs."""
    return all(
        isinstance(node, ir.Constant | ir.Input) or node.fields[0] in ("+", "-", "*")
        for node in ir.walk(number)
    )


def _cost(body: tuple[ir.Node, ...]) -> int:
    """The fuel for one pass, leaving out the insides of loops and branches, which pay their own."""
    tenths, stack = 0, list(body)
    while stack:
        match node := stack.pop():
            case ir.Scope(_, inside):
                stack += inside
            case ir.If(header) | ir.For(_, header):
                stack.append(header)
            case ir.While():
                pass
            case _:
                tenths += sum(map(_tenths, ir.walk(node)))
    return (tenths + 4) // 10


def _tenths(node: ir.Node) -> int:
    match node:
        case ir.Binary("//" | "%", _, divisor):
            return 8 if _is_fixed(divisor) else 18
        case ir.Unary("isqrt"):
            return 40
        case ir.Position() | ir.Binary("*" | "**" | "<<"):
            return 3
    return isinstance(node, ir.Binary | ir.Unary | ir.Compare | ir.Item)


def _is_affine(statement: ir.Statement, variable: str) -> bool:
    """Whether it yields positions that move in a straight line as the variable runs.

    If such an option neither overflows nor leaves the table at the two ends of a loop, it does
    neither in between, so the loop itself needs no tests.
    """
    return (
        isinstance(statement, ir.Yield)
        and isinstance(statement.option, ir.Parts)
        and all(
            isinstance(part, ir.Position)
            and all(_degree(number, variable) <= 1 for number in part.coordinates)
            for part in statement.option.parts
        )
    )


def _degree(number: ir.Number, variable: str) -> int:
    """The degree in the variable, or 2 if it is under anything but sums and products."""
    match number:
        case ir.Variable(name):
            return int(name == variable)
        case ir.Binary("+" | "-" | "*" as symbol, left, right):
            degrees = _degree(left, variable), _degree(right, variable)
            return sum(degrees) if symbol == "*" else max(degrees)
    return 2 * (ir.Variable(variable) in ir.walk(number))
