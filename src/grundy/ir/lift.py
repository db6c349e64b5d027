"""From a Python function to a program that means exactly the same, or a reason why not."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from grundy.core.options import WIN
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import indicator, nonzero
from grundy.ir.lifting.builder import Builder, pruned
from grundy.ir.lifting.statements import Frame
from grundy.ir.lifting.values import (
    BUFFER,
    Compound,
    Static,
    Value,
    as_number,
    as_span,
    describe,
    leaves,
)
from grundy.ir.source import Opaque

__all__ = ["Lifted", "Opaque", "finished", "lift", "lift_formula", "lift_predicate", "lift_routine"]

# Whatever reads a program may recurse through it.
_DEEPEST = 120


class Lifted(NamedTuple):
    """A program over a position's coordinates, and what its inputs and arrays now hold.

    An input that is a keyword has the keyword's name. Other values of the inputs and arrays give
    an equal program, unless the rule takes a collection apart, or it is no longer of integers.
    """

    program: ir.Function
    inputs: Mapping[str, int]
    arrays: Mapping[str, tuple[int, ...]]

    @property
    def can_win(self) -> bool:
        """Whether the program has a `WIN` anywhere."""
        return any(isinstance(node, ir.Win) for node in ir.walk(self.program))


def lift(
    function: object,
    keywords: Mapping[str, object],
    coordinates: int,
    *,
    numpy_arrays: bool = False,
) -> Lifted:
    """A rule, as a program that yields its options. Globals are read now. Raises `Opaque`.

    `numpy_arrays` reads arrays of int64 as lists, which is wrong wherever their arithmetic would
    wrap. That suits compiled code, which stops at an overflow, but never a proof.
    """

    def run(frame: Frame) -> None:
        spreads = coordinates > 1 or frame.definition.args.vararg is not None
        frame.options = _Options(frame.builder, coordinates, spreads).give
        frame.produce(frame.options)

    return _lifted(Builder(numpy_arrays=numpy_arrays), function, keywords, coordinates, run)


def lift_predicate(
    function: object, keywords: Mapping[str, object], coordinates: int, others: Collection[str] = ()
) -> Lifted:
    """A test of a position, as a program that returns 1 or 0. Raises `Opaque`.

    Give it only the keywords that it takes. No input is named like the game's `others`, since a
    global of that name would be taken for the parameter.
    """

    def run(frame: Frame) -> None:
        frame.builder.emit(ir.Return(indicator(nonzero(as_number(frame.returned())))))

    builder = Builder(numpy_arrays=False)
    for name in sorted({*others} - {*keywords}):
        builder.fresh(name)
    return _lifted(builder, function, keywords, coordinates, run)


def lift_formula(function: object, coordinates: int, letters: Mapping[str, int]) -> Lifted:
    """A function that returns a number, with `letters` read as numbers. Raises `Opaque`."""

    def run(frame: Frame) -> None:
        frame.builder.emit(ir.Return(as_number(frame.returned())))

    builder = Builder(numpy_arrays=False)
    builder.letters.update(letters)
    return _lifted(builder, function, {}, coordinates, run)


def lift_routine(
    function: Callable[..., int],
    buffers: Collection[str],
    constants: Mapping[str, object] | None = None,
) -> Lifted:
    """One of grundy's own functions. Parameters named in `buffers` are arrays it may write to.

    Where `constants` gives its keywords, they and its globals are written into the program.
    """

    def run(frame: Frame) -> None:
        frame.arguments |= {
            name: Static(BUFFER, name) for name in buffers if name in frame.arguments
        }
        frame.builder.arrays |= dict.fromkeys(buffers, ())
        frame.builder.emit(ir.Return(as_number(frame.returned())))

    builder = Builder(numpy_arrays=False)
    builder.specialises = constants is not None
    return _lifted(builder, function, constants or {}, function.__code__.co_argcount, run)


def _lifted(
    builder: Builder,
    function: object,
    keywords: Mapping[str, object],
    coordinates: int,
    run: Callable[[Frame], None],
) -> Lifted:
    def write() -> tuple[str, tuple[str, ...]]:
        settings = {name: builder.outer(item, name) for name, item in keywords.items()}
        # The first frame only shows which parameters the coordinates go to.
        places = [ir.Variable(str(axis)) for axis in range(coordinates)]
        given = Frame(builder, function, places, settings).arguments
        called = {value: name for name, value in given.items() if isinstance(value, ir.Variable)}
        names = tuple(builder.fresh(called.get(p, f"x{p.name}")) for p in places)
        frame = Frame(builder, function, [ir.Variable(name) for name in names], settings)
        frame.locate(frame.body[0])
        run(frame)
        return frame.function.__name__, names

    return finished(builder, write)


def finished(builder: Builder, write: Callable[[], tuple[str, tuple[str, ...]]]) -> Lifted:
    """The program that `write` gives to a builder. It returns the name and the parameters."""
    try:
        name, parameters = write()
        body = pruned(tuple(builder.block))
        if _depth(body) > _DEEPEST:
            raise RecursionError
    except RecursionError:
        raise Opaque("it is nested too deeply") from None
    except Opaque as error:
        raise Opaque(error.reason, builder.source and builder.source.line) from None
    nodes = list(ir.walk(body))
    return Lifted(
        ir.Function(name, parameters, body),
        {node.name: builder.inputs[node.name] for node in nodes if isinstance(node, ir.Input)},
        {
            node.array: builder.arrays[node.array]
            for node in nodes
            if isinstance(node, ir.Item | ir.Size | ir.Member | ir.Index)
        },
    )


def _depth(body: ir.Block) -> int:
    depth, level = 0, list[object](body)
    while level:
        fields = (f for node in level if isinstance(node, ir.Node) for f in node.fields)
        depth, level = depth + 1, [n for f in fields for n in (f if type(f) is tuple else [f])]
    return depth


class _Options(NamedTuple):
    builder: Builder
    coordinates: int
    spreads: bool  # whether a position is a tuple

    def give(self, value: Value) -> None:
        label = None
        while isinstance(value, Compound) and value.kind == "move":
            label = tuple(leaves(value.items[0])) if label is None else label
            value = value.items[1]
        option: ir.Option
        if value == Static(WIN, "WIN"):
            option = ir.Win()
        elif not self.spreads and (span := as_span(value)):
            option = ir.AnyHeap(span)
        elif isinstance(value, Compound) and value.kind == "split":
            option = ir.Parts(tuple(part for item in value.items for part in self.parts(item)))
        else:
            option = ir.Parts((self.position(value),))
        self.builder.emit(ir.Yield(option, label))

    def parts(self, value: Value) -> list[ir.Part]:
        match value:
            case Compound("repeat", (tuple(items), ir.Number() as count)):
                return [ir.Copies(self.position(item), count) for item in items]
            case Compound("list", sides):  # the ranges of `each`
                if len(sides) != self.coordinates or self.spreads != (len(sides) > 1):
                    raise Opaque("it yields a box whose cells are not positions")
                return [ir.Each(tuple(filter(None, map(as_span, sides))))]
            case _ if not self.spreads and (span := as_span(value)):
                return [ir.Each((span,))]
        return [self.position(value)]

    def position(self, value: Value) -> ir.Position:
        numbers = self.builder.opened(value) if self.spreads else (value,)
        fits = isinstance(numbers, tuple) and len(numbers) == self.coordinates
        if not (fits and all(isinstance(number, ir.Number) for number in numbers)):  # type: ignore[union-attr]
            raise Opaque(f"it yields {describe(value)} that is not a position")
        return ir.Position(tuple(leaves(numbers)))
