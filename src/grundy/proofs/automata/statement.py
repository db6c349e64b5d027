"""A claim's law and positions as automata, and its obligations as formulas about them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import cast

from grundy.core.cells import D_CELL, UNKNOWN
from grundy.engines.automata.automaton import Automaton
from grundy.engines.automata.decider import Decider
from grundy.engines.automata.formulas import (
    Accepted,
    Formula,
    conjunction,
    differ,
    disjunction,
    negation,
)
from grundy.engines.automata.numeration import Numeration
from grundy.ir import law_terms as terms
from grundy.ir import nodes as ir
from grundy.ir.law_terms import binary, compare, plus
from grundy.ir.nodes import Condition, Number, Variable
from grundy.ir.terms import N, free_names, rebuilt
from grundy.proofs.automata.pieces import (
    Log,
    Piece,
    Sum,
    Value,
    as_sum,
    meets,
    related,
    then,
    variable,
    where,
)
from grundy.proofs.automata.recurrences import counted_base, solve_recurrence
from grundy.proofs.automata.translation import Scope, Translation, scope_of
from grundy.proofs.claim import Claim
from grundy.proofs.obligations import VALUE, Cell, Inside, domain

_FEW_VALUES = 16
_PAIRS = "the recurrence gives x the value that y stands for"
_CODE, _LAPS = "value'", Variable("laps'")


class Statement(Translation):
    """`definitions` are formulas with no solution, which tie each stored automaton to its term."""

    def __init__(self, claim: Claim, decider: Decider) -> None:
        super().__init__(decider.numeration, claim.moves.arrays, decider.allowance)
        self.decider, self.names = decider, claim.moves.coordinates
        self.definitions: list[tuple[str, Formula]] = []
        self.parameters = claim.law.parameters
        self.scope = scope_of(self.names)
        self.inside = self._stored(self.formula(domain(claim), self.scope), "is a position")
        self.recursion: Automaton | None = None
        # Values that are logarithms are only compared, so powers of this can stand for them.
        self.base: int | None = None
        printed, computed = (_one_way(claim.law.body, side) for side in range(2))
        law = self._solved(computed)
        # A law may be printed in one form and computed in another. Both must be right.
        self.printed = law if printed == computed else self._solved(printed)
        self.base = next((p.value.base for p in law if isinstance(p.value, Log)), None)
        # Cells that have an automaton each. `graph` pairs a position with any other cell.
        self.cells: dict[int, Accepted] = {}
        listed = D_CELL + 1 if claim.of == "outcomes" else self._few_values(law)
        for cell in range(UNKNOWN, listed):
            holds = self._within(meets(law, lambda x: related(x, "==", cell)))  # noqa: B023
            if not decider.automaton(holds).empty:
                self.cells[cell] = self._stored(holds, f"has the cell {cell}")
        self.graph: Accepted | None = None
        if not listed:
            meaning = "has the value v" + (f", followed by {self.base}^v" if self.base else "")
            self.graph = self._stored(self._within(meets(law, self._coded)), meaning, _CODE)

    def formula(self, condition: Condition, scope: Scope) -> Formula:
        if isinstance(condition, Inside):
            return self._holds(self.inside, condition.position, scope)
        return super().formula(condition, scope)

    def pieces(self, term: Number, scope: Scope) -> list[Piece]:
        match term:
            case Cell(position):
                return self._cell(position, scope)
            case terms.Symmetric(body):
                a, b = self.parameters
                swapped = {**scope, a: scope[b], b: scope[a]}
                ordered = related(scope[a], "<=", scope[b])
                kept = where(ordered, lambda: self.pieces(body, scope))
                return kept + where(negation(ordered), lambda: self.pieces(body, swapped))
            case terms.Shift(first, body):
                (n,) = self.parameters
                early = [Piece(Sum({}, UNKNOWN), related(scope[n], "<", first))]
                return early + self._moved([plus(n, -first)], body, scope)
            case terms.Repeats():
                return self._repeats(term, scope)
            case terms.Recur(factor, argument, rest) if self.recursion is not None:
                smaller = self.formula(compare(argument, "<", self.parameters[0]), scope)
                found = self._decoded(self.recursion, _PAIRS, [argument], scope)
                scaled = then(found, lambda v: self.arithmetic.binary("*", v, Sum({}, factor)))
                scaled = then(scaled, lambda v: [Piece(v, smaller)])
                return self._added(scaled, self.pieces(rest, scope))
        return super().pieces(term, scope)

    def ill_defined(self) -> Formula:
        """The positions to which the law gives no cell, or two, in either of its forms."""
        here = Cell(tuple(map(Variable, self.names)))
        cells = self.pieces(here, self.scope)

        def against(relation: ir.Relation) -> Formula:
            return meets(cells, lambda x: meets(self.printed, lambda y: related(x, relation, y)))

        two = self.formula(compare(here, "<", here), self.scope)
        return self._within(disjunction([two, against("!="), negation(against("=="))]))

    def _naturals(self, x: Number, uses: object) -> list[Piece]:
        if x == VALUE and self.base:
            return [self.arithmetic.exponent(self.base)]
        return super()._naturals(x, uses)

    def _integers(self, x: Variable, parts: Sequence[Condition], scope: Scope) -> list[Piece]:
        """Where a move takes x from a coordinate, range over what is left, which saves a track."""
        nodes = list(ir.walk(tuple(parts)))
        products = (n for n in nodes if isinstance(n, ir.Binary) and n.operator not in ("+", "-"))
        if self.decider.numeration.radix > 2 and x.name not in free_names(tuple(products)):
            for term in (t for node in nodes if isinstance(node, Cell) for t in node.position):
                for name in self.names:
                    if term == ir.Binary("-", Variable(name), x):
                        whole, left = as_sum(scope[Variable(name)]), self.arithmetic.integers()
                        return then(left, lambda y: [Piece(whole.plus(as_sum(y), -1))])  # noqa: B023
        return super()._integers(x, parts, scope)

    def _few_values(self, law: list[Piece]) -> int:
        """A bound on the values, or 0. Outside base 2, only values that are listed have a XOR."""
        if self.decider.numeration == Numeration(2) or self.base:
            return 0
        large = self._within(meets(law, lambda x: related(x, ">=", _FEW_VALUES)))
        return _FEW_VALUES if self.decider.automaton(large).empty else 0

    def _within(self, formula: Formula) -> Formula:
        return conjunction(self.inside, formula)

    def _stored(self, formula: Formula, meaning: str, *more: str) -> Accepted:
        names = (*self.names, *more)
        meaning = f"({', '.join(self.names)}) {meaning}"
        stored = Accepted(names, self.decider.automaton(formula, names), meaning)
        self.definitions.append((f"the automaton tells whether {meaning}", differ(stored, formula)))
        return stored

    def _holds(self, stored: Accepted, position: Sequence[Number], scope: Scope) -> Formula:
        automaton, meaning = stored.automaton, stored.meaning
        return self.test(
            position, scope, lambda *at: self.arithmetic.accepted(automaton, meaning, *at)
        )

    def _law(self, body: Number) -> list[Piece]:
        return self.pieces(body, dict(zip(self.parameters, map(variable, self.names), strict=True)))

    def _solved(self, body: Number) -> list[Piece]:
        if any(isinstance(node, terms.Recur) for node in ir.walk(body)):
            self._learn_recursion(body)
        return self._law(body)

    def _coded(self, cell: Value) -> Formula:
        if self.base is None:
            return related(cell, "==", variable(_CODE))
        powers = where(related(cell, ">=", 0), lambda: self.arithmetic.raised(self.base or 0, cell))
        return meets(powers, lambda x: related(x, "==", variable(_CODE)))

    def _cell(self, position: Sequence[Number], scope: Scope) -> list[Piece]:
        found = [Piece(Sum({}, c), self._holds(s, position, scope)) for c, s in self.cells.items()]
        if self.graph is not None:
            found += self._decoded(self.graph.automaton, self.graph.meaning, position, scope)
        return found

    def _decoded(
        self, pairs: Automaton, meaning: str, position: Sequence[Number], scope: Scope
    ) -> list[Piece]:
        """The value whose code an automaton pairs with a position."""
        name = self.arithmetic.fresh()
        paired = self.test(
            position,
            scope,
            lambda *at: self.arithmetic.accepted(pairs, meaning, *at, variable(name)),
        )
        return [Piece(Log(self.base, name) if self.base else variable(name), paired, (name,))]

    def _moved(self, position: Sequence[Number], body: Number, scope: Scope) -> list[Piece]:
        """A term of the law at another position, where that has no negative coordinate."""
        names = tuple(self.arithmetic.fresh() for _ in position)
        values = list(map(variable, names))
        equal = (
            meets(self.pieces(term, scope), lambda x: related(x, "==", value))  # noqa: B023
            for term, value in zip(position, values, strict=True)
        )
        there = dict(scope)
        there.update(zip(self.parameters, values, strict=True))
        return then(
            [Piece(Sum({}), conjunction(*equal), names)], lambda _: self.pieces(body, there)
        )

    def _repeats(self, term: terms.Repeats, scope: Scope) -> list[Piece]:
        axes = list(zip(self.parameters, term.steps, term.starts, strict=True))
        each = (binary(plus(x, -start), "//", step) for x, step, start in axes if step)
        most = binary(reduce(lambda a, b: binary(a, "min", b), each), "max", 0)
        back = [plus(x, binary(-step, "*", _LAPS)) for x, step, _ in axes]

        def risen(cell: Value, laps: Value) -> list[Piece]:
            rise = as_sum(laps).times(term.saltus)
            valued = where(related(cell, ">=", 0), lambda: [Piece(as_sum(cell).plus(rise))])
            return valued + where(related(cell, "<", 0), lambda: [Piece(cell)])

        def after(laps: Value) -> list[Piece]:
            cells = self._moved(back, term.base, {**scope, _LAPS: laps})
            return then(cells, lambda cell: risen(cell, laps)) if term.saltus else cells

        counted = self.pieces(most, scope)
        laps = self.arithmetic.solved(lambda k: meets(counted, lambda x: related(x, "==", k)))
        return then(laps, after)

    def _learn_recursion(self, body: Number) -> None:
        while isinstance(body, terms.Shift):
            body = body.body
        self.base = counted_base(body, self.decider.numeration)

        def breaches(guess: Automaton) -> Formula:
            self.recursion = guess
            stated = meets(self._law(body), self._coded)
            return differ(Accepted((*self.names, _CODE), guess, _PAIRS), stated)

        law = terms.Definition(self.parameters, body)
        wrong = solve_recurrence(law, self.base, breaches, (*self.names, _CODE), self.decider)
        self.definitions.append(("the automaton meets the law's recurrence", wrong))


def _one_way(node: N, side: int) -> N:
    """A term with each `Shortcut` as it is stated (side 0), or as it is computed (side 1)."""
    if isinstance(node, terms.Shortcut):
        return _one_way(cast(N, node.fields[side]), side)
    return rebuilt(node, lambda child: _one_way(child, side))
