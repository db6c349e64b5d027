"""Substitution in terms, and terms as linear forms."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from itertools import count
from typing import NamedTuple, TypeVar, cast

from grundy.ir.logic import Exists, ForAll
from grundy.ir.nodes import And, Binary, Condition, Constant, Node, Number, Unary, Variable

N = TypeVar("N", bound=Node)
K = TypeVar("K", bound=Node | str)


def rebuilt(node: N, change: Callable[[Node], Node]) -> N:
    """A node with each of its children changed."""

    def field(item: object) -> object:
        if isinstance(item, Node):
            return change(item)
        return tuple(map(field, item)) if type(item) is tuple else item

    fields = tuple(map(field, node.fields))
    return node if fields == node.fields else type(node)(*fields).at(node.source)


def free_names(root: object) -> set[str]:
    """The variables in a node, or in nested tuples, that no quantifier there binds."""
    match root:
        case Variable(name):
            return {name}
        case Exists(names, body) | ForAll(names, body):
            return free_names(body) - set(names)
        case Node():
            return free_names(root.fields)
        case tuple():
            return set[str]().union(*map(free_names, root))
    return set()


def fresh_name(name: str, taken: Collection[str]) -> str:
    return next(new for i in count() if (new := f"{name}.{i}" if i else name) not in taken)


def substitute(node: N, mapping: Mapping[K, Node]) -> N:
    """Replace nodes, or variables by name, all at once. No quantifier captures a variable."""
    pairs = ((Variable(old) if isinstance(old, str) else old, new) for old, new in mapping.items())
    return _replaced(node, dict(pairs))


def _replaced(node: N, replacements: Mapping[Node, Node]) -> N:
    if node in replacements:
        return cast(N, replacements[node])
    if not isinstance(node, Exists | ForAll):
        return rebuilt(node, lambda child: _replaced(child, replacements))
    inner = {
        old: new for old, new in replacements.items() if free_names(old).isdisjoint(node.names)
    }
    arriving = free_names(tuple(inner.values()))
    taken, names = arriving | free_names(node.body) | set(node.names), []
    for name in node.names:
        names.append(fresh_name(name, taken) if name in arriving else name)
        taken.add(names[-1])
        inner[Variable(name)] = Variable(names[-1])
    return cast(N, type(node)(tuple(names), _replaced(node.body, inner)))


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.operands if isinstance(condition, And) else (condition,)


class Linear(NamedTuple):
    """A constant plus multiples of atoms, which are terms that are not sums. No weight is 0."""

    weights: Mapping[Number, int]
    constant: int

    def plus(self, other: Linear, factor: int = 1) -> Linear:
        weights = dict(self.weights)
        for atom, weight in other.weights.items():
            weights[atom] = weights.get(atom, 0) + factor * weight
        kept = {atom: weight for atom, weight in weights.items() if weight}
        return Linear(kept, self.constant + factor * other.constant)

    def times(self, factor: int) -> Linear:
        return Linear({}, 0).plus(self, factor)

    def term(self) -> Number:
        """The sum, with what is added before what is taken."""
        items = [(Constant(1), self.constant)] if self.constant else []
        total: Number | None = None
        for atom, weight in sorted([*self.weights.items(), *items], key=lambda item: item[1] < 0):
            size = weight if total is None else abs(weight)
            if atom == Constant(1):
                part: Number = Constant(size)
            elif abs(size) == 1:
                part = atom if size == 1 else Unary("-", atom)
            else:
                part = Binary("*", Constant(size), atom)
            total = part if total is None else Binary("+" if weight > 0 else "-", total, part)
        return Constant(0) if total is None else total


def linear(term: Number) -> Linear:
    match term:
        case Constant(value):
            return Linear({}, value)
        case Binary("+" | "-" as sign, left, right):
            return linear(left).plus(linear(right), 1 if sign == "+" else -1)
        case Binary("*", Constant(factor), other) | Binary("*", other, Constant(factor)):
            return linear(other).times(factor)
        case Unary("-", operand):
            return linear(operand).times(-1)
        case Unary("~", operand):
            return Linear({}, -1).plus(linear(operand), -1)
    return Linear({term: 1}, 0)


def difference(left: Number, right: Number) -> Linear:
    return linear(left).plus(linear(right), -1)
