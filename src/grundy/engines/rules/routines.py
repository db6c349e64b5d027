"""grundy's own functions over arrays, inside a compiled rule or called from it."""

import ctypes
from collections.abc import Callable, Mapping
from functools import cache
from inspect import signature

from llvmlite.ir import FunctionType, IntType

from grundy.engines.rules.compiler import Compiled, Compiler
from grundy.engines.rules.machine import I64, Buffer, Pointer, Word
from grundy.engines.rules.packed import Packed
from grundy.ir.lift import lift_routine

Routine = Callable[..., int]
_lifted = cache(lift_routine)


def inline(host: Compiler, function: Routine, arrays: Mapping[str, Pointer], *given: Word) -> Word:
    """Build a function in place, with no checks. Arrays go by name, and numbers in order."""
    machine = host.machine
    before = host.inputs, host.arrays, host.variables, host.labels, host.wide
    program, inputs, _ = _lifted(function, tuple(arrays))
    host.arrays = {name: Buffer(pointer) for name, pointer in arrays.items()}
    host.inputs = {name: I64(value) for name, value in inputs.items()}
    host.variables, host.labels, host.wide = {}, {}, frozenset()
    machine.may_stop, machine.trusting, words = False, True, iter(given)
    result = host.run(program, [I64(0) if p in arrays else next(words) for p in program.parameters])
    host.inputs, host.arrays, host.variables, host.labels, host.wide = before
    machine.may_stop, machine.trusting = True, False
    return result


def call(host: Packed, function: Routine, arrays: Mapping[str, Pointer], *given: Word) -> Word:
    """As `inline`, but the function is compiled once, however many places call it."""
    machine, builder = host.machine, host.builder
    arrays = {name: arrays[name] for name in signature(function).parameters if name in arrays}
    kinds = tuple((name, pointer.type.pointee) for name, pointer in arrays.items())
    with builder.goto_entry_block():
        numbers = builder.alloca(I64, len(given) + 1)
    for place, word in enumerate(given, 1):
        machine.write(numbers, I64(place), word)
    arguments = [numbers.type(None), numbers, *arrays.values()]
    kind = FunctionType(I64, [argument.type for argument in arguments])
    target = builder.inttoptr(
        I64(_compiled(function, kinds, host.planes).address), kind.as_pointer()
    )
    result = builder.call(target, arguments)
    machine.charge(machine.read(numbers, I64(0)))
    return result


class _Callee(Compiled):
    @property
    def address(self) -> int:
        return ctypes.cast(self._run, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


@cache
def _compiled(function: Routine, kinds: tuple[tuple[str, IntType], ...], packing: int) -> _Callee:
    names = tuple(name for name, _ in kinds)

    class Body(Packed):
        """Its first array takes the fuel that it used, and holds the numbers that it is given."""

        item_types = I64, *(kind for _, kind in kinds)
        planes = packing

        def build(self) -> None:
            machine, builder, (numbers, *arrays) = self.machine, self.builder, self.arguments
            builder.store(I64(0), machine.fuel)
            count = len(self.program.parameters) - len(names)
            given = (machine.read(numbers, I64(place + 1)) for place in range(count))
            result = inline(self, function, dict(zip(names, arrays, strict=True)), *given)
            machine.write(numbers, I64(0), builder.neg(builder.load(machine.fuel)))
            builder.ret(result)
            for never in machine.escape, machine.out_of_fuel:
                builder.position_at_end(never)
                builder.unreachable()

    return _Callee(Body, _lifted(function, names)._replace(inputs={}, arrays={}))
