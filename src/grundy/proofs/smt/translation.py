"""Turn a claim's conditions, and the code that computes its law, into terms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce

from grundy.core.cells import UNKNOWN
from grundy.ir import law_terms as law
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import BINARY, UNARY, indicator, is_total
from grundy.ir.logic import Exists, ForAll
from grundy.ir.lowering import lower
from grundy.proofs.claim import Claim
from grundy.proofs.obligations import Cell, Inside, coordinates, domain
from grundy.proofs.smt.loops import without_searches
from grundy.proofs.smt.operations import bitwise, lookup, member, stepwise
from grundy.proofs.smt.terms import Term, Terms, Unsupported

Scope = Mapping[str, Term]
_HIGHEST_DEGREE = 8


class Reader:
    """Reads expressions over some arrays, and functions without loops."""

    def __init__(
        self,
        terms: Terms,
        inputs: dict[str, Term],
        arrays: Mapping[str, Sequence[int]],
        functions: Iterable[ir.Function] = (),
    ) -> None:
        self.terms, self.inputs, self.arrays = terms, inputs, arrays
        self.functions = {function.name: function for function in functions}

    def input(self, name: str) -> Term:
        if name not in self.inputs:
            self.inputs[name] = self.terms.variable(name)
        return self.inputs[name]

    def number(self, node: ir.Number, scope: Scope) -> Term:
        t = self.terms
        match node:
            case ir.Constant(value):
                return t.number(value)
            case ir.Variable(name):
                return scope[name]
            case ir.Input(name):
                return self.input(name)
            case ir.Binary(symbol, left, right):
                return self._binary(symbol, self.number(left, scope), self.number(right, scope))
            case ir.Unary(name, operand):
                return self._unary(name, self.number(operand, scope))
            case ir.Choice(test, then, otherwise):
                sides = self.number(then, scope), self.number(otherwise, scope)
                return t.choose(self.test(test, scope), *sides)
            case ir.Item(array, index):
                return lookup(t, self.arrays[array], self.number(index, scope))
            case ir.Size(array):
                return t.number(len(self.arrays[array]))
            case ir.Index(number, array):
                steps = [(item, place) for place, item in enumerate(self.arrays[array])]
                return stepwise(t, steps, self.number(number, scope))
            case ir.Call(function, arguments):
                return self.call(function, [self.number(x, scope) for x in arguments])
        return self._other(node, scope)

    def _other(self, node: ir.Number | ir.Condition, scope: Scope) -> Term:
        raise Unsupported(f"a term of the kind {type(node).__name__}")

    def test(self, node: ir.Condition, scope: Scope, opened: list[Term] | None = None) -> Term:
        """With `opened`, an `Exists` under no negation leaves its variables free, and there."""
        t = self.terms
        match node:
            case ir.Compare(relation, left, right):
                a, b = self.number(left, scope), self.number(right, scope)
                if relation in ("==", "!="):
                    return t.equal(a, b) if relation == "==" else t.negation(t.equal(a, b))
                a, b = (a, b) if relation[0] == "<" else (b, a)
                return t.at_most(a, b, 0 if relation[1:] else -1)
            case ir.And(operands):
                return t.all(self.test(operand, scope, opened) for operand in operands)
            case ir.Or(operands):
                return t.any(self.test(operand, scope, opened) for operand in operands)
            case ir.Not(operand):
                return t.negation(self.test(operand, scope))
            case ir.Member(number, array):
                return member(t, self.arrays[array], self.number(number, scope))
            case ForAll(names, body):
                return t.negation(self.test(Exists(names, ir.Not(body)), scope))
            case Exists(names, body):
                bound = {name: t.variable(name) for name in names}
                inner = self.test(body, {**scope, **bound}, opened)
                if opened is None:
                    return t.exists(bound.values(), inner)
                opened += bound.values()
                return inner
        return self._other(node, scope)

    def _unary(self, name: ir.UnaryOperator, x: Term) -> Term:
        t = self.terms
        match name:
            case "-" | "~":
                return t.line(-1, x, -(name == "~"))
            case "abs":
                return t.choose(t.at_most(t.zero, x), x, t.line(-1, x))
            case "isqrt":
                return t.root(x)
        if x.constant is None:
            raise Unsupported(name)
        return t.number(UNARY[name](x.constant))

    def _binary(self, symbol: ir.Operator, a: Term, b: Term) -> Term:
        t = self.terms
        match symbol:
            case "+" | "-":
                return t.sum([(a, 1), (b, 1 if symbol == "+" else -1)])
            case "*":
                return t.times(a, b)
            case "//":
                return t.quotient(a, b)
            case "%":
                return t.remainder(a, b)
            case "min" | "max":
                return t.choose(t.at_most(a, b), *((a, b) if symbol == "min" else (b, a)))
            case "<<":
                return t.times(a, t.power(2, b))
            case ">>":
                return t.quotient(a, t.power(2, b))
            case "&" | "|" | "^":
                return bitwise(t, symbol, a, b)
            case "**" if a.constant is not None and a.constant > 1:
                return t.power(a.constant, b)
            case "**" if b.constant is not None and 0 <= b.constant <= _HIGHEST_DEGREE:
                return reduce(t.times, [a] * b.constant, t.one)
            case "gcd" if a.constant is not None and b.constant is not None:
                return t.number(BINARY[symbol](a.constant, b.constant))
        raise Unsupported("a power" if symbol == "**" else symbol)

    def call(self, name: str, arguments: Sequence[Term], *, failing: bool = False) -> Term:
        """What a function returns. With `failing`, 1 where it fails instead, and otherwise 0."""
        t, function = self.terms, self.functions[name]
        exits: list[tuple[Term, Term]] = []

        def run(block: ir.Block, scope: dict[str, Term], path: Term) -> dict[str, Term] | None:
            """The variables after a block, unless it is sure to return."""
            for step in block:
                if not isinstance(step, ir.Assign | ir.Return | ir.If):
                    raise Unsupported("a law that is computed by a loop")
                if failing:
                    read = step.condition if isinstance(step, ir.If) else step.value
                    exits.append((t.all([path, self._fails(read, scope)]), t.one))
                if isinstance(step, ir.Return):
                    exits.append((path, t.zero if failing else self.number(step.value, scope)))
                    return None
                if isinstance(step, ir.Assign):
                    scope = {**scope, step.name: self.number(step.value, scope)}
                    continue
                test = self.test(step.condition, scope)
                yes = run(step.then, scope, t.all([path, test]))
                no = run(step.otherwise, scope, t.all([path, t.negation(test)]))
                if yes is not None and no is not None:
                    yes = yes | no | {x: t.choose(test, yes[x], no[x]) for x in yes if x in no}
                if (after := no if yes is None else yes) is None:
                    return None
                scope = after
            return scope

        run(function.body, dict(zip(function.parameters, arguments, strict=True)), t.true)
        return t.first(exits)

    def _fails(self, node: ir.Node, scope: Scope) -> Term:
        """Whether Python would raise on evaluating an expression."""
        t, own = self.terms, self.terms.false
        if is_total(node):
            return own
        match node:
            case ir.Choice(test, then, otherwise):
                holds = self.test(test, scope)
                sides = (holds, then), (t.negation(holds), otherwise)
                later = (t.all([taken, self._fails(side, scope)]) for taken, side in sides)
                return t.any([self._fails(test, scope), *later])
            case ir.And(operands) | ir.Or(operands):
                for operand in reversed(operands):
                    holds = self.test(operand, scope)
                    onward = holds if isinstance(node, ir.And) else t.negation(holds)
                    own = t.any([self._fails(operand, scope), t.all([onward, own])])
                return own
            case ir.Binary("//" | "%", _, x):
                own = t.equal(self.number(x, scope), t.zero)
            case ir.Binary("**" | "<<" | ">>", _, x) | ir.Unary("isqrt", x):
                own = t.at_most(self.number(x, scope), t.zero, -1)
            case ir.Item(array, x):
                index, size = self.number(x, scope), t.number(len(self.arrays[array]))
                own = t.any([t.at_most(index, t.zero, -1), t.at_most(size, index)])
            case ir.Index(x, array):
                own = t.negation(self.test(ir.Member(x, array), scope))
            case ir.Call(function, arguments):
                values = [self.number(x, scope) for x in arguments]
                own = t.equal(self.call(function, values, failing=True), t.one)
        inner = node.arguments if isinstance(node, ir.Call) else node.fields
        return t.any([own, *(self._fails(x, scope) for x in inner if isinstance(x, ir.Node))])


class Translation(Reader):
    """Reads the obligations of one claim. `scope` has its coordinates.

    While `strict`, the law is silent wherever its code would fail.
    """

    def __init__(self, terms: Terms, claim: Claim) -> None:
        super().__init__(terms, {}, claim.moves.arrays)
        self.scope = {name: terms.variable(name) for name in claim.moves.coordinates}
        self.strict = False
        self._claim = claim

    @cached_property
    def _law(self) -> Term:
        return self._computed(self._claim.law, self.scope)

    @cached_property
    def _domain(self) -> Term:
        return self.test(domain(self._claim), self.scope)

    def _computed(self, definition: law.Definition, scope: Scope, *, failing: bool = False) -> Term:
        """Follow the very code that evaluates a law, so that there is only one meaning of it."""
        try:
            lowered = lower(without_searches(definition))
        except TypeError as error:
            raise Unsupported(f"this law: {error}") from None
        code = Reader(self.terms, self.inputs, lowered.arrays, lowered.functions)
        inputs = [self.input(x.name) for x in definition.parameters if isinstance(x, ir.Input)]
        return code.call("law", [*inputs, *map(scope.__getitem__, self.scope)], failing=failing)

    def _other(self, node: ir.Number | ir.Condition, scope: Scope) -> Term:
        t = self.terms
        match node:
            case Inside(position):
                return self._at(self._domain, position, scope)
            case Cell(position) if self.strict:
                fails = t.equal(self._computed(self._claim.law, self.scope, failing=True), t.one)
                return self._at(t.choose(fails, t.number(UNKNOWN), self._law), position, scope)
            case Cell(position):
                return self._at(self._law, position, scope)
            case ir.Condition():
                return t.equal(self._other(indicator(node), scope), t.one)
        # A region may be stated in the terms of laws.
        inputs = dict.fromkeys(x for x in ir.walk(node) if isinstance(x, ir.Input))
        return self._computed(law.Definition((*inputs, *coordinates(self._claim)), node), scope)

    def _at(self, term: Term, position: Sequence[ir.Number], scope: Scope) -> Term:
        pairs = zip(self.scope.values(), (self.number(x, scope) for x in position), strict=True)
        return self.terms.substitution({x: y for x, y in pairs if x is not y})(term)
