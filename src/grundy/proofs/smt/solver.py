"""Put queries to Z3, within an allowance."""

from __future__ import annotations

import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import z3

from grundy.core.allowance import Allowance
from grundy.core.policy import SECOND
from grundy.proofs.smt.script import FIRST_POWERS, Script
from grundy.proofs.smt.terms import Term, Terms
from grundy.proofs.smt.window import NoWindow, Window

Model = Mapping[Term, Term]

# Nominal nanoseconds: for a unit of Z3's count, a query, a line of it, and a term that is made.
_UNIT, _QUERY, _LINE, _TERM = 300, 1_000_000, 15_000, 5_000
_TERMS_AT_ONCE = 2000
_MOST_UNITS = 2**32 - 1
# A query that is not linear may have no answer, so it can't take everything.
_HARD_TRIES, _HARD_UNITS = 2, 4_000_000
_PATIENCE = 0.2
_SLOWEST = 3  # times a query's nominal work
# Below this, Z3 is quick enough.
_MANY_FORMULAS = 12


class Undecided(Exception):
    """Z3 gave no answer. With `spent`, more work might have got one."""

    def __init__(self, *, spent: bool) -> None:
        self.spent = spent


class Solver:
    """The terms and the Z3 context of one proof. Z3 runs in a thread, so that it can be stopped."""

    def __init__(self, allowance: Allowance, thread: ThreadPoolExecutor) -> None:
        self.allowance, self.thread = allowance, thread
        self.context = z3.Context()
        self._made = self._counted = 0
        self.used_window = False
        self.terms = Terms(self._make_one)

    def _make_one(self) -> None:
        self._made += 1
        if self._made % _TERMS_AT_ONCE == 0:
            self.spend(_TERM * _TERMS_AT_ONCE)

    def spend(self, work: float) -> None:
        self.allowance.spend(work)
        self.allowance.budget.check()
        if self.allowance.left <= 0:
            raise Undecided(spent=True)

    def check(self, solver: z3.Solver, units: int) -> bool:
        """Whether a solver's assertions have a model."""
        allowed = int(min(self.allowance.left / _UNIT + 1, units))
        solver.set(rlimit=allowed, ctrl_c=False)
        budget, clock = self.allowance.budget, time.process_time()
        # Z3's count can all but stop in arithmetic on huge numbers, so time bounds a query too.
        end = clock + _PATIENCE + _SLOWEST * allowed * _UNIT / SECOND
        running = self.thread.submit(solver.check)
        try:
            while not wait([running], _PATIENCE).done and clock < end:
                earlier, clock = clock, time.process_time()
                budget.delegated_seconds += min(clock - earlier, _PATIENCE)
                self.spend(0)
        finally:
            while not running.done():
                self.context.interrupt()
                wait([running], _PATIENCE)
        answer, count = running.result(), solver.statistics().get_key_value("rlimit count")
        self.allowance.spend((count - self._counted) * _UNIT)
        self._counted = count
        if answer == z3.unknown:
            raise Undecided(spent=self.allowance.left <= 0)
        return bool(answer == z3.sat)


class Query:
    """Formulas that hold together. More can be added after a model is found.

    A `brief` one is expected to have few cases, which are quicker to try than to send to Z3.
    """

    def __init__(self, solver: Solver, *formulas: Term, brief: bool = False) -> None:
        self.solver, self.formulas, self._brief = solver, list(formulas), brief
        self.script = Script(solver.terms)
        self._z3: z3.Solver | None = None
        self._written = self._sent = 0
        self._window: Window | None = Window(solver.terms, solver.spend)

    def model(self) -> Model | None:
        """Values of the free variables. They may be spurious if a power has a large exponent."""
        found: Model | None
        if self._window is not None and (self._brief or len(self.formulas) >= _MANY_FORMULAS):
            try:
                found = self._window.model(self.formulas)
            except NoWindow:
                self._window = None
            else:
                self.solver.used_window |= found is None and not self._brief
                return found
        t, found = self.solver.terms, self._any_model()
        if found is None or not self.script.powers:
            return found
        exact = (t.at_most(x.args[0], t.number(FIRST_POWERS), -1) for x in self.script.powers)
        return Query(self.solver, *self.formulas, *exact)._any_model() or found

    def _any_model(self) -> Model | None:
        solver, script = self.solver, self.script
        if solver.terms.false in self.formulas:
            return None
        for formula in self.formulas[self._written :]:
            script.add(formula)
        self._written = len(self.formulas)
        if not (script.nonlinear or script.quantified):
            return self._ask(_MOST_UNITS)
        # Such a search is lucky soon or never, so it gets more than one fresh start.
        for seed in range(_HARD_TRIES):
            self._start(seed)
            with suppress(Undecided):
                return self._ask(_HARD_UNITS)
        raise Undecided(spent=solver.allowance.left <= 0)

    def _start(self, seed: int) -> z3.Solver:
        # The default solver would switch tactics by the clock, and results would not repeat.
        self._z3, self._sent = z3.SimpleSolver(ctx=self.solver.context), 0
        self._z3.set(random_seed=seed)
        return self._z3

    def _ask(self, units: int) -> Model | None:
        solver, lines = self.solver, self.script.lines
        asked = self._start(0) if self._z3 is None else self._z3
        solver.spend(_QUERY + _LINE * (len(lines) - self._sent))
        asked.from_string("\n".join(lines[self._sent :]))
        self._sent = len(lines)
        if not solver.check(asked, units):
            return None
        model = asked.model()
        return {
            term: solver.terms.number(model.eval(z3.Int(name, solver.context), True).as_long())
            for term, name in self.script.variables.items()
        }
