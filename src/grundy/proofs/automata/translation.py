"""Conditions and terms of the IR, which are about integers, as formulas about natural numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.cells import UNKNOWN
from grundy.engines.automata.automaton import Automaton, charge
from grundy.engines.automata.formulas import (
    FALSE,
    TRUE,
    Formula,
    Rows,
    conjunction,
    disjunction,
    negation,
)
from grundy.engines.automata.numeration import Numeration
from grundy.ir import law_terms as terms
from grundy.ir import nodes as ir
from grundy.ir.law_terms import K, binary, compare, plus
from grundy.ir.logic import Exists, ForAll
from grundy.ir.nodes import Condition, Constant, Node, Number, Variable
from grundy.ir.prime_terms import Multiplicity
from grundy.ir.terms import conjuncts, difference, free_names
from grundy.proofs.automata.arithmetic import Arithmetic
from grundy.proofs.automata.numerations import numeration_of, powers_in
from grundy.proofs.automata.pieces import (
    Irregular,
    Piece,
    Sum,
    Value,
    as_sum,
    constant,
    fixed,
    meets,
    related,
    then,
    variable,
    where,
)

# What the variables stand for.
Scope = Mapping[Node, Value]
T = TypeVar("T")

_MOST_ENTRIES = 20_000
_MOST_SPELLED_OUT = 64


def scope_of(names: Iterable[str]) -> Scope:
    """Variables that are natural numbers, and stand for themselves."""
    return {Variable(name): variable(name) for name in names}


class Translation:
    """Raises `Irregular` for a term that has no automaton. A subclass may know more nodes."""

    def __init__(
        self, numeration: Numeration, arrays: Mapping[str, Sequence[int]], allowance: Allowance
    ) -> None:
        self.arithmetic, self.arrays, self.allowance = Arithmetic(numeration), arrays, allowance

    def formula(self, condition: Condition, scope: Scope) -> Formula:
        match condition:
            case ir.Compare(relation, left, right):
                return self.test((left, right), scope, lambda x, y: related(x, relation, y))
            case ir.Not(operand):
                return negation(self.formula(operand, scope))
            case ir.And(operands):
                return self.some((), operands, scope)
            case ir.Or(operands):
                return disjunction(self.formula(operand, scope) for operand in operands)
            case Exists(names, body):
                return self.some(tuple(map(Variable, names)), conjuncts(body), scope)
            case ForAll(names, body):
                return negation(self.formula(Exists(names, ir.Not(body)), scope))
            case ir.Member(number, array):
                rows = [(item,) for item in self.arrays[array]]
                return self.test((number,), scope, lambda x: self._among([x], rows))
            case terms.Among(subjects, listed):
                return self.test(subjects, scope, lambda *values: self._among(values, listed))
            case terms.Some(comparisons):
                return meets(
                    self._naturals(K, comparisons),
                    lambda k: self.some((), comparisons, {**scope, K: k}),
                )
        raise Irregular(f"it uses {type(condition).__name__}")

    def test(
        self, numbers: Sequence[Number], scope: Scope, test: Callable[..., Formula]
    ) -> Formula:
        """Whether the values of some terms pass a test."""
        if not numbers:
            return test()
        first, *rest = numbers
        return meets(
            self.pieces(first, scope), lambda x: self.test(rest, scope, lambda *v: test(x, *v))
        )

    def some(self, bound: Sequence[Variable], parts: Sequence[Condition], scope: Scope) -> Formula:
        """Whether some integers meet all the parts. Each is bound only when a part needs it."""
        found = []
        for place, part in enumerate(parts):
            needed = free_names(part)
            if waiting := [x for x in bound if x.name in needed]:
                x, rest = waiting[0], parts[place:]
                others = [other for other in bound if other != x]
                ranges = self._integers(x, rest, scope)
                found.append(meets(ranges, lambda v: self.some(others, rest, {**scope, x: v})))  # noqa: B023
                break
            found.append(self.formula(part, scope))
            if found[-1] == FALSE:
                break
        return conjunction(*found)

    def pieces(self, term: Number, scope: Scope) -> list[Piece]:
        arithmetic = self.arithmetic

        def on(operand: Number, make: Callable[[Value], Iterable[Piece]]) -> list[Piece]:
            return then(self.pieces(operand, scope), make)

        match term:
            case Constant(value):
                return constant(value)
            case Variable() | terms.Bound():
                return [Piece(scope[term])]
            case ir.Size(array):
                return constant(len(self.arrays[array]))
        charge(self.allowance, 0)
        match term:
            case ir.Binary("%", ir.Unary("bit_count", operand), Constant(modulus)):
                return on(operand, lambda x: arithmetic.bits_counted(x, modulus))
            case ir.Binary("&", operand, Constant(1)):
                return self.pieces(binary(operand, "%", 2), scope)
            case ir.Unary(sign, operand):
                return on(operand, lambda x: arithmetic.unary(sign, x))
            case ir.Binary(symbol, left, right):
                return on(left, lambda x: on(right, lambda y: arithmetic.binary(symbol, x, y)))
            case ir.Choice(condition, chosen, otherwise):
                return self._first([(condition, chosen)], otherwise, scope)
            case terms.Cases(cases, otherwise):
                return self._first(cases, otherwise, scope)
            case terms.Except(general, subject, pairs):
                listed = terms.Among((subject,), tuple((at,) for at, _ in pairs))
                special = self.formula(listed, scope)
                table = on(subject, lambda x: self._table(x, dict(reversed(pairs)), None))
                return table + where(negation(special), lambda: self.pieces(general, scope))
            case terms.Residues(subject, branches):
                return [p for b in branches for p in self._branch(subject, *b, scope)]
            case terms.Lookup(entries, index):
                return on(index, lambda x: self._table(x, dict(enumerate(_few(entries))), UNKNOWN))
            case ir.Item(array, index):
                return on(index, lambda x: self._table(x, dict(enumerate(self._array(array))), 0))
            case ir.Index(number, array):
                places = {item: place for place, item in enumerate(self._array(array))}
                return on(number, lambda x: self._table(x, places, 0))
            case terms.Surd(factor=factor):
                return on(factor, lambda x: arithmetic.surd(term, x))
            case terms.Trailing(bit, operand):
                return on(plus(operand, bit), lambda x: arithmetic.trailing_zeros(2, x, -bit))
            case Multiplicity(base, operand):
                return on(operand, lambda x: arithmetic.trailing_zeros(base, x))
            case terms.Rank(early, rising, limit):
                below = [ir.Choice(compare(x, "<", limit), *map(Constant, (1, 0))) for x in early]
                total = self.pieces(plus(*below), scope)
                for each in rising:
                    total = self._added(total, on(limit, lambda x: self._rank(each, x, scope)))  # noqa: B023
                return total
            case terms.Automaton():
                return [self._output(term, output, scope) for output in sorted(set(term.outputs))]
        raise Irregular(f"it uses {type(term).__name__}")

    def _array(self, name: str) -> Sequence[int]:
        return _few(self.arrays[name])

    def _added(self, left: list[Piece], right: list[Piece]) -> list[Piece]:
        return then(left, lambda x: then(right, lambda y: self.arithmetic.binary("+", x, y)))

    def _naturals(self, x: Number, uses: object) -> list[Piece]:
        """Every natural number: as a logarithm, if the variable is an exponent in its uses."""
        bases = [base for base, exponent in powers_in(uses) if x in ir.walk(exponent)]
        if bases:
            return [self.arithmetic.exponent(bases[0])]
        return self.arithmetic.integers()[:1]

    def _integers(self, x: Variable, parts: Sequence[Condition], scope: Scope) -> list[Piece]:
        """Every integer that may meet the parts. A few are spelled out, if one is a factor."""
        factors = [
            side
            for node in ir.walk(tuple(parts))
            if isinstance(node, ir.Binary) and node.operator in ("*", "//", "%", "**", "<<", ">>")
            for side in (node.right, node.left)[: 1 + (node.operator == "*")]
            if node.operator != "*" or (free_names(node.left) and free_names(node.right))
        ]
        if x.name in free_names(tuple(factors)) and (span := _span(x, parts)) is not None:
            return [piece for number in span for piece in constant(number)]
        return self._naturals(x, tuple(parts)) + self.arithmetic.integers()[1:]

    def _first(
        self, cases: Iterable[tuple[Condition, Number]], otherwise: Number, scope: Scope
    ) -> list[Piece]:
        found: list[Piece] = []
        left: Formula = TRUE
        for condition, term in [*cases, (ir.And(()), otherwise)]:
            holds = self.formula(condition, scope)
            found += where(conjunction(left, holds), lambda: self.pieces(term, scope))  # noqa: B023
            left = conjunction(left, negation(holds))
            if left == FALSE:
                break
        return found

    def _branch(
        self, subject: Number, modulus: int, residue: int, term: Number, scope: Scope
    ) -> list[Piece]:
        def at(x: Value, k: Value) -> list[Piece]:
            fits = related(x, "==", as_sum(k).times(modulus).plus(residue))
            return where(fits, lambda: self.pieces(term, {**scope, K: k}))

        integers = self.arithmetic.integers()
        return then(self.pieces(subject, scope), lambda x: then(integers, lambda k: at(x, k)))

    def _rank(self, term: Number, limit: Value, scope: Scope) -> list[Piece]:
        """The least k at which a rising term reaches a limit."""

        def reaches(k: Value) -> Formula:
            return meets(self.pieces(term, {**scope, K: k}), lambda x: related(x, ">=", limit))

        def first(k: Value) -> list[Piece]:
            others = self._naturals(K, term)
            sooner = meets(others, lambda j: conjunction(related(j, "<", k), reaches(j)))
            return [Piece(k, conjunction(reaches(k), negation(sooner)))]

        return then(self._naturals(K, term), first)

    def _among(self, values: Sequence[Value], rows: Sequence[Sequence[int]]) -> Formula:
        if len(_few(rows)) < 3 or not all(isinstance(x, Sum) for x in values):
            return disjunction(
                conjunction(*(related(x, "==", item) for x, item in zip(values, row, strict=True)))
                for row in rows
            )
        low = min(0, *map(min, rows))
        raised = tuple(tuple(item - low for item in row) for row in rows)
        sums = [as_sum(x).plus(-low) for x in values]
        return self.arithmetic.named(sums, lambda *names: Rows(names, raised))

    def _table(self, key: Value, table: Mapping[int, int], missing: int | None) -> list[Piece]:
        """A table's entry. Few distinct ones get a piece each, which keeps them constants."""
        if (known := fixed(key)) is not None and known in table:
            return constant(table[known])
        keys: dict[int, list[tuple[int]]] = {}
        for each, entry in table.items():
            keys.setdefault(entry, []).append((each,))
        if len(keys) <= 4:
            found = [Piece(Sum({}, e), self._among([key], rows)) for e, rows in keys.items()]
        else:
            pairs, signs = list(table.items()), 1 + (min(keys) < 0)
            entries = self.arithmetic.integers()[:signs]
            found = then(entries, lambda entry: [Piece(entry, self._among([key, entry], pairs))])
        if missing is not None:
            listed = self._among([key], [(each,) for each in table])
            found.append(Piece(Sum({}, missing), negation(listed)))
        return found

    def _output(self, term: terms.Automaton, output: int, scope: Scope) -> Piece:
        numeration = self.arithmetic.numeration
        if numeration != numeration_of(term) or term.transitions[0][0]:
            raise Irregular(f"its automaton does not read {numeration}")
        table, accepting = np.array(term.transitions, np.int32), np.array(term.outputs) == output
        if numeration.b:
            # Here Zeckendorf's digits have one more 0, so remember the verdict before the last.
            flags = accepting != accepting[0]
            table = np.repeat(2 * table + flags[:, None], 2, axis=0)
            accepting = np.tile([accepting[0], not accepting[0]], len(flags))
        automaton = Automaton(term.radix, len(term.operands), table, accepting)
        meaning = f"the stated automaton gives {output}"
        read = self.test(
            term.operands, scope, lambda *xs: self.arithmetic.accepted(automaton, meaning, *xs)
        )
        return Piece(Sum({}, output), read)


def _few(entries: Sequence[T]) -> Sequence[T]:
    if len(entries) > _MOST_ENTRIES:
        raise Irregular(f"it reads a table of {len(entries)} entries")
    return entries


def _span(x: Variable, parts: Iterable[Condition]) -> range | None:
    """A short range that holds every value of a variable that meets the parts."""
    lows, highs = [], []
    for part in parts:
        if isinstance(part, ir.Compare) and part.relation not in ("==", "!="):
            gap = difference(part.left, part.right).times(1 if "<" in part.relation else -1)
            most = -gap.constant - ("=" not in part.relation)
            highs += [most] * (gap.weights == {x: 1})
            lows += [-most] * (gap.weights == {x: -1})
    if lows and highs and min(highs) - max(lows) < _MOST_SPELLED_OUT:
        return range(max(lows), min(highs) + 1)
    return None
