"""Make terms small. A folded term is equal to the original wherever that does not fail."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from grundy.ir import arithmetic
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import FALSE, TRUE, ZERO
from grundy.ir.facts import Facts, surpluses
from grundy.ir.logic import Exists, ForAll
from grundy.ir.nodes import And, Binary, Choice, Compare, Condition, Constant, Node, Number, Or
from grundy.ir.terms import Linear, N, difference, free_names, linear, rebuilt, substitute

Arrays = Mapping[str, Sequence[int]]
# An array up to this long is spelled out as comparisons.
SHORT_ARRAY = 32
_NO_FACTS = Facts()
_OPPOSITE: Mapping[ir.Relation, ir.Relation] = {
    "==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">",
}  # fmt: skip
# x - 1 < 0 is x <= 0, and so on.
_WITHOUT_ONE: Mapping[tuple[str, int], ir.Relation] = {
    ("<", -1): "<=", (">=", -1): ">", (">", 1): ">=", ("<=", 1): "<",
}  # fmt: skip


def fold(node: N, facts: Facts = _NO_FACTS, arrays: Arrays | None = None) -> N:
    """Work out constants, collect sums, move `Not` inward, and drop what `facts` decide.

    A number stays a number and a condition a condition, but its class may change.
    """
    return cast(N, _fold(node, facts, arrays or {}))


def negated(condition: Condition) -> Condition:
    match condition:
        case Compare(relation, left, right):
            return Compare(_OPPOSITE[relation], left, right).at(condition.source)
        case And(operands):
            return Or(tuple(map(negated, operands)))
        case Or(operands):
            return And(tuple(map(negated, operands)))
        case Exists(names, body):
            return ForAll(names, negated(body))
        case ForAll(names, body):
            return Exists(names, negated(body))
    return arithmetic.negation(condition)


def every(conditions: Iterable[Condition]) -> Condition:
    return arithmetic.joined(And, conditions)


def _fold(node: Node, facts: Facts, arrays: Arrays) -> Node:
    match node:
        case Constant() | ir.Variable() | ir.Input():
            return node
        case ir.Not(operand):
            return negated(fold(operand, facts, arrays))
        case And(operands):
            return _conjunction(operands, facts, arrays)
        case Or(operands):
            return negated(_conjunction(map(negated, operands), facts, arrays))
        case Exists() | ForAll() if node in facts.held or negated(node) in facts.held:
            return TRUE if node in facts.held else FALSE
        case Exists(names, body) | ForAll(names, body):
            outside = (fact for fact in facts.held if free_names(fact).isdisjoint(names))
            floors = {
                k: v for k, v in facts.floors.items() if free_names(tuple(k)).isdisjoint(names)
            }
            body = fold(body, Facts(frozenset(outside), floors), arrays)
            return body if free_names(body).isdisjoint(names) else type(node)(names, body)
        case Choice(condition, then, otherwise):
            test = fold(condition, facts, arrays)
            if test in (TRUE, FALSE):
                return fold(then if test == TRUE else otherwise, facts, arrays)
            then = fold(then, facts.given([test]), arrays)
            otherwise = fold(otherwise, facts.given([negated(test)]), arrays)
            return then if then == otherwise else Choice(test, then, otherwise)
    node = rebuilt(node, lambda child: _fold(child, facts, arrays))
    match node:
        case ir.Unary(operator, number):
            if operator == "abs" and facts.at_least(number, 0):
                return number
            return linear(arithmetic.unary(operator, number)).term()
        case Binary():
            return _operation(node, facts)
        case Compare():
            return _comparison(node, facts)
        case ir.Size(array) if array in arrays:
            return Constant(len(arrays[array]))
        case ir.Item(array, index) if array in arrays:
            return _item(array, index, arrays[array], facts)
        case ir.Member(number, array) | ir.Index(number, array) if array in arrays:
            values = arrays[array]
            if isinstance(number, Constant):
                place = bisect_left(values, number.value)
                if isinstance(node, ir.Index):
                    return Constant(place)
                return TRUE if number.value in values[place : place + 1] else FALSE
            if len(values) <= SHORT_ARRAY:
                tests = [Compare("==", number, Constant(value)) for value in values]
                spelled = _first(tests, range(len(values)))
                return fold(spelled if isinstance(node, ir.Index) else Or(tuple(tests)), facts)
    return node


def _conjunction(operands: Iterable[Condition], facts: Facts, arrays: Arrays) -> Condition:
    kept: list[Condition] = []
    for operand in operands:
        folded = fold(operand, facts, arrays)
        for part in folded.operands if isinstance(folded, And) else [folded]:
            if part == FALSE or negated(part) in facts.held:
                return FALSE
            if part not in facts.held:
                # A tighter bound on the same sum takes the place of the looser.
                side = _bounded(part)
                loose = [i for i, old in enumerate(kept) if side and _bounded(old) == side]
                kept[loose[0] if loose else len(kept) : loose[0] + 1 if loose else None] = [part]
                facts = facts.given([part])
    # What came later may settle an earlier disjunction. Its own truth plays no part in that.
    for place, part in enumerate(kept):
        if isinstance(part, Or):
            if any(isinstance(o, Compare) and facts.decide(o) for o in part.operands):
                kept[place] = TRUE
            elif all(negated(operand) in facts.held for operand in part.operands):
                return FALSE
    return every(kept)


def _bounded(condition: Condition) -> Mapping[Number, int] | None:
    is_bound = isinstance(condition, Compare) and condition.relation not in ("==", "!=")
    return surpluses(cast(Compare, condition))[0].weights if is_bound else None


def _operation(node: Binary, facts: Facts) -> Number:
    operator, left, right = node.operator, node.left, node.right
    match operator, right:
        case ("min" | "max", _):
            for relation in ("<=", ">="):
                if facts.decide(Compare(relation, left, right)):
                    return left if (relation == "<=") == (operator == "min") else right
        case ("%" | "//", Constant(divisor)) if divisor:
            form = linear(left)
            if all(weight % divisor == 0 for weight in form.weights.values()):
                quotient = {atom: weight // divisor for atom, weight in form.weights.items()}
                whole, rest = divmod(form.constant, divisor)
                return Constant(rest) if operator == "%" else Linear(quotient, whole).term()
        case ("**", Constant(1)) | ("<<" | ">>", Constant(0)):
            return left
    return linear(arithmetic.binary(operator, left, right)).term()


def _comparison(node: Compare, facts: Facts) -> Condition:
    if (known := facts.decide(node)) is not None:
        return TRUE if known else FALSE
    gap, relation = difference(node.left, node.right), node.relation
    for atom, weight in gap.weights.items():
        match atom:
            case Choice(test, Constant() as then, otherwise) if len(gap.weights) == 1:
                yes, no = (substitute(node, {atom: side}) for side in (then, otherwise))
                if fold(yes) == TRUE:
                    return fold(Or((test, no)), facts)
                if fold(yes) == FALSE:
                    return fold(And((negated(test), no)), facts)
            case Binary("min" | "max" as operator, left, right) if relation not in ("==", "!="):
                rest = gap.plus(Linear({atom: weight}, 0), -1)
                sides = (rest.plus(linear(side), weight).term() for side in (left, right))
                both = (operator == "min") == ((weight > 0) == (relation in (">", ">=")))
                tests = tuple(Compare(relation, side, ZERO).at(node.source) for side in sides)
                if sum(isinstance(other, Binary) for other in gap.weights) == 1:
                    return fold(And(tests) if both else Or(tests), facts)
    constant = gap.constant
    if len(gap.weights) > 1 and (relation, constant) in _WITHOUT_ONE:
        relation, constant = _WITHOUT_ONE[relation, constant], 0
    above = {atom: weight for atom, weight in gap.weights.items() if weight > 0}
    below = {atom: -weight for atom, weight in gap.weights.items() if weight < 0}
    sides_of = (Linear(above, 0), Linear(below, -constant))
    first, second = sides_of if above else (Linear({}, constant), Linear(below, 0))
    result = Compare(relation, first.term(), second.term()).at(node.source)
    return TRUE if result in facts.held else FALSE if negated(result) in facts.held else result


def _first(tests: Sequence[Condition], values: Sequence[int]) -> Number:
    """The value of the first test that holds, given that one does."""
    term: Number = Constant(values[-1]) if values else ZERO
    for test, value in zip(tests[-2::-1], values[-2::-1], strict=True):
        term = Choice(test, Constant(value), term)
    return term


def _item(array: str, index: Number, values: Sequence[int], facts: Facts) -> Number:
    match index:
        case Constant(place):
            return Constant(values[place]) if 0 <= place < len(values) else ZERO
        case Choice(test, Constant() as then, otherwise):
            return Choice(test, *(_item(array, side, values, facts) for side in (then, otherwise)))
    if len(values) > SHORT_ARRAY:
        return ir.Item(array, index)
    tests = [Compare("==", index, Constant(place)) for place in range(len(values))]
    return fold(_first(tests, values), facts)
