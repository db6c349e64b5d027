"""A builder whose values may be runs of items in memory, or sets as bit masks."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, cast

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, binary, compare, joined
from grundy.ir.lifting.builder import Builder, are_integers
from grundy.ir.lifting.statements import Frame
from grundy.ir.lifting.values import BUFFER, Compound, Kind, Static, Value, as_number, describe
from grundy.ir.nodes import Constant, Number
from grundy.ir.objects import runtime
from grundy.ir.source import Opaque

BUFFERS = "state", "stack", "items"
# A set holds the numbers below this.
SET_SIZE = 62
RUN_TYPES: dict[Kind, type] = {"text": str, "row": tuple, "numbers": list, "letters": list}
SET_TYPES: dict[Kind, type] = {"frozenset": frozenset, "members": set}
_KINDS: dict[type, Kind] = {
    str: "text", tuple: "row", list: "numbers", frozenset: "frozenset", set: "members",
}  # fmt: skip


class Run(NamedTuple):
    """A string, a tuple of integers, or a list of integers or of letters."""

    kind: Kind
    start: Number
    size: Number

    @property
    def value(self) -> Compound:
        return Compound(self.kind, (self.start, self.size))

    @property
    def has_letters(self) -> bool:
        return self.kind in ("text", "letters")


class Mixed(Exception):
    """A name holds values of several shapes, so the lifting must start again with it loose."""

    def __init__(self, slot: Hashable, kind: Kind) -> None:
        self.slot, self.kind = slot, kind


def is_run(value: Value) -> bool:
    return isinstance(value, Compound) and value.kind in RUN_TYPES


def is_mask(value: Value) -> bool:
    return isinstance(value, Compound) and value.kind in SET_TYPES


def letter_of(value: Value) -> Number | None:
    """The code of a string that is known to have one character."""
    match value:
        case Compound("letter", (Number() as code,)):
            return code
        case Static(text) if type(text) is str and len(text) == 1:
            return Constant(ord(text))
    return None


def kind_of(value: Value) -> Kind | None:
    """The kind of run or mask that could hold a value."""
    match value:
        case Static([first, *_] as row) if type(row) is list and type(first) is str:
            return "letters"
        case Static(item):
            return _KINDS.get(type(item))
        case Compound("list", items):
            return "letters" if items and letter_of(items[0]) is not None else "numbers"
        case Compound("letter" | "set" as kind):
            return "text" if kind == "letter" else "members"
        case Compound(kind):
            return kind if kind in RUN_TYPES or kind in SET_TYPES else None
    return "row" if isinstance(value, tuple) else None


class Memory(Builder):
    """`pool` is how `items` starts: the constants, and room for what the program remembers."""

    specialises = True

    def __init__(self, loose: dict[Hashable, Kind]) -> None:
        super().__init__(numpy_arrays=False)
        self.loose, self.pool = loose, list[int]()
        self.arrays |= dict.fromkeys(BUFFERS, ())
        self._pooled: dict[tuple[int, ...], int] = {}
        # The masks of loops that Python may run in another order, and what no order changes.
        self.unordered: set[str] = set()
        self.orderless: set[str] = set()
        # Variables that never hold a bool, which would be written otherwise than a number.
        self.counters: set[Number] = set()

    def routine(self, function: Callable[..., object], *arguments: Value) -> Value:
        """Write out one of the functions of `runtime`. Its arrays are found by name."""
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        arrays = [Static(BUFFER, name) for name in names if name in BUFFERS]
        found = Frame(self, function, [*arrays, *map(self.frozen, arguments)], {}).returned()
        return self.settled(found) if isinstance(found, Number) else found

    def number(self, function: Callable[..., int], *arguments: Value) -> Number:
        return as_number(self.routine(function, *arguments))

    def made(self, kind: Kind, function: Callable[..., object], *arguments: Value) -> Run:
        return Run(kind, *cast(tuple[Number, Number], self.routine(function, *arguments)))

    def fitted(self, slot: Hashable, value: Value) -> Value:
        if (kind := self.loose.get(slot)) is None or kind_of(value) is None:
            return value
        if kind_of(value) in SET_TYPES:
            return Compound(kind_of(value) or kind, (self.mask(value),))
        return self.run(value, kind).value

    def mismatch(self, slot: Hashable, old: Value, new: Value) -> None:
        kinds = {kind_of(old), kind_of(new)}
        if slot not in self.loose and None not in kinds:
            raise Mixed(slot, "letters" if "letters" in kinds else cast(Kind, kinds.pop()))

    def pooled(self, numbers: Sequence[int]) -> Constant:
        if not all(abs(number) < 1 << 63 for number in numbers):
            raise Opaque("a constant collection has a number of 64 bits or more")
        if (row := tuple(numbers)) not in self._pooled:
            self._pooled[row] = len(self.pool)
            self.pool += map(int, row)
        return Constant(self._pooled[row])

    def read(self, run: Run, place: Number) -> Number:
        """An item that is known to be there."""
        match run.start, place:
            case Constant(start), Constant(offset) if 0 <= start + offset < len(self.pool):
                return Constant(self.pool[start + offset])
        return ir.Item("items", binary("+", run.start, place))

    def item(self, run: Run, place: Number) -> Value:
        number = self.settled(self.read(run, place))
        return Compound("letter", (number,)) if run.has_letters else number

    def run(self, value: Value, like: Kind | None = None) -> Run:
        """A string, tuple or list as a run. An empty list is `like` another."""
        kind = kind_of(value)
        if like == "letters" and value == Compound("list", ()):
            kind = like
        if kind is None or kind not in RUN_TYPES:
            raise Opaque(f"it takes {describe(value)} for a sequence")
        match value:
            case Compound(own, (Number() as start, Number() as size)) if own == kind:
                return Run(kind, start, size)
            case Static(items) if kind in ("text", "letters") or are_integers(items):
                codes = [self.code(kind, self.constant(item)) for item in items]
            case Compound("letter"):
                codes = [self.code(kind, value)]
            case tuple(items) | Compound("list", items):
                codes = [self.code(kind, item) for item in items]
            case _:
                raise Opaque(f"it takes {describe(value)} for a sequence of integers")
        size = Constant(len(codes))
        if len(fixed := [code.value for code in codes if isinstance(code, Constant)]) == len(codes):
            return Run(kind, self.pooled(fixed), size)
        start = self.number(runtime.reserved, size)
        for place, code in enumerate(codes):
            self.emit(ir.Store("items", binary("+", start, Constant(place)), code))
        return Run(kind, start, size)

    @staticmethod
    def constant(item: object) -> Value:
        return Constant(int(item)) if isinstance(item, int) else Static(item, "")

    @staticmethod
    def code(kind: Kind, item: Value) -> Number:
        """The word that stands for an item of a run."""
        if kind not in ("text", "letters"):
            return as_number(item)
        if (code := letter_of(item)) is None:
            raise Opaque(f"it puts {describe(item)} among single letters")
        return code

    def joined(self, left: Run, right: Value) -> Run:
        """A run followed by the items of another sequence."""
        few = right if isinstance(right, tuple) else (right,) if letter_of(right) else None
        more = None if few is not None else self.run(right, left.kind)
        if more is not None and more.has_letters != left.has_letters:
            raise Opaque("it mixes letters and numbers in one sequence")
        added = Constant(len(few or ())) if more is None else more.size
        start = self.number(runtime.lengthened, left.start, left.size, added)
        end = binary("+", start, left.size)
        if more is not None:
            self.temporary(ir.Call(runtime.copy_items.name, (end, more.start, more.size)))
        for place, item in enumerate(few or ()):
            self.emit(
                ir.Store("items", binary("+", end, Constant(place)), self.code(left.kind, item))
            )
        return Run(left.kind, start, self.settled(binary("+", left.size, added)))

    def growing(self, kind: Kind) -> Run:
        """An empty run in variables, for `extend`."""
        top = ir.Item("state", Constant(runtime.TOP))
        return Run(kind, self.temporary(top, "start"), self.temporary(ZERO, "size"))

    def extend(self, run: Run, more: Value) -> None:
        longer = self.joined(run, more)
        for variable, number in (run.start, longer.start), (run.size, longer.size):
            self.emit(ir.Assign(cast(ir.Variable, variable).name, number))

    def bit(self, member: Number) -> Number:
        inside = [compare(">=", member, ZERO), compare("<", member, Constant(SET_SIZE))]
        self.require(joined(ir.And, inside), ir.Escape("a set has a large or negative member"))
        return self.settled(binary("<<", ONE, member))

    def mask(self, value: Value) -> Number:
        """The members of a set as bits."""
        match value:
            case Compound("frozenset" | "members", (Number() as mask,)):
                return mask
            case Compound("set", members):
                total: Number = ZERO
                for member in members:
                    total = binary("|", total, self.bit(as_number(member)))
                return self.settled(total)
            case Static(items) if type(items) in (set, frozenset):
                return Constant(_mask_of(items))
        raise Opaque(f"it takes {describe(value)} for a set")

    def columns(
        self, name: str, rows: Sequence[object]
    ) -> tuple[ir.Size, Callable[[Number], Value]]:
        """Also reads constant sets, strings, and rows of unequal lengths."""
        kinds = {_KINDS.get(type(row)) for row in rows}
        if len(kinds) != 1 or (kind := kinds.pop()) is None:
            return super().columns(name, rows)
        listed = cast(Sequence[Sequence[int]], rows)
        if kind == "row" and len(set(map(len, listed))) == 1 and 0 < len(listed[0]) <= 8:
            return super().columns(name, rows)
        if kind == "text":
            listed = [[*map(ord, cast(str, row))] for row in rows]
        if not all(map(are_integers, listed)):
            return super().columns(name, rows)
        if kind in SET_TYPES and not all(0 <= n < SET_SIZE for row in listed for n in row):
            return super().columns(name, rows)
        if kind in SET_TYPES:
            fields = [(_mask_of(row),) for row in listed]
        else:
            fields = [(self.pooled(row).value, len(row)) for row in listed]  # type: ignore[misc]
        size, read = super().columns(name, fields)
        return size, lambda index: Compound(kind, cast(tuple[Value, ...], read(index)))


def _mask_of(members: Sequence[int]) -> int:
    if not are_integers(members) or not all(0 <= member < SET_SIZE for member in members):
        raise Opaque(f"it computes with a set of other things than the numbers below {SET_SIZE}")
    return sum(1 << member for member in members)
