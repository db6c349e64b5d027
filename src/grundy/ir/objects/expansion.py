"""A rule as a program that takes the key of a position, and pushes the keys of its options.

A key is a word. A positive one holds the position itself. A sequence that does not fit is pushed
as a *piece*, which says where its items lie, and which the search exchanges for a key.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Mapping
from itertools import accumulate
from typing import Literal, NamedTuple

from grundy.core.options import WIN
from grundy.core.unlisted import Copies, Each
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, binary, choice, compare, nonzero, unary
from grundy.ir.lift import Lifted, finished
from grundy.ir.lifting.builder import Slot, reads
from grundy.ir.lifting.selections import each_of_product
from grundy.ir.lifting.statements import Frame
from grundy.ir.lifting.values import Compound, Kind, Static, Value, as_number, as_span, describe
from grundy.ir.nodes import Constant, Number
from grundy.ir.objects import runtime
from grundy.ir.objects.memory import Memory, Mixed, Run, is_run, kind_of
from grundy.ir.objects.order import in_any_order
from grundy.ir.objects.sets import Sets
from grundy.ir.source import Opaque

# Other words on the stack. `~(count + 1)` goes before the parts of a split.
WIN_WORD, PIECE, SIZE_BITS = -1, 1 << 61, 24
# What the program returns when the stack has no more room.
NO_ROOM = 1

Bound = tuple[Callable[..., object], Mapping[str, object]]
_UNLIKE = ir.Escape("a position is not like the others")


class Field(NamedTuple):
    is_set: bool
    bits: int


class Form(NamedTuple):
    """What the positions are. A `tuple` has a fixed number of fields, and a `row` any number."""

    kind: Literal["number", "frozenset", "tuple", "row", "text"]
    fields: tuple[Field, ...] = ()

    @property
    def shifts(self) -> list[int]:
        return [0, *accumulate(field.bits for field in self.fields[:-1])]


class Functions(NamedTuple):
    """A rule's functions, each with its keywords. With `spreads`, each takes a tuple's items."""

    options: Bound
    valid: Bound | None
    canonical: Bound | None
    spreads: bool


class Expansion(NamedTuple):
    """The program takes a key, and the start and size of the items of a sequence."""

    lifted: Lifted
    pool: list[int]
    splits: bool
    # Whether the options may come in another order than Python's.
    reorders: bool


def lift_expansion(functions: Functions, form: Form, *, adds: bool = True) -> Expansion:
    """Unless values add, a split into other than one part escapes. Raises `Opaque`."""
    loose: dict[Hashable, Kind] = {}
    while True:
        writer = _Writer(memory := Memory(loose), functions, form, adds)
        try:
            lifted = finished(memory, writer.write)
        except Mixed as mixed:
            loose[mixed.slot] = mixed.kind
            continue
        name, parameters = lifted.program.name, lifted.program.parameters
        body = in_any_order(lifted.program.body, memory.unordered, memory.orderless, writer.win)
        lifted = lifted._replace(program=ir.Function(name, parameters, body))
        return Expansion(
            lifted, memory.pool, writer.splits, not memory.unordered.isdisjoint(reads(body))
        )


class _Frame(Sets):
    writer: _Writer

    def called(self, node: ast.Call, *, frozen: bool = False) -> Frame:
        frame = super().called(node, frozen=frozen)
        assert isinstance(frame, _Frame)
        frame.writer = self.writer
        return frame

    def needs_constants(self, loop: ast.For) -> bool:
        return self.writer.form.kind in ("tuple", "number") and super().needs_constants(loop)

    def parts(self, node: ast.expr) -> tuple[Value, ...]:
        """Parts that can't be counted beforehand become a run of their keys."""
        if isinstance(node, ast.Call) and not node.keywords and self.callee(node) in (Copies, Each):
            return (Compound("many", (self.many_parts(node),)),)
        if not isinstance(node, ast.Starred):
            return (self.value(node),)
        if isinstance(items := node.value, ast.BinOp) and isinstance(items.op, ast.Mult):
            sides = self.value(items.left), self.value(items.right)
            copies = self.attempt(lambda: Frame.arithmetic(self, sides[0], ast.Mult(), sides[1]))
            if isinstance(copies, Compound) and copies.kind == "repeat":
                return (Compound("many", (copies,)),)
        if (few := self.attempt(lambda: self.items(items))) is not None:
            return few
        keys = self.builder.growing("numbers")
        self.builder.orderless |= {n.name for n in keys[1:] if isinstance(n, ir.Variable)}
        self.each(items, lambda part: self.builder.extend(keys, (self.writer.key(part),)))
        return (Compound("many", (keys.value,)),)


class _Writer:
    def __init__(self, memory: Memory, functions: Functions, form: Form, adds: bool) -> None:
        self.memory, self.functions, self.form, self.adds = memory, functions, form, adds
        self.splits = False

    def write(self) -> tuple[str, tuple[str, ...]]:
        names = tuple(map(self.memory.fresh, ("key", "start", "size")))
        position = self.position(*map(ir.Variable, names))
        self.check(position)
        self.frame = frame = self.entered(self.functions.options, position)
        frame.locate(frame.body[0])
        frame.options = self.give
        with self.memory.scope("done") as done:
            with self.memory.scope("win") as self.win:
                frame.produce(frame.options)
                self.memory.emit(done)
            self.push(Constant(WIN_WORD))
        return frame.function.__name__, names

    def entered(self, bound: Bound, position: Value) -> _Frame:
        memory, (function, keywords) = self.memory, bound
        settings = {name: memory.outer(item, name) for name, item in keywords.items()}
        if not self.functions.spreads:
            frame = _Frame(memory, function, [position], settings)
        elif isinstance(position, tuple):
            frame = _Frame(memory, function, position, settings)
        else:
            frame = _Frame(memory, function, [], settings)
            if (starred := frame.definition.args.vararg) is None or frame.definition.args.args:
                raise Opaque("its positions have different lengths")
            frame.arguments[starred.arg] = position
        frame.writer = self
        return frame

    def position(self, key: Number, start: Number, size: Number) -> Value:
        memory, form = self.memory, self.form
        if form.kind == "text" or form.kind == "row":
            return Run(form.kind, start, size).value
        packed = memory.temporary(binary("-", binary("max", key, ONE), ONE), "position")
        if form.kind != "tuple":
            memory.counters.add(packed)
            return packed if form.kind == "number" else Compound("frozenset", (packed,))
        fields: list[Value] = []
        for place, (field, shift) in enumerate(zip(form.fields, form.shifts, strict=True)):
            own = binary("&", binary(">>", packed, Constant(shift)), Constant(2**field.bits - 1))
            listed = memory.read(Run("row", start, size), Constant(place))
            number = memory.temporary(choice(compare(">", key, ZERO), own, listed), "field")
            fields.append(Compound("frozenset", (number,)) if field.is_set else number)
        return tuple(fields)

    def check(self, position: Value) -> None:
        """Escape where the rule's own checks would refuse a position."""
        memory = self.memory
        if self.functions.spreads or self.form.kind == "number":
            numbers = position if self.functions.spreads else (position,)
            self.entered(self.functions.options, position).each_of(
                numbers, lambda n: memory.require(compare(">=", as_number(n), ZERO), _UNLIKE), "k"
            )
        if self.functions.valid is not None:
            frame = self.entered(self.functions.valid, position)
            memory.require(frame.holds(frame.returned()), _UNLIKE)

    def fitted(self, value: Value) -> Value | None:
        """A position in the shape that its form has, or None after an escape."""
        memory, form = self.memory, self.form
        kind = "number" if isinstance(value, Number) else kind_of(value)
        if kind not in ("number", "frozenset", "row", "text"):
            raise Opaque(f"it yields {describe(value)} that is not a position")
        if kind != form.kind and (kind, form.kind) != ("row", "tuple"):
            memory.emit(_UNLIKE)
            return None
        if form.kind != "tuple":
            return memory.run(value).value if kind in ("row", "text") else value
        count = len(form.fields)
        fields = (
            self.frame.unpacked_into(value, count) if is_run(value) else self.frame.unpacked(value)
        )
        kinds = ["number" if isinstance(field, Number) else kind_of(field) for field in fields]
        if kinds != ["frozenset" if field.is_set else "number" for field in form.fields]:
            raise Opaque("it yields a tuple that is not like its positions")
        return tuple(fields)

    def key(self, value: Value) -> Number:
        memory, form, position = self.memory, self.form, self.fitted(value)
        if position is not None and self.functions.canonical is not None:
            self.check(position)
            chosen = self.entered(self.functions.canonical, position).returned()
            position = self.fitted(memory.settled(chosen) if isinstance(chosen, Number) else chosen)
        if position is None:
            return ONE
        if isinstance(position, Number):
            memory.require(compare(">=", position, ZERO), _UNLIKE)
            return binary("+", position, ONE)
        if form.kind == "frozenset":
            return binary("+", memory.mask(position), ONE)
        if not isinstance(position, tuple):
            return self.piece(position)
        numbers = tuple(n if isinstance(n, Number) else memory.mask(n) for n in position)
        packed: Number = ZERO
        excess: Number = ZERO
        for number, field, shift in zip(numbers, form.fields, form.shifts, strict=True):
            excess = binary("|", excess, binary(">>", number, Constant(field.bits)))
            low = binary("&", number, Constant(2**field.bits - 1))
            packed = binary("|", packed, binary("<<", low, Constant(shift)))
        key = Slot(memory, "the key")
        memory.branch(
            nonzero(excess),
            lambda: key.set(self.piece(numbers)),
            lambda: key.set(binary("+", packed, ONE)),
        )
        return as_number(key.get(checked=False))

    def piece(self, sequence: Value) -> Number:
        run = self.memory.run(sequence)
        where = binary("|", binary("<<", run.start, Constant(SIZE_BITS)), run.size)
        return unary("~", binary("|", where, Constant(PIECE)))

    def push(self, word: Number) -> None:
        memory = self.memory
        used = memory.temporary(ir.Item("state", Constant(runtime.USED)), "used")
        room = compare("<", used, ir.Item("state", Constant(runtime.USED_LIMIT)))
        memory.require(room, ir.Return(Constant(NO_ROOM)))
        memory.emit(ir.Store("stack", used, word))
        memory.emit(ir.Store("state", Constant(runtime.USED), binary("+", used, ONE)))

    def give(self, value: Value) -> None:
        while isinstance(value, Compound) and value.kind == "move":
            value = value.items[1]
        if value == Static(WIN, "WIN"):
            self.memory.emit(self.win if self.adds else _UNLIKE)
        elif as_span(value) and not self.functions.spreads:
            self.frame.each_of(value, self.push_part, "heap")
        elif not (isinstance(value, Compound) and value.kind == "split"):
            self.push_part(value)
        elif len(value.items) == 1 and getattr(value.items[0], "kind", "") != "many":
            self.push_part(value.items[0])
        elif self.adds:
            self.push_split(value.items)
        else:
            self.memory.emit(ir.Escape("the parts of a split do not add"))

    def push_part(self, part: Value) -> None:
        self.push(self.key(part))

    def push_split(self, parts: tuple[Value, ...]) -> None:
        memory, frame, used = self.memory, self.frame, ir.Item("state", Constant(runtime.USED))
        self.splits, first = True, memory.temporary(used, "first")
        self.push(ZERO)
        for part in parts:
            match part:
                case Compound("many", (Compound("numbers") as keys,)):
                    frame.each_of(keys, lambda key: self.push(as_number(key)), "key")
                case Compound("many", (Compound("repeat", (tuple(items), Number() as count)),)):
                    # Two copies have the value of any even number, and show a WIN as well.
                    few = binary("min", count, binary("-", Constant(2), binary("&", count, ONE)))
                    frame.count(
                        ir.Span(ZERO, few, ONE),
                        lambda _, items=items: frame.each_of(items, self.push_part, "k"),  # type: ignore[misc]
                        "copy",
                    )
                case Compound("many", (Compound("list", sides),)):
                    each_of_product(frame, sides, lambda cell: self.push_part(_cell(cell)))
                case _:
                    self.push_part(part)
        memory.emit(ir.Store("stack", first, unary("~", binary("-", used, first))))


def _cell(coordinates: Value) -> Value:
    return (
        coordinates[0] if isinstance(coordinates, tuple) and len(coordinates) == 1 else coordinates
    )
