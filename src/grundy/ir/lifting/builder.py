"""The program that is being written: its statements, its variables, and what it is bound to."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, count, islice, pairwise
from typing import cast

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import FALSE, ONE, TRUE, ZERO, compare, is_total, negation
from grundy.ir.lifting.values import Compound, Static, Value, describe, leaves, mapped
from grundy.ir.nodes import Assign, Block, Condition, If, Number, Statement, Variable, walk
from grundy.ir.source import Opaque

MOST_UNROLLED = 64
_MOST_STATEMENTS = 20_000
_MOST_REPEATED_NODES = 24


class Builder:
    # Whether integers from outside are constants, so that other values give another program.
    specialises = False

    def __init__(self, *, numpy_arrays: bool) -> None:
        self.numpy_arrays = numpy_arrays
        # Strings that stand for numbers.
        self.letters: dict[str, int] = {}
        self.block: list[Statement] = []
        self.source: ir.Source | None = None
        self.inputs: dict[str, int] = {}
        self.arrays: dict[str, tuple[int, ...]] = {}
        self.assigned: set[Slot] = set()  # on every path to here
        self.changing: set[str] = set()
        self._taken: set[str] = set()
        self._outer: dict[Hashable, str] = {}
        self._written = 0

    def fresh(self, name: str) -> str:
        """A name that nothing else in the program has."""
        if name in self._taken:
            name = f"{name}.{len(self._taken)}"
        self._taken.add(name)
        return name

    def spend(self, statements: int) -> None:
        self._written += statements
        if self._written > _MOST_STATEMENTS:
            raise Opaque("it is too long")

    def emit(self, *statements: Statement) -> None:
        self.spend(len(statements))
        for statement in statements:
            if not ends(self.block):
                self.block.append(statement if statement.source else statement.at(self.source))

    @contextmanager
    def apart(self) -> Iterator[list[Statement]]:
        """Collect statements instead of writing them."""
        before = self.block, self.assigned
        self.block, self.assigned = [], set(self.assigned)
        try:
            yield self.block
        finally:
            self.block, self.assigned = before

    @contextmanager
    def scope(self, name: str) -> Iterator[ir.Exit]:
        leave = ir.Exit(self.fresh(name))
        with self.apart() as block:
            yield leave
        body = _without_last(leave, tuple(block))
        self.emit(*([ir.Scope(leave.label, body)] if leave in walk(body) else body))

    def branch(self, condition: Condition, *sides: Callable[[], object]) -> None:
        """Write an `If` from two sides. One that can't run is not lifted."""
        if condition in (TRUE, FALSE):
            sides[condition == FALSE]()
            return
        blocks, assigned = [], []
        for side in sides:
            with self.apart() as block:
                side()
                assigned += [] if ends(block) else [self.assigned]
            blocks.append(tuple(block))
        self.emit(If(condition, *blocks))
        self.assigned |= set.intersection(*assigned) if assigned else set()

    def require(self, condition: Condition, *otherwise: Statement) -> None:
        self.branch(negation(condition), lambda: self.emit(*otherwise), lambda: None)

    def temporary(self, number: Number, name: str = "t") -> Variable:
        variable = Variable(self.fresh(name))
        self.emit(Assign(variable.name, number))
        return variable

    def settled(self, number: Number) -> Number:
        """Evaluate now what might fail, so that the result may be repeated or left out."""
        is_long = any(islice(walk(number), _MOST_REPEATED_NODES, None))
        return self.temporary(number) if is_long or not is_total(number) else number

    def frozen(self, value: Value) -> Value:
        """A value that later assignments don't change."""
        return mapped(value, lambda n: self.temporary(n) if reads(n) & self.changing else n)

    def fitted(self, slot: Hashable, value: Value) -> Value:
        """A value in the shape that a slot keeps it in."""
        return value

    def mismatch(self, slot: Hashable, old: Value, new: Value) -> None:
        """Is told that a slot is given a value of another shape."""

    def outer(self, item: object, name: str, home: Hashable = None) -> Value:
        """An object from outside the function. `home` tells apart those of one name."""
        if (home, name) not in self._outer:
            self._outer[home, name] = self.fresh(name)
        name = self._outer[home, name]
        if type(item) is int or type(item) is bool:
            if self.specialises:
                return ir.Constant(int(item))
            self.inputs[name] = int(item)
            return ir.Input(name)
        if type(item) is range:
            ends = ("start", "stop", "step")
            start, stop, step = (self.outer(getattr(item, end), f"{name}.{end}") for end in ends)
            return Compound("range", (start, stop, ONE if item.step == 1 else step))
        return Static(item, name)

    def opened(self, value: Value) -> Value:
        """A short constant tuple or list as its separate items. Anything else is unchanged."""
        if not isinstance(value, Static) or type(value.item) not in (tuple, list):
            return value
        if len(value.item) > MOST_UNROLLED:
            return value
        items = tuple(self.outer(item, f"{value.name}[{i}]") for i, item in enumerate(value.item))
        return items if type(value.item) is tuple else Compound("list", items)

    def listed(self, collection: Static) -> list[object]:
        """The items of a constant collection, in the order that Python loops over them."""
        items = collection.item
        if self.numpy_arrays and getattr(items, "dtype", None) == "int64" and items.ndim == 1:
            items = items.tolist()
        if type(items) not in (list, tuple, set, frozenset, dict):
            raise Opaque(f"it looks into {describe(collection)}")
        return list(items)

    def array(self, name: str, numbers: Sequence[object]) -> str:
        if not are_integers(numbers):
            raise Opaque("it looks into a collection of something other than integers")
        self.arrays[name] = tuple(int(number) for number in numbers if isinstance(number, int))
        return name

    def ascending(self, collection: Static) -> str:
        """The array of a collection's members, for `Member` and `Index`."""
        name = self.array(f"sorted({collection.name})", self.listed(collection))
        self.arrays[name] = tuple(sorted(set(self.arrays[name])))
        return name

    def columns(
        self, name: str, rows: Sequence[object]
    ) -> tuple[ir.Size, Callable[[Number], Value]]:
        """Bind integers, tuples of one shape, or collections of those, as arrays.

        Gives their number, and a reader. A collection is read as a `section` of all their items.
        """
        tuples = [row for row in rows if type(row) is tuple]
        if len(tuples) < len(rows) or len(set(map(len, tuples))) != 1 or not tuples[0]:
            if rows and set(map(type, rows)) <= {list, tuple, set, frozenset}:
                return self.sections(name, cast(Sequence[Collection[object]], rows))
            self.array(name, rows)
            return ir.Size(name), lambda index: self.temporary(ir.Item(name, index), "item")
        parts = [
            self.columns(f"{name}[:, {i}]", column)
            for i, column in zip(count(), zip(*tuples, strict=True))
        ]
        return parts[0][0], lambda index: tuple(read(index) for _, read in parts)

    def sections(
        self, name: str, rows: Sequence[Collection[object]]
    ) -> tuple[ir.Size, Callable[[Number], Value]]:
        flat = [item for row in rows for item in row]
        reader = Static(self.columns(f"{name}[:][:]", flat)[1], name)
        ends = pairwise(accumulate(map(len, rows), initial=0))
        size, read = self.columns(f"{name}[:].ends", [*ends])
        return size, lambda index: Compound("section", (reader, read(index)))


class Slot:
    """The variables behind a Python name, which holds values of one shape."""

    def __init__(self, builder: Builder, name: str) -> None:
        self.builder, self.name = builder, name
        self.key = name, builder.source
        self.value: Value | None = None
        self.is_set = builder.temporary(ZERO, f"{name} is set")

    def set(self, value: Value) -> None:
        builder = self.builder
        if isinstance(value, Static) and type(value.item) is tuple and len(value.item) <= 8:
            value = builder.opened(value)
        value = builder.fitted(self.key, value)
        if self.value is None:
            self.value = mapped(value, lambda _: Variable(builder.fresh(self.name)))
            builder.changing |= reads(tuple(leaves(self.value)))
        if mapped(value, lambda _: ZERO) != mapped(self.value, lambda _: ZERO):
            builder.mismatch(self.key, self.value, value)
            raise Opaque(f"{self.name} holds both {describe(self.value)} and something else")
        for variable, number in zip(leaves(self.value), leaves(value), strict=True):
            assert isinstance(variable, Variable)
            if number != variable:
                builder.emit(Assign(variable.name, number))
        builder.emit(Assign(self.is_set.name, ONE))
        builder.assigned.add(self)

    def get(self, *, checked: bool = True) -> Value:
        if self.value is None:
            raise Opaque(f"it reads {self.name} above its first assignment")
        if checked and self not in self.builder.assigned:
            is_set = compare("!=", self.is_set, ZERO)
            self.builder.require(is_set, ir.Fail(f"{self.name} has no value"))
        return self.value


def are_integers(items: Sequence[object]) -> bool:
    return set(map(type, items)) <= {int, bool}


def reads(root: object) -> set[str]:
    return {node.name for node in walk(root) if isinstance(node, Variable)}


def ends(block: Sequence[Statement]) -> bool:
    """Whether control plainly never reaches the end of a block."""
    last = block[-1] if block else None
    if isinstance(last, If):
        return ends(last.then) and ends(last.otherwise)
    return isinstance(last, ir.Exit | ir.Fail | ir.Escape | ir.Return)


def _without_last(leave: ir.Exit, block: Block) -> Block:
    """Drop exits that only go where control would go anyway."""
    match block[-1:]:
        case [ir.Exit() as last] if last == leave:
            return block[:-1]
        case [If(condition, then, otherwise) as last]:
            sides = _without_last(leave, then), _without_last(leave, otherwise)
            return (*block[:-1], If(condition, *sides).at(last.source))
    return block


def pruned(body: Block) -> Block:
    """Without the assignments that nothing reads and that can't fail."""

    def kept(block: Block) -> Iterator[Statement]:
        for node in block:
            if isinstance(node, If | ir.For | ir.While | ir.Scope):
                fields = (tuple(kept(f)) if isinstance(f, tuple) else f for f in node.fields)
                yield type(node)(*fields).at(node.source)  # type: ignore[arg-type]
            elif not isinstance(node, Assign) or node.name in needed or not is_total(node):
                yield node

    needed = reads(body)
    shorter = tuple(kept(body))
    return shorter if reads(shorter) == needed else pruned(shorter)
