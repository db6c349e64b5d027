"""Guesses at where a law takes a value. A guess may be wrong: a program checks each one."""

from collections.abc import Iterator, Mapping

from grundy.ir import law_terms as terms
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.nodes import Binary, Number
from grundy.ir.plain_rule import assigned
from grundy.ir.terms import free_names, linear, substitute


class Inversion:
    """Solves for `unknown`. Where a term reads it twice, all but one reading is taken as `near`."""

    def __init__(
        self, functions: Mapping[str, ir.Function], unknown: ir.Variable, near: Number
    ) -> None:
        self.functions, self.unknown, self.near = functions, unknown, near

    def fixed(self, term: Number) -> Number:
        return substitute(term, {self.unknown: self.near})

    def solutions(self, term: Number, goal: Number) -> Iterator[Number]:
        if self.unknown.name not in free_names(term):
            return
        match term:
            case ir.Variable():
                yield goal
            case Binary("+" | "-") if abs(weight := linear(term).weights.get(self.unknown, 0)) > 1:
                rest = Binary("-", term, Binary("*", ir.Constant(weight), self.unknown))
                gap = Binary("-", goal, self.fixed(linear(rest).term()))
                yield Binary("//", gap, ir.Constant(weight))
            case Binary(operator, left, right):
                for side, wanted in self._operands(operator, left, right, goal):
                    yield from self.solutions(side, wanted)
            case ir.Unary("-" | "~" as sign, operand):
                yield from self.solutions(operand, ir.Unary(sign, goal))
            case ir.Unary("abs", operand):
                yield from self.solutions(operand, goal)
                yield from self.solutions(operand, ir.Unary("-", goal))
            case ir.Unary("isqrt", operand):
                yield from self.solutions(operand, Binary("*", goal, goal))
            case ir.Choice(condition, then, otherwise):
                yield from self.solutions(then, goal)
                yield from self.solutions(otherwise, goal)
                yield from self._edges(condition)
            case ir.Call(name, arguments) if name in self.functions:
                yield from self._through(self.functions[name], arguments, goal)

    def _operands(
        self, operator: ir.Operator, left: Number, right: Number, goal: Number
    ) -> list[tuple[Number, Number]]:
        """Each operand with what it should be."""
        a, b = self.fixed(left), self.fixed(right)
        match operator:
            case "+" | "^" | "*":
                undo: ir.Operator = "-" if operator == "+" else "^" if operator == "^" else "//"
                return [(left, Binary(undo, goal, b)), (right, Binary(undo, goal, a))]
            case "-":
                return [(left, Binary("+", goal, b)), (right, Binary("-", a, goal))]
            case "//":
                first = Binary("*", goal, b)
                return [(left, first), (left, Binary("+", first, Binary("-", b, ONE)))]
            case "%":
                above = Binary("+", a, Binary("%", Binary("-", goal, a), b))
                return [(left, above), (left, Binary("-", above, b))]
            case ">>":
                return [(left, Binary("<<", goal, b))]
        return [(left, goal), (right, goal)]

    def _edges(self, condition: ir.Condition) -> Iterator[Number]:
        for node in ir.walk(condition):
            if isinstance(node, ir.Compare):
                yield from self.solutions(node.left, self.fixed(node.right))
                yield from self.solutions(node.right, self.fixed(node.left))

    def _through(
        self, called: ir.Function, arguments: tuple[Number, ...], goal: Number
    ) -> Iterator[Number]:
        # A recurrence is read on its first round.
        given = {"total": ZERO, "scale": ONE} | dict(zip(called.parameters, arguments, strict=True))
        local = assigned(called) - set(given)
        nodes = list(ir.walk(called))
        for value in (node.value for node in nodes if isinstance(node, ir.Return)):
            if not free_names(value) & local:
                yield from self.solutions(substitute(value, given), goal)
        for test in (node.condition for node in nodes if isinstance(node, ir.If)):
            if not free_names(test) & local:
                yield from self._edges(substitute(test, given))


def is_plain(term: Number) -> bool:
    """Whether a term is arithmetic alone, so that it is safe to compute with any numbers."""
    kinds = ir.Constant | ir.Variable | ir.Input | ir.Unary | Binary
    return all(isinstance(node, kinds) for node in ir.walk(term))


def recursions(term: Number) -> Iterator[Number]:
    """The smaller heaps whose value a recurrence copies, as terms in its own heap."""
    match term:
        case terms.Recur(1, argument, ir.Constant(0)):
            yield argument
        case terms.Shortcut(stated, _) | terms.Except(stated, _, _):
            yield from recursions(stated)
        case terms.Cases(cases, otherwise):
            for branch in (*(value for _, value in cases), otherwise):
                yield from recursions(branch)
        case terms.Residues(subject, branches):
            for modulus, residue, branch in branches:
                k = terms.binary(terms.plus(subject, -residue), "//", modulus)
                yield from (substitute(each, {terms.K: k}) for each in recursions(branch))
