"""How the numbers in a program depend on the position."""

from collections.abc import Iterator
from enum import IntEnum

from grundy.ir import nodes as ir


class Drift(IntEnum):
    # One of a list of numbers that does not grow with the position.
    FIXED = 0
    # A term of a sequence that the position only cuts short, such as the powers of 2 below it.
    COUNTED = 1
    MOVING = 2


class Dependence:
    def __init__(self, program: ir.Function) -> None:
        self.parameters = program.parameters
        self.values: dict[str, list[ir.Number | ir.Span]] = {}
        loops = [node for node in ir.walk(program) if isinstance(node, ir.For | ir.While)]
        for node in ir.walk(program):
            if isinstance(node, ir.Assign | ir.For):
                value = node.value if isinstance(node, ir.Assign) else node.span
                self.values.setdefault(node.name, []).append(value)
        carried = [(loop, self.carried(loop)) for loop in loops]
        self.drifts = dict.fromkeys(program.parameters, Drift.MOVING)
        before = None
        while before != self.drifts:
            before = dict(self.drifts)
            for name, values in self.values.items():
                self.drifts[name] = max(map(self.drift, [ir.Variable(name), *values]))
            for loop, names in carried:
                for name in () if self.is_fixed(loop) else names:
                    self.drifts[name] = max(self.drifts[name], Drift.COUNTED)

    def drift(self, node: ir.Node) -> Drift:
        match node:
            case ir.Variable(name):
                return self.drifts.get(name, Drift.FIXED)
            case ir.Item():
                return Drift.FIXED
            case ir.Choice(_, then, otherwise):
                return max(self.drift(then), self.drift(otherwise))
        fields = (
            part for field in node.fields for part in (field if type(field) is tuple else [field])
        )
        return max((self.drift(f) for f in fields if isinstance(f, ir.Node)), default=Drift.FIXED)

    def is_fixed(self, loop: ir.For | ir.While) -> bool:
        """Whether a loop has no more laps at a large position than at a small one."""
        if isinstance(loop, ir.For):
            return not self.drift(loop.span)
        exits = [
            node.condition
            for node in ir.walk(loop.body)
            if isinstance(node, ir.If) and any(isinstance(n, ir.Exit) for n in ir.walk(node))
        ]
        return not any(map(self.drift, [loop.condition, *exits]))

    def is_size(self, node: ir.Node) -> bool:
        """Whether it is a sum or product with a coordinate in it, which grows as that does."""
        match self.definition(node):
            case ir.Variable(name):
                return name in self.parameters
            case ir.Binary("+" | "-" | "*" | "min" | "max", left, right):
                return self.is_size(left) or self.is_size(right)
        return False

    def origins(self, node: ir.Node) -> Iterator[ir.Node]:
        """Every node that goes into an expression's value, through variables too."""
        pending, seen = [node], set()
        while pending:
            for inner in ir.walk(pending.pop()):
                yield inner
                if isinstance(inner, ir.Variable) and inner not in seen:
                    seen.add(inner)
                    pending += self.values.get(inner.name, [])

    def carried(self, loop: ir.For | ir.While) -> set[str]:
        """The variables that one lap of a loop computes from the last."""
        return {
            node.name
            for node in ir.walk(loop.body)
            if isinstance(node, ir.Assign) and ir.Variable(node.name) in self.origins(node.value)
        }

    def definition(self, node: ir.Node) -> ir.Node:
        """An expression, or what it stands for if it is a variable with one assignment."""
        while isinstance(node, ir.Variable) and len(self.values.get(node.name, [])) == 1:
            if node in self.origins(self.values[node.name][0]):
                break
            (node,) = self.values[node.name]
        return node
