"""What families and hazards mean, by trying every small value of each bound variable."""

from itertools import product

from grundy.core.options import WIN, Split
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import BINARY, RELATIONS, UNARY
from grundy.ir.logic import Exists, ForAll
from grundy.ir.terms import conjuncts, free_names

# What an operation that fails is worth. Nothing may depend on it.
JUNK = -3


class Enumeration:
    def __init__(self, arrays, domain, inputs=()):
        self.arrays, self.domain, self.inputs = arrays, domain, dict(inputs)

    def value(self, node, at):
        match node:
            case ir.Constant(value):
                return value
            case ir.Variable(name):
                return at[name]
            case ir.Input(name):
                return self.inputs[name]
            case ir.Compare(relation, left, right):
                return RELATIONS[relation](self.value(left, at), self.value(right, at))
            case ir.And(operands):
                return all(self.value(operand, at) for operand in operands)
            case ir.Or(operands):
                return any(self.value(operand, at) for operand in operands)
            case ir.Not(operand):
                return not self.value(operand, at)
            case ir.Choice(condition, then, otherwise):
                return self.value(then if self.value(condition, at) else otherwise, at)
            case Exists(names, body):
                return any(True for _ in self.solutions(names, body, at))
            case ForAll(names, body):
                return not self.value(Exists(names, ir.Not(body)), at)
            case ir.Member(number, array):
                return self.value(number, at) in self.arrays[array]
            case ir.Span():
                return range(*(self.value(field, at) for field in node.fields))
        operands = [self.value(field, at) for field in node.fields if isinstance(field, ir.Node)]
        try:
            match node:
                case ir.Unary(operator):
                    return UNARY[operator](*operands)
                case ir.Binary(operator):
                    return BINARY[operator](*operands)
                case ir.Index(_, array):
                    return self.arrays[array].index(*operands)
                case ir.Item(array):
                    return dict(enumerate(self.arrays[array]))[operands[0]]
        except (ArithmeticError, ValueError, KeyError):
            return JUNK
        raise TypeError(node)

    def solutions(self, names, guard, at):
        parts = conjuncts(guard)
        ready = [part for part in parts if free_names(part).isdisjoint(names)] if names else parts
        if not all(self.value(part, at) for part in ready):
            return
        if not names:
            yield at
            return
        rest = ir.And(tuple(part for part in parts if part not in ready))
        for value in self.domain:
            yield from self.solutions(names[1:], rest, at | {names[0]: value})

    def parts(self, part, at):
        match part:
            case ir.Position(coordinates):
                position = tuple(self.value(number, at) for number in coordinates)
                return [position[0] if len(position) == 1 else position]
            case ir.Copies(position, count):
                return self.parts(position, at) * self.value(count, at)
        sides = [self.value(span, at) for span in part.spans]
        return list(sides[0] if len(sides) == 1 else product(*sides))

    def options(self, moves, position):
        found = set()
        start = dict(zip(moves.coordinates, position, strict=True))
        for family in moves.families:
            for at in self.solutions(family.bound, family.guard, start):
                if family.option == ir.Win():
                    found.add(WIN)
                else:
                    found.add(
                        tuple(p for part in family.option.parts for p in self.parts(part, at))
                    )
        return found

    def hazards(self, hazards, at):
        return [h for h in hazards if self.value(Exists(h.bound, h.guard), at)]


def spelled(options):
    """The interpreter's options, in the form of `Enumeration.options`."""
    found = set()
    for option in options:
        if isinstance(option, range):
            found |= {(heap,) for heap in option}
        else:
            found.add(
                option if option is WIN else option.parts if type(option) is Split else (option,)
            )
    return found
