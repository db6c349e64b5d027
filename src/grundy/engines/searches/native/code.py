"""Compile a rule's expansion, and the routines that search with it."""

from collections.abc import Callable
from functools import lru_cache

from llvmlite.ir import FunctionType, VoidType

from grundy.engines.rules.compiler import Compiled, Compiler
from grundy.engines.rules.machine import I1, I8, I32, I64, Buffer, Word
from grundy.engines.searches.native import table
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted, lift_routine
from grundy.ir.objects import memory, runtime

# What one position may take. Beyond that it is left to Python, which can be interrupted.
POSITION_FUEL = 50_000_000
_ARRAYS = "state", "table", "stack", "items", "old"
# Two odd numbers with evenly spread bits.
_GOLDEN, _STIRRING = 0x9E3779B97F4A7C15 - (1 << 64), 0x2545F4914F6CDD1D


class _InMemory(Compiler):
    """The program's first arrays are given to each call, and are used unchecked."""

    names: tuple[str, ...]
    short_loops = True

    def bind(self) -> None:
        own = dict(zip(self.names, map(Buffer, self.arguments), strict=False))
        self.arrays = {**self.arrays, **own}

    def address(self, array: str, place: Word) -> Word:
        pointer = self.builder.gep(self.arrays[array].pointer, [place])
        return self.builder.bitcast(pointer, I8.as_pointer())

    def number(self, node: ir.Number) -> Word:
        if not isinstance(node, ir.Call):
            return super().number(node)
        return self.primitive(node.function, *map(self.number, node.arguments))

    def primitive(self, name: str, *words: Word) -> Word:
        builder = self.builder
        if name == runtime.lowest_bit.name:
            return builder.cttz(words[0], I1(0))
        assert name == runtime.copy_items.name, name
        target, source, size = words
        move = builder.module.declare_intrinsic("llvm.memmove", [I8.as_pointer()] * 2 + [I64])
        places = self.address("items", target), self.address("items", source)
        builder.call(move, [*places, builder.shl(size, I64(3)), I1(0)])
        self.machine.charge(builder.add(builder.lshr(size, I64(2)), I64(2)))
        return I64(0)


class _Rule(_InMemory):
    """Takes the key, start and size as addresses. Gives its work, or else minus a status."""

    names, item_types = memory.BUFFERS, (I64,) * 6

    def build(self) -> None:
        machine, builder = self.machine, self.builder
        self.bind()
        builder.store(I64(POSITION_FUEL), machine.fuel)
        words = [builder.ptrtoint(pointer, I64) for pointer in self.arguments[3:]]
        is_full = machine.test(self.run(self.program, words), "!=", 0)
        work = builder.sub(I64(POSITION_FUEL), builder.load(machine.fuel))
        builder.ret(builder.select(is_full, I64(-table.STACK_FULL), work))
        for block in machine.escape, machine.out_of_fuel:
            builder.position_at_end(block)
            builder.ret(I64(-table.ESCAPED))


class _Routine(_InMemory):
    """Grundy's own code, whose arithmetic can't overflow and which counts its own work."""

    names, item_types = _ARRAYS, (I64,) * len(_ARRAYS)

    def build(self) -> None:
        machine = self.machine
        self.bind()
        machine.may_stop, machine.trusting = False, True
        self.builder.ret(self.run(self.program, [I64(0)] * len(self.program.parameters)))
        for block in machine.escape, machine.out_of_fuel:
            self.builder.position_at_end(block)
            self.builder.unreachable()

    def number(self, node: ir.Number) -> Word:
        if isinstance(node, ir.Binary) and node.operator in ("<<", ">>"):
            shift = self.builder.shl if node.operator == "<<" else self.builder.ashr
            return shift(self.number(node.left), self.number(node.right))
        return super().number(node)

    def primitive(self, name: str, *words: Word) -> Word:
        machine, builder = self.machine, self.builder
        if name == table.mixed.name:
            product = builder.mul(words[0], I64(_GOLDEN))
            folded = builder.xor(product, builder.lshr(product, I64(32)))
            return builder.lshr(builder.mul(folded, I64(_STIRRING)), I64(1))
        if name == table.stirred.name:
            product = builder.mul(words[0], I64(_GOLDEN))
            return builder.or_(builder.shl(product, I64(29)), builder.lshr(product, I64(35)))
        if name == table.differ.name:
            one, other, size = words
            signature = FunctionType(I32, [I8.as_pointer(), I8.as_pointer(), I64])
            compare = builder.module.declare_intrinsic("memcmp", (), signature)
            places = self.address("items", one), self.address("items", other)
            return builder.sext(builder.call(compare, [*places, builder.shl(size, I64(3))]), I64)
        if name == table.prefetch.name:
            signature = FunctionType(VoidType(), [I8.as_pointer(), I32, I32, I32])
            fetch = builder.module.declare_intrinsic("llvm.prefetch", [I8.as_pointer()], signature)
            builder.call(fetch, [self.address("table", words[0]), I32(0), I32(3), I32(1)])
            return I64(0)
        if name != table.run_rule.name:
            return super().primitive(name, *words)
        pointer, state = I64.as_pointer(), self.arrays["state"].pointer
        signature = FunctionType(I64, [pointer] * (1 + len(_Rule.item_types)))
        rule = builder.inttoptr(machine.read(state, I64(table.RULE)), signature.as_pointer())
        numbers = machine.read(state, I64(table.BINDINGS)), *words
        bindings, *others = (builder.inttoptr(word, pointer) for word in numbers)
        return builder.call(
            rule, [bindings, *(self.arrays[n].pointer for n in _Rule.names), *others]
        )


def compile_rule(lifted: Lifted) -> Compiled:
    return Compiled(_Rule, lifted)


@lru_cache(16)
def compile_traversal(traversal: Callable[..., int], **constants: bool) -> Compiled:
    return Compiled(_Routine, lift_routine(traversal, _ARRAYS, constants))
