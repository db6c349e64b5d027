"""Turn formulas into automata (Büchi and Bruyère's decision procedure)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from grundy.core.allowance import Allowance
from grundy.engines.automata import formulas, relations
from grundy.engines.automata.automaton import (
    Automaton,
    charge,
    combine,
    from_steps,
    minimise,
    project,
)
from grundy.engines.automata.formulas import Formula
from grundy.engines.automata.numeration import Numeration


class Decider:
    """Remembers the automata that it builds. They accept only greedy digits on every track.

    Its methods raise `Infeasible` when the allowance is spent, or an automaton is too large.
    """

    def __init__(self, numeration: Numeration, allowance: Allowance) -> None:
        self.numeration, self.allowance = numeration, allowance
        self._built: dict[Formula, Automaton] = {}
        self._universes = [from_steps(numeration.radix, 0, lambda _: 0, lambda _: True)]

    def automaton(self, formula: Formula, names: Sequence[str] | None = None) -> Automaton:
        """The least automaton of a formula, with a track for each name, or each free variable."""
        if formula not in self._built:
            self._built[formula] = self._build(formula)
        if names is None or tuple(names) == formula.free:
            return self._built[formula]
        return self._greedy(self._spread(formula, names))

    def least(self, formula: Formula, names: Sequence[str]) -> tuple[int, ...] | None:
        """A solution with fewest digits, and of those the first when read from the highest."""
        if self.automaton(formula).empty:
            return None
        word = self.automaton(formula, names).least_word()
        return None if word is None else self.numeration.numbers(word, len(names))

    def _build(self, formula: Formula) -> Automaton:
        free, allowance = formula.free, self.allowance
        match formula:
            case formulas.Linear(names, weights, equal, bound):
                # Comparisons that differ only in their names share an automaton.
                plain = tuple(f"{place:03}" for place in range(len(names)))
                if names != plain:
                    return self.automaton(formulas.Linear(plain, weights, equal, bound))
                found = relations.linear(self.numeration, weights, equal, bound, allowance)
                return self._greedy(minimise(found, allowance))
            case formulas.Rows(names, rows):
                charge(allowance, 0, 60 * len(rows))
                found = relations.finite(self.numeration, len(names), rows)
            case formulas.Accepted(names, found):
                pass
            case formulas.Negation(body):
                found = self.automaton(body).complement()
                return self._greedy(found) if self.numeration.b else found
            case formulas.Projection(name, body):
                return project(self.automaton(body), body.free.index(name), allowance)
            case formulas.Conjunction(parts):
                return self._joined(parts, np.logical_and, free) if parts else self._universe(0)
            case formulas.Disjunction(parts):
                if not parts:
                    return self._universe(0).complement()
                found = self._joined(parts, np.logical_or, free)
                return self._greedy(found) if self.numeration.b else found
        return self._greedy(found.spread(list(map(free.index, names)), len(free)))

    def _joined(
        self, parts: Sequence[Formula], connective: np.ufunc, free: Sequence[str]
    ) -> Automaton:
        found, names = self.automaton(parts[0]), parts[0].free
        for part in parts[1:]:
            if found.empty and connective is np.logical_and:
                break
            wider = tuple(sorted({*names, *part.free}))
            found = found.spread(list(map(wider.index, names)), len(wider))
            found = combine(found, self._spread(part, wider), connective, self.allowance)
            names = wider
        return found.spread(list(map(free.index, names)), len(free))

    def _spread(self, formula: Formula, names: Sequence[str]) -> Automaton:
        return self.automaton(formula).spread(list(map(names.index, formula.free)), len(names))

    def _greedy(self, automaton: Automaton) -> Automaton:
        return combine(automaton, self._universe(automaton.tracks), np.logical_and, self.allowance)

    def _universe(self, tracks: int) -> Automaton:
        while (count := len(self._universes)) <= tracks:
            earlier = self._universes[-1].spread(range(count - 1), count)
            last = relations.greedy(self.numeration).spread([count - 1], count)
            self._universes.append(combine(earlier, last, np.logical_and, self.allowance))
        return self._universes[tracks]
