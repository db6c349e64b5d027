"""Wrap a compiled rule in the loop that fills its table."""

import ctypes
from array import array
from enum import IntEnum
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from grundy.core.cells import UNKNOWN, WINS_AT_ONCE, Shape
from grundy.core.options import WIN
from grundy.engines.native.machine import I8, I32, I64, Machine
from grundy.engines.native.source import Unsupported
from grundy.engines.native.statements import Statements
from grundy.engines.native.values import Buffer, Compound, Static, as_number, describe, lift
from grundy.engines.tables import windows

_WINDOWS = 8
_SHORT_RANGE = 48
# Stamps start this far into their array, so that a negative cell marks a place of its own.
_MARGIN = 8
# Places in the array of numbers that go in and out.
_INDEX, _STOP, _FUEL, _SIZE, _EXTENTS = range(5)


class Stop(IntEnum):
    DONE = 0
    ESCAPED = 1
    OUT_OF_FUEL = 2
    VALUE_TOO_LARGE = 3


class RuleKernel:
    """Raises Unsupported if the rule can't be compiled. Globals are read now."""

    def __init__(self, function: Any, keywords: dict[str, Any], coordinates: int) -> None:
        self._keep: list[Any] = []
        module = ir.Module()
        _Filler(module, coordinates, self._keep).build(function, keywords)
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=2
        )
        parsed = llvm.parse_assembly(str(module))
        parsed.triple, parsed.data_layout = target.triple, str(target.target_data)
        parsed.verify()
        passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(2))
        passes.getModulePassManager().run(parsed, passes)
        self._engine = llvm.create_mcjit_compiler(parsed, target)
        self._engine.finalize_object()
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 6)
        self._fill = signature(self._engine.get_function_address("fill"))
        self.reset(0)

    def reset(self, largest_value: int) -> None:
        """Forget the marks, and make room for values up to `largest_value`."""
        self.size = max(64, 1 << largest_value.bit_length())
        self._scratch = [
            array("i", bytes(4 * (self.size + 2 * _MARGIN))),
            array("i", bytes(4 * self.size)),
            array("b", bytes(2 * self.size)),
            array("q", bytes(16 * _WINDOWS)),
        ]

    def fill(
        self, cells: bytearray, shape: Shape, start: int, stop: int, fuel: int
    ) -> tuple[Stop, int, int]:
        """Fill the UNKNOWN cells from `start`. Returns why and where it stopped, and fuel left."""
        numbers = array("q", [start, stop, fuel, self.size, *shape])
        arrays = (scratch.buffer_info()[0] for scratch in [numbers, *self._scratch])
        status = self._fill(ctypes.addressof(ctypes.c_char.from_buffer(cells)), *arrays)
        return Stop(status), numbers[_INDEX], 0 if status == Stop.OUT_OF_FUEL else numbers[_FUEL]


class _Filler:
    def __init__(self, module: Any, coordinates: int, keep: list[Any]) -> None:
        item_types = I32, I64, I32, I32, I8, I64
        signature = ir.FunctionType(I64, [item.as_pointer() for item in item_types])
        function = ir.Function(module, signature, "fill")
        for argument in function.args:
            argument.add_attribute("noalias")
        self.cells, self.numbers, self.stamps, self.counts, self.full, self.bounds = map(
            Buffer, function.args, item_types
        )
        self.machine = machine = Machine(function)
        self.builder = machine.builder
        self.keep = keep
        self.size = self.given(_SIZE)
        self.extents = [self.given(_EXTENTS + axis) for axis in range(coordinates)]
        self.uses_windows = False

    def given(self, place: int) -> Any:
        return self.machine.read(self.numbers.pointer, I64(place))

    def build(self, function: Any, keywords: dict[str, Any]) -> None:
        machine, builder = self.machine, self.builder
        cursor, stop = machine.slot(self.given(_INDEX)), self.given(_STOP)
        builder.store(self.given(_FUEL), machine.fuel)
        head, onward, done, too_large, self.won = (machine.block() for _ in range(5))
        machine.jump(head, head)
        self.index = index = builder.load(cursor)
        self.stamp = builder.add(index, I64(1))
        # Written for each cell and not at each way out, so that no loop has to keep it current.
        machine.write(self.numbers.pointer, I64(_FUEL), builder.load(machine.fuel), I64)
        machine.leave_if(builder.icmp_unsigned(">=", index, stop), done)
        builder.assume(builder.icmp_unsigned("<", index, I64(1 << 31)))
        machine.leave_if(
            machine.test(machine.read(self.cells.pointer, index), "!=", UNKNOWN), onward
        )
        machine.burn(I64(5))
        self.next_window = machine.slot(I64(0))

        rule = Statements(machine, function, self.keep, self.mark)
        rule.is_rule = True
        rule.run(self.position(), {name: lift(item) for name, item in keywords.items()})
        for cell in set(range(UNKNOWN, 0)) - {WINS_AT_ONCE}:
            machine.escape_if(self.is_marked(I64(cell)))
        value = self.mex()
        machine.leave_if(machine.test(value, ">=", self.size), too_large, seldom=True)
        machine.write(self.cells.pointer, index, value, I32)
        machine.jump(onward, self.won)
        machine.write(self.cells.pointer, index, I64(WINS_AT_ONCE), I32)
        machine.jump(onward, onward)
        builder.store(self.stamp, cursor)
        builder.branch(head)

        for status, block in zip(
            Stop, (done, machine.escape, machine.out_of_fuel, too_large), strict=True
        ):
            builder.position_at_end(block)
            machine.write(self.numbers.pointer, I64(_INDEX), builder.load(cursor), I64)
            builder.ret(I64(int(status)))

    def position(self) -> list[Any]:
        rest, coordinates = self.index, []
        for extent in self.extents[:0:-1]:
            coordinates.append(self.builder.urem(rest, extent))
            rest = self.builder.udiv(rest, extent)
        position = [rest, *coordinates[::-1]]
        for coordinate in position:
            self.builder.assume(self.builder.icmp_unsigned("<", coordinate, I64(1 << 31)))
        return position

    def is_marked(self, value: Any) -> Any:
        stamp = self.machine.read(self.stamps.pointer, self.builder.add(value, I64(_MARGIN)))
        return self.machine.test(stamp, "==", self.stamp)

    def mark_value(self, value: Any) -> None:
        place = self.builder.add(value, I64(_MARGIN), flags=["nsw"])
        self.machine.write(self.stamps.pointer, place, self.stamp, I32)

    def cell(self, position: Any) -> Any:
        """What the table holds for a position. One outside it escapes."""
        if len(self.extents) == 1:
            self.machine.require_below(as_number(position), self.index)
            return self.machine.read(self.cells.pointer, position)
        if not isinstance(position, tuple) or len(position) != len(self.extents):
            raise Unsupported(f"it yields {describe(position)} that is not a position")
        index = I64(0)
        for coordinate, extent in zip(position, self.extents, strict=True):
            self.machine.require_below(as_number(coordinate), extent)
            index = self.builder.add(self.builder.mul(index, extent), coordinate)
        return self.machine.read(self.cells.pointer, index)

    def mark(self, option: Any) -> None:
        if isinstance(option, Static) and option.item is WIN:
            self.machine.jump(self.won)
        elif isinstance(option, Compound) and option.kind == "split":
            self.mark_sum([self.cell(part) for part in option.items])
        elif isinstance(option, Compound) and option.kind == "range":
            self.mark_range(*option.items)
        else:
            self.mark_value(self.cell(option))

    def mark_sum(self, cells: list[Any]) -> None:
        machine, builder = self.machine, self.builder
        total = any_bits = I64(0)
        for cell in cells:
            total, any_bits = builder.xor(total, cell), builder.or_(any_bits, cell)
        unusual, onward = machine.block(), machine.block()
        machine.leave_if(machine.test(any_bits, "<", 0), unusual, seldom=True)
        self.mark_value(total)
        machine.jump(onward, unusual)
        for cell in cells:
            machine.leave_if(machine.test(cell, "==", WINS_AT_ONCE), onward)
            machine.escape_if(machine.test(cell, "<", 0))
        machine.jump(onward, onward)

    def mark_range(self, start: Any, stop: Any, step: Any) -> None:
        machine, builder = self.machine, self.builder
        one_by_one, onward = machine.block(), machine.block()
        window = builder.load(self.next_window)
        machine.leave_if(machine.test(step, "!=", 1), one_by_one)
        machine.leave_if(
            machine.test(machine.checked("sub", stop, start), "<", _SHORT_RANGE), one_by_one
        )
        machine.leave_if(machine.test(window, "==", _WINDOWS), one_by_one)
        self.cell(start)
        self.cell(builder.sub(stop, I64(1)))
        builder.store(builder.add(window, I64(1)), self.next_window)
        self.uses_windows = True
        self.slide(window, start, stop)
        machine.jump(onward, one_by_one)
        machine.count(
            (start, stop, step), lambda heap: self.mark_value(self.cell(heap)), whole=True
        )
        machine.jump(onward, onward)

    def routine(self, function: Any, *arguments: Any) -> Any:
        self.machine.may_stop = False
        result = Statements(self.machine, function, self.keep).run(list(arguments), {})
        self.machine.may_stop = True
        return result

    def slide(self, window: Any, start: Any, stop: Any) -> None:
        state = self.cells, self.counts, self.full, self.size, self.bounds
        moved = self.routine(windows.slide, *state, window, start, stop)
        self.machine.escape_if(self.machine.test(moved, "==", 0))

    def mex(self) -> Any:
        machine, builder = self.machine, self.builder
        if self.uses_windows:
            unused = builder.load(self.next_window), I64(_WINDOWS), I64(1)
            machine.count(unused, lambda window: self.slide(window, I64(0), I64(0)))
        candidate, head, end = machine.slot(I64(0)), machine.block(), machine.block()
        machine.jump(head, head)
        value = builder.load(candidate)
        if self.uses_windows:
            value = self.routine(windows.next_free, self.full, self.size, value)
        machine.leave_if(builder.not_(self.is_marked(value)), end)
        builder.store(builder.add(value, I64(1)), candidate)
        machine.jump(head, end)
        return value
