"""Watch what a lifted rule compares and looks up, at a position of any size.

Long loops are run at a few of their laps only. So a reading is a guide to where a law should be
tested, and never evidence of a value.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from grundy.core.integers import length
from grundy.core.options import parts_of
from grundy.ir import nodes as ir
from grundy.ir.interpreter import Failed, Interpreter, Stopped
from grundy.ir.lift import Lifted
from grundy.planning.dependence import Dependence, Drift
from grundy.planning.turns import Comparison, Point, Reading

Variables = dict[str, int]
Expression = Callable[[Variables], int]

_FUEL = 100_000
_NOTE_WORK, _LAP_WORK, _RUN_WORK = 1200, 1500, 10_000
_WHOLE_LOOP, _WHOLE_INNER_LOOP, _LONGEST_WHILE = 70, 6, 200
_WHOLE_FIXED_LOOP, _WHOLE_ARRAY = 256, 20_000
# After this many laps in one run, a loop that grows with the position gets only its last.
_MOST_LAPS = 600
# The values of left - right at which each relation changes.
_EDGES = {"<": (0,), ">=": (0,), "<=": (1,), ">": (1,), "==": (0, 1), "!=": (0, 1)}
# These act otherwise once the first number has passed the second.
_THRESHOLDS = ("-", "//", "%", "&", "|", "^", "gcd", "min", "max", ">>", "+")


class ProgramWatch(Interpreter):
    """Gives a reading for each point. `extent` is the longest side of the table."""

    def __init__(self, lifted: Lifted, extent: int) -> None:
        self.dependence, self.extent = Dependence(lifted.program), extent
        self.reading, self.laps = Reading(), 0
        # While the program is prepared: the loops around the statement in hand.
        self.fixed_loops: tuple[str, ...] = ()
        self.depth = 0
        self.divisions: dict[ir.Node, list[Comparison]] = {}
        # The comparisons with a fixed number beyond the table, and the least such number.
        self.limits: dict[Comparison, int] = {}
        super().__init__(*lifted)

    def __call__(self, point: Point) -> Reading:
        reading = self.reading = Reading()
        self.laps, reading.work = 0, _RUN_WORK
        try:
            self.options(point, _FUEL)
        except Stopped as stop:
            reading.whole = False
            if not isinstance(stop, Failed):
                reading.lost = _place(stop.source)
        reading.work += self.laps * _LAP_WORK
        for option in self.found:
            parts = [*option[:1], *option[-1:]] if type(option) is range else parts_of(option)
            reading.options += [part if len(point) > 1 else (part,) for part in parts]
        return reading

    def gauge(
        self, edges: Sequence[int], source: ir.Source | None, binding: bool = True
    ) -> tuple[Comparison, Callable[[Variables, int | None, int], None]]:
        """A new comparison, and what notes its fixed side and its number."""
        comparison, loops = Comparison(edges, _place(source), binding), self.fixed_loops

        def note(variables: Variables, limit: int | None, number: int) -> None:
            self.reading.work += _NOTE_WORK
            laps = tuple([variables[name] for name in loops]) if loops else ()
            self.reading.note((comparison, limit, laps), number)

        return comparison, note

    def _expression(self, node: ir.Node, source: ir.Source | None) -> Expression:
        source, drift = node.source or source, self.dependence.drift
        match node:
            case ir.Compare(relation, left, right) if drift(left) or drift(right):
                return self.with_residue(node, self.pair(node, _EDGES[relation], source), source)
            case ir.Binary(symbol, left, right) if symbol in _THRESHOLDS and (
                drift(left) != drift(right) or (symbol in ("min", "max") and drift(left))
            ):
                return self.pair(node, (0, 1), source)
            case ir.Member(number, array) | ir.Index(number, array) if drift(number):
                edges = sorted({key + past for key in self.arrays[array] for past in (0, 1)})
                return self.with_residue(node, self.single(node, number, edges, source), source)
            case ir.Item(array, index) if drift(index):
                items = self.arrays[array]
                edges = [
                    place for place in range(1, len(items)) if items[place] != items[place - 1]
                ]
                return self.single(node, index, [*edges, len(items)], source)
            case ir.Unary("abs", operand) if drift(operand):
                return self.single(node, operand, (0, 1), source)
        return super()._expression(node, source)

    def single(
        self, node: ir.Node, operand: ir.Node, edges: Sequence[int], source: ir.Source | None
    ) -> Expression:
        inner, operation = self._expression(operand, source), self._operation(node)
        comparison, note = self.gauge(edges, source, not self.is_small_residue(operand))
        if isinstance(node, ir.Member) and (beyond := edges[bisect_right(edges, self.extent) :]):
            self.limits[comparison] = beyond[0]

        def watched(variables: Variables) -> int:
            note(variables, None, number := inner(variables))
            return operation(number)

        return watched

    def pair(
        self, node: ir.Compare | ir.Binary, edges: Sequence[int], source: ir.Source | None
    ) -> Expression:
        sides, symbol = (node.left, node.right), node.fields[0]
        left, right = (self._expression(side, source) for side in sides)
        drifts, operation = [*map(self.dependence.drift, sides)], self._operation(node)
        steady = None if drifts[0] == drifts[1] else drifts.index(min(drifts))
        repeats = steady is not None and (
            drifts[steady] == Drift.COUNTED or self.is_small_residue(sides[1 - steady])
        )
        comparison, note = self.gauge(edges, source, not repeats)
        is_test = symbol in _EDGES or symbol in ("min", "max")
        if is_test and steady is not None and self.dependence.is_size(sides[1 - steady]):
            limit = abs(self.constant(sides[steady]) or 0)
            self.limits |= {comparison: limit} if limit >= self.extent else {}
        if symbol in ("%", "&") and min(drifts) == Drift.FIXED:
            self.divisions.setdefault(node, []).append(comparison)

        def compared(variables: Variables) -> int:
            numbers = left(variables), right(variables)
            note(variables, None if steady is None else numbers[steady], numbers[0] - numbers[1])
            return operation(*numbers)

        def combined(variables: Variables) -> int:
            numbers = left(variables), right(variables)
            for limit in _limits(symbol, numbers[steady or 0], bool(steady)):
                note(variables, limit, numbers[not steady] - limit)
            return operation(*numbers)

        return combined if symbol in ("+", ">>", "&") else compared

    def constant(self, node: ir.Number) -> int | None:
        """The value of an expression that has the same one wherever it is met."""
        names = [n for n in self.dependence.origins(node) if isinstance(n, ir.Variable)]
        steps = []
        for variable in names:
            match self.dependence.values.get(variable.name):
                case [ir.Number() as value]:
                    steps.append(ir.Assign(variable.name, value))
                case _:
                    return None
        function = ir.Function("", (), (*steps[::-1], ir.Return(node)))
        with suppress(Stopped, KeyError):
            return Interpreter(function, self.inputs, self.arrays).value((), _FUEL)
        return None

    def is_small_residue(self, node: ir.Node) -> bool:
        """Whether the table has seen its every value, though a sample of the table may not have."""
        match self.dependence.definition(node):
            case ir.Binary("%", _, divisor):
                return abs(self.constant(divisor) or self.extent) < self.extent
        return False

    def with_residue(self, node: ir.Node, test: Expression, source: ir.Source | None) -> Expression:
        """Notes the result of a test on a remainder, which may skip over every edge."""
        if isinstance(node, ir.Index) or (
            isinstance(node, ir.Compare)
            and all(map(self.dependence.drift, (node.left, node.right)))
        ):
            return test
        moduli = [
            c for inner in self.dependence.origins(node) for c in self.divisions.get(inner, ())
        ]
        if not moduli:
            return test
        comparison, note = self.gauge((), source)
        comparison.moduli = moduli

        def watched(variables: Variables) -> int:
            note(variables, None, result := test(variables))
            return result

        return watched

    def _span(self, span: ir.Span, source: ir.Source | None) -> Callable[[Variables], range]:
        make = super()._span(span, source)
        if not self.dependence.drift(span):
            return make
        (_, note_width), (_, note_count) = self.gauge((1,), source), self.gauge((2,), source)
        ends = [end for end in (span.start, span.stop) if not self.dependence.drift(end)]

        def watched(variables: Variables) -> range:
            made = make(variables)
            limit = (made.start if ends[0] is span.start else made.stop) if ends else None
            note_width(variables, limit, (made.stop - made.start) * (1 if made.step > 0 else -1))
            note_count(variables, None, length(made))
            return made

        return watched

    def _parts(
        self, part: ir.Part, source: ir.Source | None
    ) -> Callable[[Variables], Iterator[object]]:
        """A few components stand for many."""
        if isinstance(part, ir.Each):
            spans = [self._span(span, source) for span in part.spans]
            return lambda variables: iter([span(variables) for span in spans][:0])
        if isinstance(part, ir.Copies):
            part = ir.Copies(part.position, ir.Binary("min", part.count, ir.Constant(1)))
        return super()._parts(part, source)

    def _statement(self, node: ir.Statement) -> Callable[[Variables], str | int | None]:
        if not isinstance(node, ir.For | ir.While):
            return super()._statement(node)
        outer, fixed = (self.fixed_loops, self.depth), self.dependence.is_fixed(node)
        if isinstance(node, ir.For):
            name, laps = node.name, self.for_laps(node, fixed)
            self.fixed_loops += (name,) * fixed
        else:
            name, laps = "", self.while_laps(node, fixed)
        self.depth += not fixed
        loop = self._loop(name, laps, node.body)
        self.fixed_loops, self.depth = outer
        return loop

    def while_laps(self, node: ir.While, fixed: bool) -> Callable[[Variables], Iterator[int]]:
        test = self._expression(node.condition, node.source)

        def laps(variables: Variables) -> Iterator[int]:
            for lap in count():
                if not test(variables):
                    return
                self.laps += 1
                if lap > (_LONGEST_WHILE if fixed or self.laps < _MOST_LAPS else 1):
                    self.reading.whole = False
                    return
                yield lap

        return laps

    def for_laps(self, node: ir.For, fixed: bool) -> Callable[[Variables], Iterator[int]]:
        make, inside = self._span(node.span, node.source), [*ir.walk(node.body)]
        nested = self.depth or any(isinstance(inner, ir.For | ir.While) for inner in inside)
        over_array = any(isinstance(n, ir.Size) for n in self.dependence.origins(node.span))
        most = _WHOLE_INNER_LOOP if nested else _WHOLE_LOOP
        if fixed:
            most = _WHOLE_ARRAY if over_array else _WHOLE_FIXED_LOOP
        # Then the first and last laps show how far each of its numbers goes.
        independent = not (fixed or self.dependence.carried(node)) and not any(
            isinstance(inner, ir.Exit) for inner in inside
        )

        def laps(variables: Variables) -> Iterator[int]:
            span = make(variables)
            chosen: Sequence[int] = span
            if span[most:] or (not fixed and self.laps > _MOST_LAPS):
                middle = () if fixed or not span else (span[length(span) // 2],)
                chosen = sorted({*span[:3], *middle, *span[-2:]}, reverse=span.step < 0)
                chosen = chosen[-1:] if self.laps > _MOST_LAPS and not fixed else chosen
                self.reading.whole &= independent
                if fixed and over_array:
                    self.reading.lost = _place(node.source)
            for number in chosen:
                self.laps += 1
                yield number

        return laps


def _place(source: ir.Source | None) -> str:
    if source is None:
        return "its arithmetic"
    return f"`{source.text}` in line {source.line}" if source.line else source.text


def _limits(symbol: object, number: int, is_second: bool) -> Sequence[int]:
    """The sizes at which the other operand starts to matter in a new way."""
    if symbol == "+":
        return [-number] if number < 0 else []
    if symbol == ">>":
        return [1 << number] if is_second and 0 <= number < 4096 else []
    mask = number if number >= 0 else ~number
    return [mask & -mask, mask]
