"""The values of a coin game's heads, and how much their moves change those values by.

Whatever compiled code can't do exactly is left to Python, which reports a rule's mistakes.
"""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import accumulate, compress, count, filterfalse, islice
from operator import xor
from typing import TYPE_CHECKING, NoReturn

from grundy.core.advice import advice
from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, UNKNOWN, WINS_AT_ONCE
from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import brief
from grundy.core.moves import ascending
from grundy.core.policy import SECOND
from grundy.core.ruleset import Ruleset
from grundy.core.values import least_missing
from grundy.engines.offers import Program
from grundy.engines.rules.slowness import Slowness

if TYPE_CHECKING:
    from grundy.engines.rules.changes import ChangeKernel
    from grundy.engines.rules.kernel import RuleKernel
    from grundy.ir.lift import Lifted

# A set of coins, as its longest runs in ascending order.
Runs = tuple[range, ...]

# Compiled code packs a coin, or a value, into 24 bits.
LONGEST = (1 << 24) - 1
_FUEL = 30_000_000
_HEAD_WORK, _RUN_WORK = 5000, 4000
_COIN_BYTES, _OPTION_BYTES = 64, 136


class CoinTable:
    """`runs` gives a head's distinct moves, which `program` must mean too."""

    def __init__(
        self,
        game: Ruleset,
        runs: Callable[[int], Iterable[Runs]],
        program: Program | None,
        budget: Budget,
    ) -> None:
        self.game, self.runs, self.program, self.budget = game, runs, program, budget
        self.cells, self.size, self.largest = memoryview(array("i")), 0, 0
        self.prefixes, self.gaps = array("i", [0]), array("i")
        self.work, self.slowness = 0, Slowness(game.name)
        self.lifted: Lifted | None = None
        self.value_kernel: RuleKernel | None = None
        self.change_kernel: ChangeKernel | None = None

    def xor_over(self, coins: range) -> int:
        """The value of the heads on some coins. Raises BadInput if one is no coin."""
        coins = ascending(coins)
        self.grow(coins[-1] + 1)
        if len(coins) == 1 or coins.step > 1:
            cells = self.cells[coins.start : coins.stop : coins.step]
            if min(cells) < 0:
                self.refuse(next(coin for coin in coins if self.cells[coin] < 0))
            return reduce(xor, cells)
        return self.run_value(coins)

    def run_value(self, run: range) -> int:
        if (summed := len(self.prefixes) - 1) < run.stop:
            fresh = self.cells[summed : self.size]
            self.gaps.extend(compress(count(summed), map((0).__gt__, fresh)))
            self.prefixes.extend(islice(accumulate(fresh, xor, initial=self.prefixes[-1]), 1, None))
        if (gap := bisect_left(self.gaps, run.start)) < bisect_left(self.gaps, run.stop):
            self.refuse(self.gaps[gap])
        return self.prefixes[run.start] ^ self.prefixes[run.stop]

    def refuse(self, coin: int) -> NoReturn:
        """Meet again the mistake that left a coin without a value."""
        self.game.admit(coin)
        for _ in self.moves(coin):
            pass
        raise BadInput(f"{self.game.name} gave other options when asked again at {coin}")

    def moves(self, head: int) -> Iterator[tuple[Runs, int]]:
        """Each move of a head whose lower coins are in the table, and the value that it leaves."""
        limit = self.work + self.most_work
        for runs in self.runs(head):
            self.work += (work := _RUN_WORK * (1 + len(runs)))
            self.slowness.interpreted(work)
            self.budget.check()
            if self.work > limit:
                raise self.too_costly(head)
            yield runs, reduce(xor, map(self.run_value, runs), 0)

    @property
    def most_work(self) -> float:
        return self.budget.policy.search_work if self.budget.time_limit is None else math.inf

    def too_costly(self, head: int) -> Infeasible:
        return Infeasible(
            f"{self.game.name} has too many moves up to coin {brief(head)}"
            + advice("; a {} lets the work go on", "time_limit")
        )

    def sweep(self, task: str, heads: range, step: Callable[[range], int]) -> None:
        """Let `step` do some of the remaining heads at a time, while the end is in reach."""
        first, done = self.work, 0
        marked, marked_work = 0, first
        while done < len(heads):
            self.work += _HEAD_WORK
            likely = self.work + (len(heads) - done) * _HEAD_WORK
            if self.program is not None and likely > self.budget.policy.engines.compiled_rule_work:
                self.lift(self.program)
            done += step(heads[done:])
            if self.work - marked_work > SECOND // 4 and marked < done < len(heads):
                self.budget.report(task, done, len(heads))
                rest = (self.work - marked_work) / (done - marked) * (len(heads) - done)
                if self.work - first + rest > self.most_work and self.work - first > SECOND:
                    raise self.too_costly(heads[-1])
                marked, marked_work = done, self.work
            self.budget.check()

    def lift(self, program: Program) -> None:
        from grundy.ir.lift import Opaque

        self.program = None
        try:
            self.lifted = program.options(numpy_arrays=True)
        except Opaque as reason:
            self.slowness.not_compiled(reason.reason, reason.line)
        else:
            self.slowness.compiled()

    def grow(self, stop: int) -> None:
        if stop <= self.size:
            return
        if stop > LONGEST:
            raise Infeasible(f"{self.game.name} has a table only below coin {LONGEST:,}")
        if stop > len(self.cells):
            room = max(stop, 2 * len(self.cells))
            self.budget.require(room * _COIN_BYTES, f"a table of {brief(room)} coins")
            cells = memoryview(array("i", [UNKNOWN]) * room)
            cells[: self.size] = self.cells[: self.size]
            self.cells = cells
        space = self.game.space
        for coin in filterfalse(space.exists, range(self.size, stop) if space.has_gaps else ()):
            self.cells[coin] = NO_POSITION
        self.sweep("tabulating", range(self.size, stop), self.fill)

    def fill(self, heads: range) -> int:
        if self.lifted is None or not heads.start or not self.fill_natively(self.lifted, heads):
            head = self.size
            try:
                if self.cells[head] != NO_POSITION:
                    self.cells[head] = least_missing({value for _, value in self.moves(head)})
            except BadInput:
                if head:
                    raise
                self.cells[0] = NO_POSITION  # the rule may count its coins from 1
            self.largest, self.size = max(self.largest, self.cells[head]), head + 1
        return self.size - heads.start

    def fill_natively(self, lifted: Lifted, heads: range) -> bool:
        """Go as far as compiled code can. False says that the next head needs Python."""
        from grundy.engines.rules.kernel import RuleKernel, Stop

        kernel = self.value_kernel = self.value_kernel or RuleKernel(lifted)
        if self.largest >= kernel.size:
            kernel.reset(self.largest)
        status, stop, fuel = kernel.fill(
            self.cells, (len(self.cells),), heads.start, heads.stop, _FUEL
        )
        self.work += _FUEL - max(fuel, 0)
        fresh = self.cells[heads.start : stop].tolist()
        self.largest = max(self.largest, max(fresh, default=0))
        if WINS_AT_ONCE in fresh:
            self.size = heads.start + fresh.index(WINS_AT_ONCE)
            return False
        self.size = stop
        if status == Stop.VALUE_TOO_LARGE:
            kernel.reset(kernel.size)
            return True
        return stop > heads.start if status == Stop.OUT_OF_FUEL else status == Stop.DONE

    def changes(self, heads: range) -> Counter[int]:
        """For each XOR of the values before and after a move, how many moves have it."""
        heads = ascending(heads)
        self.xor_over(heads)
        found = Counter[int]()
        counts = array("q")

        def tally(rest: range) -> int:
            done, needs_python = 0, True
            if self.lifted is not None and self.largest < LONGEST:
                done, needs_python = self.tally_natively(self.lifted, rest, counts)
            if needs_python:
                own = self.cells[rest[done]]
                found.update(own ^ value for _, value in self.moves(rest[done]))
            return done + needs_python

        self.sweep("counting moves", heads, tally)
        found.update({change: counts[change] for change in compress(count(), counts)})
        return found

    def tally_natively(self, lifted: Lifted, heads: range, counts: array[int]) -> tuple[int, bool]:
        """How many heads were added to `counts`, and whether the next needs Python."""
        from grundy.engines.rules.changes import ChangeKernel
        from grundy.engines.rules.compiler import Stop

        kernel = self.change_kernel = self.change_kernel or ChangeKernel(lifted)
        if not counts:
            counts.frombytes(bytes(8 << self.largest.bit_length()))
            kernel.start(counts, kernel.size)
        run = range(heads.start, heads.stop if heads.step == 1 else heads.start + 1)
        status, stop, fuel = kernel.fill(self.cells, (len(self.cells),), run.start, run.stop, _FUEL)
        self.work += _FUEL - max(fuel, 0)
        if status == Stop.VALUE_TOO_LARGE:
            self.budget.require(2 * kernel.size * _OPTION_BYTES, "telling the moves apart")
            kernel.start(counts, 2 * kernel.size)
        stuck = status == Stop.OUT_OF_FUEL and stop == run.start
        return stop - run.start, stuck or status == Stop.ESCAPED
