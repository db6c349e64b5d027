"""Find a rule's move from its numbers, without listing the options before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from grundy.core.budget import Budget, ambient
from grundy.core.errors import Infeasible
from grundy.core.options import Labelled, Option, Parts, Split, State
from grundy.core.ruleset import Ruleset
from grundy.ir.law_terms import Definition, all_of, compare
from grundy.ir.nodes import Constant, Variable
from grundy.planning.moves.kinds import Equation, sorted_into_kinds
from grundy.planning.moves.smt import BySmt
from grundy.planning.proving import rules_of
from grundy.proofs.claim import Claim, Unproved

_MOST_ALIKE = 20


def solved_options(
    game: Ruleset, position: State, numbers: Sequence[int], parts: Parts | None
) -> Iterator[Option]:
    """The options that leave `parts`, or without those, whose label or parts have the `numbers`.

    Raises Infeasible last if there may be others.
    """
    place = position if type(position) is tuple else (position,)
    plain = len(place) == game.coordinates and all(type(n) is int for n in place)
    if not plain or isinstance(rules := rules_of(game), Unproved):
        raise Infeasible("the rule can't be solved for its moves")
    law = Definition(tuple(map(Variable, rules[0].coordinates)), Constant(0))
    claim = Claim(*rules, law, "values")
    kinds, gaps = sorted_into_kinds(claim, with_labels=True)
    solver, cut = BySmt(claim, ambient.get() or Budget()), False
    for kind in (kind for kind in kinds if not kind.wins):
        by_label = parts is None and kind.form is not None
        named = kind.label if by_label else tuple(chain.from_iterable(kind.parts))
        if len(named) == len(numbers):
            equal = (compare(x, "==", n) for x, n in zip(named, numbers, strict=True))
            equation = Equation(kind.unknowns, all_of([kind.legal, *equal]))
            solutions = list(islice(solver.solutions(equation, place, 0), _MOST_ALIKE))
            cut |= len(solutions) == _MOST_ALIKE
            for step in map(kind.step, solutions):
                option = Split(*step.parts)
                yield option if step.label is None else Labelled(step.label, option)
    missed = (solver.count(Equation((), condition), place, 0) for _, condition in gaps)
    if cut or any(kind.wins for kind in kinds) or any(missed):
        raise Infeasible("some of the rule's moves can't be solved for")
