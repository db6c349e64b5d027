"""Decide one obligation. Where it asks for a move, find witnesses that cover every position."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from grundy.ir.logic import Family
from grundy.proofs.obligations import Obligation
from grundy.proofs.smt.projection import generalise
from grundy.proofs.smt.solver import Model, Query, Solver, Undecided
from grundy.proofs.smt.terms import Term, Unsupported, conjuncts
from grundy.proofs.smt.translation import Scope, Translation

_MOST_WITNESSES = 400
_MOST_NONLINEAR_WITNESSES = 24
_MOST_HALVINGS = 70


class Witness(NamedTuple):
    """A move of a family: terms for its bound variables, and for the coordinates."""

    family: Family
    scope: Scope


class _Way(NamedTuple):
    family: Family | None
    scope: Scope
    unknowns: Sequence[Term]
    formula: Term


class Goal:
    """Once `counterexample` has found none, `formulas` are known to contradict each other."""

    def __init__(self, solver: Solver, reader: Translation, obligation: Obligation) -> None:
        self.solver, self.reader, self.obligation = solver, reader, obligation
        t = self.t = solver.terms
        reader.strict = obligation.kind == "speaks"
        self.scope = reader.scope | {name: t.variable(name) for name in obligation.bound}
        self._opened: list[Term] = []
        given = conjuncts(reader.test(obligation.given, self.scope, self._opened))
        # A given that says "for all" is like a way, in that its instances are found as needed.
        denied = {x: x.args[0] for x in given if x.op == "not" and x.args[0].op == "exists"}
        self.formulas = [t.all(x for x in given if x not in denied)]
        self.witnesses: list[Witness] = []
        self._ways = [_Way(None, {}, x.args[:-1], x.args[-1]) for x in denied.values()]
        for bound, condition, family in obligation.ways:
            unknowns = [t.variable(name) for name in bound]
            scope = self.scope | dict(zip(bound, unknowns, strict=True))
            way = _Way(family, scope, unknowns, reader.test(condition, scope, unknowns))
            if unknowns:
                self._ways.append(way)
            else:
                self._exclude(way, {})

    def counterexample(self, *limits: Term) -> Model | None:
        """Values at which the obligation surely fails, within some further limits."""
        t, query = self.t, Query(self.solver, *limits, *self.formulas)
        while (model := query.model()) is not None:
            everything = *self.scope.values(), *self.reader.inputs.values(), *self._opened
            model = {x: model.get(x, t.zero) for x in everything}
            at = t.substitution(model)
            if query.script.powers and at(t.all(query.formulas)) is not t.true:
                raise Undecided(spent=False)
            found = self._move(model)
            if found is None:
                return model
            most = _MOST_NONLINEAR_WITNESSES if query.script.nonlinear else _MOST_WITNESSES
            if len(self.formulas) > most:
                return self._by_quantifiers(limits)
            way, example = found
            self._exclude(way, generalise(t, way.formula, way.unknowns, example, self.formulas[0]))
            query.formulas.append(self.formulas[-1])
        return None

    def smallest(self, model: Model) -> Model:
        """A counterexample with a small sum of coordinates, as far as the work allows."""
        t, low = self.t, 0
        size = t.sum((x, 1) for x in self.reader.scope.values())
        with suppress(Undecided, Unsupported):
            for halving in range(_MOST_HALVINGS):
                high = t.substitution(model)(size).numbers[0]
                if low >= high:
                    break
                limit = (low + high) // 2 if halving else high - 1
                if (smaller := self.counterexample(t.at_most(size, t.number(limit)))) is None:
                    low = limit + 1
                else:
                    model = smaller
        return model

    def _move(self, model: Model) -> tuple[_Way, Model] | None:
        """A way that is open at a position, and the values of all of its variables."""
        t, at = self.t, self.t.substitution(model)
        for way in self._ways:
            query = Query(self.solver, at(way.formula), brief=True)
            if (chosen := query.model()) is not None:
                return way, {**model, **{x: chosen.get(x, t.zero) for x in way.unknowns}}
        return None

    def _exclude(self, way: _Way, terms: Model) -> None:
        put = self.t.substitution(terms)
        self.formulas.append(self.t.negation(put(way.formula)))
        if way.family is not None:
            self.witnesses.append(Witness(way.family, {x: put(y) for x, y in way.scope.items()}))

    def _by_quantifiers(self, limits: Sequence[Term]) -> Model | None:
        """The last resort: leave the choice of a move to Z3."""
        t, reader = self.t, self.reader
        self._opened, self._ways, self.witnesses = [], [], []
        self.formulas = [reader.test(self.obligation.counterexample, self.scope, self._opened)]
        return self.counterexample(t.all(limits))
