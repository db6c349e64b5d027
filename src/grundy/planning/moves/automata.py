"""Solve equations by automata: one serves every position, whose digits are then read into it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.engines.automata.automaton import Automaton
from grundy.engines.automata.decider import Decider
from grundy.ir.nodes import Constant
from grundy.ir.terms import substitute
from grundy.planning.moves.kinds import TARGET, Equation, Numbers
from grundy.proofs.automata.numerations import choose_numeration
from grundy.proofs.automata.pieces import Irregular
from grundy.proofs.automata.statement import Statement
from grundy.proofs.automata.translation import scope_of
from grundy.proofs.claim import Claim

# For each place of a word, the states from which it can be finished, and in how many ways.
Ways = list[dict[int, int]]


class ByAutomata:
    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim = claim
        self.allowance = Allowance(budget, budget.policy.optional_work)
        self.readers: dict[Equation, _Reader] = {}
        self.obstacles: dict[Equation, str] = {}

    def solutions(self, equation: Equation, place: Numbers, target: int) -> Iterator[Numbers]:
        reader, word = self.prepared(equation, place, target)
        for rest in reader.completions(word):
            yield self.statement.decider.numeration.numbers(rest, len(equation.unknowns))

    def count(self, equation: Equation, place: Numbers, target: int) -> int:
        reader, word = self.prepared(equation, place, target)
        return reader.ways(word)[0].get(0, 0)

    @cached_property
    def statement(self) -> Statement:
        statement = Statement(self.claim, Decider(choose_numeration(self.claim), self.allowance))
        if not statement.decider.automaton(statement.ill_defined()).empty:
            raise Irregular("the law gives some position no one cell")
        return statement

    def prepared(
        self, equation: Equation, place: Numbers, target: int
    ) -> tuple[_Reader, list[int]]:
        """The equation's automaton, and the word of what is given."""
        if equation in self.obstacles:
            raise Infeasible(self.obstacles[equation])
        try:
            statement, asked = self.statement, equation
            given = dict(zip(statement.names, place, strict=True))
            if statement.graph is None or statement.base:
                # The values are few, or are logarithms: each target has an automaton of its own.
                condition = substitute(equation.condition, {TARGET: Constant(target)})
                asked = equation._replace(condition=condition)
            else:
                given[TARGET.name] = target
            if asked not in self.readers:
                names = (*given, *asked.unknowns)
                formula = statement.formula(asked.condition, scope_of(names))
                automaton = statement.decider.automaton(formula, names)
                self.readers[asked] = _Reader(automaton, len(asked.unknowns))
                self.allowance.spent = 0
        except (Irregular, Infeasible, RecursionError) as error:
            self.obstacles[equation] = f"no automaton reads them, because {error}"
            raise Infeasible(self.obstacles[equation]) from None
        reader = self.readers[asked]
        return reader, reader.padded(statement.decider.numeration.word(list(given.values())))


class _Reader:
    """An automaton whose first tracks are given, as a word, and whose last are sought."""

    def __init__(self, automaton: Automaton, sought: int) -> None:
        table = automaton.table
        self.table = table.reshape(len(table), -1, automaton.radix**sought)
        self.accepting = automaton.accepting
        self.live = self.accepting | (table != np.arange(len(table))[:, None]).any(axis=1)
        self._edges: dict[tuple[int, int], list[tuple[int, int]]] = {}

    def edges(self, state: int, given: int) -> list[tuple[int, int]]:
        """Each sought letter that may go with a given one, and the state that they lead to."""
        if (state, given) not in self._edges:
            row = self.table[state, given]
            letters = np.flatnonzero(self.live[row]).tolist()
            self._edges[state, given] = [(letter, int(row[letter])) for letter in letters]
        return self._edges[state, given]

    def padded(self, word: list[int]) -> list[int]:
        """The word, after enough zeros for the longest solution."""
        starts, queue = {0}, [0]
        for state in queue:
            fresh = {after for _, after in self.edges(state, 0)} - starts
            starts |= fresh
            queue += fresh
        useful, size = set(self.ways(word, starts)[0]), -1
        while size < (size := len(useful)):
            useful |= {s for s in starts if any(after in useful for _, after in self.edges(s, 0))}
        states, zeros = {after for letter, after in self.edges(0, 0) if letter} & useful, 0
        while states:
            if (zeros := zeros + 1) > len(useful):
                raise Infeasible("there is no end to them")
            states = {after for state in states for _, after in self.edges(state, 0)} & useful
        return [0] * zeros + word

    def ways(self, word: list[int], starts: set[int] | None = None) -> Ways:
        layers = [starts or {0}]
        for given in word:
            layers.append({after for state in layers[-1] for _, after in self.edges(state, given)})
        ways = [{state: 1 for state in layers.pop() if self.accepting[state]}]
        for given, layer in zip(reversed(word), reversed(layers), strict=True):
            later = ways[-1]
            counts = ((s, sum(later.get(t, 0) for _, t in self.edges(s, given))) for s in layer)
            ways.append({state: count for state, count in counts if count})
        return ways[::-1]

    def completions(self, word: list[int]) -> Iterator[list[int]]:
        """Each word of the sought tracks that is accepted with the given one, in order."""
        ways = self.ways(word)
        for rank in range(ways[0].get(0, 0)):
            state, letters = 0, []
            for given, later in zip(word, ways[1:], strict=True):
                for letter, after in self.edges(state, given):
                    if rank < later.get(after, 0):
                        state = after
                        letters.append(letter)
                        break
                    rank -= later.get(after, 0)
            yield letters
