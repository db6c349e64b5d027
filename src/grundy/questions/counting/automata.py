"""Counts from the automaton of a law and a condition, which reads the digits of a position."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from itertools import count, pairwise, product
from operator import add

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import N_CELL, NO_POSITION
from grundy.core.errors import Infeasible
from grundy.engines.automata.decider import Decider
from grundy.engines.counting.digits import DigitWalk, Monomial
from grundy.engines.counting.work import Work
from grundy.ir.arithmetic import TRUE
from grundy.ir.law_terms import Definition, Shortcut, all_of, binary, compare, fold
from grundy.ir.logic import Moves
from grundy.ir.nodes import Binary, Condition, Constant, Number, Variable
from grundy.ir.terms import substitute
from grundy.laws.law import Law, coordinates
from grundy.planning.sizes import Box
from grundy.proofs.automata.numerations import choose_numeration
from grundy.proofs.automata.pieces import Irregular
from grundy.proofs.automata.statement import Statement
from grundy.proofs.automata.translation import scope_of
from grundy.proofs.claim import Claim
from grundy.proofs.obligations import Cell
from grundy.questions.counting.selection import Selection, Source, Tally, tally_of

_MOST_DEGREE, _MOST_HEAPS = 12, 6
Polynomial = Mapping[Monomial, int]


class Digits(Source):
    """`valid` tells the positions from the other cells of the table."""

    def __init__(self, law: Law, valid: Condition, budget: Budget) -> None:
        super().__init__(law.of, budget)
        self.valid, self.variables = valid, coordinates(len(law.variables))
        body = law.statement.body
        self.law = Definition(law.variables, body.stated if isinstance(body, Shortcut) else body)
        self.work = Work(budget, budget.policy.question_work, "its automaton is too large")

    def tally(self, selection: Selection) -> Tally:
        box, where, addend = selection
        with self._stating(where) as statement:
            counts, here = self._cells(statement, box), Cell(self.variables)
            if statement.graph is not None:
                counts[0] = self._walk(statement, compare(here, "==", 0), box).count()
                counts[N_CELL] = self._walk(statement, compare(here, ">", 0), box).count()
            self._check(statement, counts, box)
            found = tally_of(counts, self.of)
            return (
                found if addend is None else found._replace(sum=self._sum(statement, addend, box))
            )

    def counts(self, box: Box) -> Counter[int]:
        with self._stating(TRUE) as statement:
            assert statement.graph is not None
            counts, base = self._cells(statement, box), statement.base
            walk = DigitWalk(
                statement.graph.automaton, statement.decider.numeration, box, self.work
            )
            for code, times in walk.histogram().items():
                counts[next(v for v in count() if base**v == code) if base else code] = times
            self._check(statement, counts, box)
        return counts

    def sums(self, box: Box, heaps: int, total: int | None, unordered: bool) -> Tally:
        if not 2 <= heaps <= _MOST_HEAPS or len(box) > 1:
            raise Infeasible("")
        parts = [Variable(f"heap{place}") for place in range(heaps)]
        with self._stating(TRUE) as statement:
            if any(n for cell, n in self._cells(statement, box).items() if cell != NO_POSITION):
                raise Infeasible("some heaps have no value")
            first, *others = cells = [Cell((part,)) for part in parts]
            allowed = [compare(cell, ">=", 0) for cell in cells]
            allowed += [compare(x, "<=", y) for x, y in pairwise(parts) if unordered]
            allowed += [] if total is None else [compare(fold("+", parts), "==", total)]
            cancel = compare(first, "==", fold("^", others))
            every, losing = (
                self._walk(statement, all_of(each), box * heaps, parts).count()
                for each in (allowed, [*allowed, cancel])
            )
        return Tally(losing, every - losing)

    @contextmanager
    def _stating(self, where: Condition) -> Iterator[Statement]:
        names = tuple(x.name for x in self.variables)
        claim = Claim(Moves(names, (), (), {}), all_of([self.valid, where]), self.law, self.of)
        allowance = Allowance(self.budget, self.budget.policy.question_work)
        try:
            yield Statement(claim, Decider(choose_numeration(claim), allowance))
        except Irregular as error:
            raise Infeasible(f"no automaton counts them, because {error}") from None
        except RecursionError:
            raise Infeasible("the terms are nested too deeply for automata") from None

    def _cells(self, statement: Statement, box: Box) -> Counter[int]:
        """The counts of the cells that have an automaton each."""
        numeration = statement.decider.numeration
        walks = {
            cell: DigitWalk(stored.automaton, numeration, box, self.work)
            for cell, stored in statement.cells.items()
        }
        return Counter({cell: walk.count() for cell, walk in walks.items()})

    def _check(self, statement: Statement, counts: Counter[int], box: Box) -> None:
        """Raise unless the cells account for every position once."""
        inside = DigitWalk(statement.inside.automaton, statement.decider.numeration, box, self.work)
        if counts.total() != inside.count():
            raise Infeasible("its law does not cover the whole range")

    def _walk(
        self, statement: Statement, holds: Condition, box: Box, tracks: list[Variable] | None = None
    ) -> DigitWalk:
        names, decider = [x.name for x in tracks or self.variables], statement.decider
        automaton = decider.automaton(statement.formula(holds, scope_of(names)), names)
        return DigitWalk(automaton, decider.numeration, box, self.work)

    def _sum(self, statement: Statement, addend: Number, box: Box) -> int:
        """A part that is not a polynomial gets a track, and another for where it is negative."""
        tracks, holds = list(self.variables), [compare(Cell(self.variables), "==", 0)]

        def track(term: Number) -> Variable:
            tracks.append(Variable(f"part{len(tracks)}"))
            holds.append(compare(tracks[-1], "==", term))
            return tracks[-1]

        changes: dict[Number, Number] = {}
        for part in dict.fromkeys(_unexpanded(addend)):
            if self._walk(statement, all_of([holds[0], compare(part, "<", 0)]), box).count():
                sides = (binary(side, "max", 0) for side in (part, binary(0, "-", part)))
                changes[part] = Binary("-", *map(track, sides))
            else:
                changes[part] = track(part)
        polynomial = _expanded(substitute(addend, changes), tracks)
        return self._walk(statement, all_of(holds), box, tracks).total(polynomial)


def _unexpanded(term: Number) -> Iterator[Number]:
    match term:
        case Binary("+" | "-" | "*", left, right) | Binary("**", left, Constant() as right):
            yield from (*_unexpanded(left), *_unexpanded(right))
        case Constant() | Variable():
            pass
        case _:
            yield term


def _expanded(term: Number, tracks: list[Variable]) -> Polynomial:
    match term:
        case Binary("**", base, Constant(exponent)):
            factors = [_expanded(base, tracks)] * min(exponent, _MOST_DEGREE + 1)
            return reduce(_times, factors, _expanded(Constant(1), tracks))
        case Binary("*", left, right):
            return _times(_expanded(left, tracks), _expanded(right, tracks))
        case Binary(sign, left, right):
            found = Counter(_expanded(left, tracks))
            (found.update if sign == "+" else found.subtract)(_expanded(right, tracks))
            return found
        case Constant(value):
            return {(0,) * len(tracks): value}
    return {tuple(int(x == term) for x in tracks): 1}


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    found = Counter[Monomial]()
    for (first, weight), (second, other) in product(left.items(), right.items()):
        found[tuple(map(add, first, second))] += weight * other
    if max(map(sum, found)) > _MOST_DEGREE:
        raise Infeasible(f"a polynomial's degree is above {_MOST_DEGREE}")
    return found
