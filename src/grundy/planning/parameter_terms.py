"""What a rule computes from its parameters alone, which shows where large ones act differently."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import indicator
from grundy.ir.folding import fold
from grundy.ir.lift import Lifted
from grundy.ir.terms import substitute
from grundy.laws.constants import Point, fit_constant, put_in

_CLOSED = (
    ir.Input, ir.Constant, ir.Unary, ir.Binary, ir.Choice, ir.Compare, ir.Not, ir.And, ir.Or,
)  # fmt: skip


class ParameterTerms:
    """`terms` are the largest that read only the inputs. `numbers` are the constants elsewhere."""

    def __init__(self, programs: Sequence[Lifted], inputs: Sequence[ir.Input]) -> None:
        self.inputs = inputs
        self.terms: list[ir.Number] = [*inputs]
        self.numbers: set[int] = set()
        for lifted in programs:
            program = self._inlined(lifted)
            self.numbers.update(abs(x) for items in lifted.arrays.values() for x in items)
            self._collect(program.body)

    def _inlined(self, lifted: Lifted) -> ir.Function:
        """The program with values for its other inputs, and terms for the names given to them."""
        fixed = {ir.Input(name): ir.Constant(int(x)) for name, x in lifted.inputs.items()}
        program = substitute(lifted.program, {x: fixed[x] for x in fixed if x not in self.inputs})
        assignments = [node for node in ir.walk(program) if isinstance(node, ir.Assign)]
        times = Counter([*(node.name for node in assignments), *program.parameters])
        named: dict[ir.Variable, ir.Number] = {}
        for node in assignments:
            if times[node.name] == 1 and _is_closed(value := substitute(node.value, named)):
                named[ir.Variable(node.name)] = value
        return substitute(program, named)

    def _collect(self, item: object) -> None:
        if isinstance(item, ir.Number | ir.Condition) and _is_closed(item):
            term = indicator(item) if isinstance(item, ir.Condition) else item
            if any(isinstance(node, ir.Input) for node in ir.walk(term)):
                self.terms += [term] * (term not in self.terms)
            elif isinstance(constant := fold(term), ir.Constant):
                self.numbers.add(abs(constant.value))
        elif isinstance(item, ir.Node | tuple):
            for part in item.fields if isinstance(item, ir.Node) else item:
                self._collect(part)

    def value(self, term: ir.Number, point: Point) -> int | None:
        found = fold(put_in(term, self.inputs, point))
        return found.value if isinstance(found, ir.Constant) else None

    def scale(self, point: Point) -> int:
        """The largest number that the rule makes of its parameters."""
        values = (self.value(term, point) for term in self.terms)
        return max(1 << 64 if value is None else abs(value) for value in values)

    def landmarks(self) -> Iterator[int]:
        """Values at which a parameter may begin to act differently."""
        inner = (node.value for node in ir.walk(tuple(self.terms)) if isinstance(node, ir.Constant))
        for number in {*self.numbers, *map(abs, inner)}:
            yield from (number - 1, number, number + 1)
        yield from (base**power for base in (2, 10) for power in range(1, 19 if base > 2 else 64))

    def surprises(self, samples: Sequence[Point], points: Iterable[Point]) -> Iterator[Point]:
        """The points at which the rule does something that the samples give no sign of."""
        top = max(map(max, samples))
        trends = []
        for term in self.terms:
            seen = [self.value(term, point) or 0 for point in samples]
            trends.append((term, seen, fit_constant(seen, self.inputs, samples)))
        for point in points:
            unseen = max(point) > top < max(self.numbers, default=0)
            if unseen or any(
                (value := self.value(term, point)) not in seen
                and (trend is None or value != self.value(trend, point))
                for term, seen, trend in trends
            ):
                yield point


def _is_closed(term: ir.Node) -> bool:
    return all(isinstance(node, _CLOSED) for node in ir.walk(term))
