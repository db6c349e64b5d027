"""A game as a component of a compound, whose numbers take the place of Grundy values."""

import math
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.convention import Convention, Race
from grundy.core.joint_moves import compound_options, literal_form
from grundy.core.offers import Interpreted, OptionCost, StoredAs, UserCode
from grundy.core.options import Option, State, Step
from grundy.core.position import Position
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.engines.grids.grid_table import GridTable
from grundy.engines.offers import Families, PeriodTheorem, Program, Tabulator
from grundy.engines.tables.periods import rising_period, window_period
from grundy.engines.tables.table import Proof, Table
from grundy.engines.takes.amounts import Amounts
from grundy.games.heap_programs import heap_program, two_part_totals, window_of
from grundy.ir.logic import Moves

_OPTION_WORK = 500
_SPLITS_SOUGHT = 10


class Numbered(Ruleset):
    """It offers its convention, and only what holds of the game under any convention."""

    def __init__(self, game: Ruleset, convention: Convention) -> None:
        assert convention.form is not None
        literal_form(Position(((game, ()),)))
        self.game, self.convention, self.form = game, convention, convention.form
        self.name, self.space, self.presentation = game.name, game.space, game.presentation

    def admit(self, position: State) -> State:
        return self.game.admit(position)

    @property
    def key(self) -> Hashable:
        return self.game, self.form

    def options(self, position: State) -> Iterator[Option]:
        game = self.game
        options = game.options(game.for_misere((position,))[0] if game.space.joins else position)
        return compound_options(game, options, self.convention.is_short)

    def splits_with(self, position: State, values: Valuation, number: int) -> Iterator[Step]:
        """A few splits whose larger part has a number, however far down the options they lie."""
        for total in two_part_totals(self.game, position):
            larger = values.heaps_with(number, range(total // 2 + 1, total))
            yield from (Step((total - heap, heap)) for heap in islice(larger, _SPLITS_SOUGHT))

    def strategies(self) -> Iterator[object]:
        game, short = self.game, self.convention.is_short
        yield from (self.convention, OptionCost(_OPTION_WORK))
        yield from filter(None, map(game.offer, (OptionCost, UserCode, Amounts)))
        identity, _ = game.offer(StoredAs) or StoredAs(lambda: game.name)
        yield StoredAs(lambda: f"{'misère ' * self.form.misere}{self.form.name} {identity()}")
        if game.space.joins:
            return  # all else that a coin game offers rests on a normal-play reduction
        yield from filter(None, [game.offer(Program)])
        if (code := game.offer(Interpreted)) is not None:
            yield Interpreted(
                lambda position: compound_options(game, code.unchecked(position), short),
                code.check,
                code.lines_an_option + 20,
            )
        if (families := game.offer(Families)) is not None:
            yield families
        elif (program := heap_program(game, None)) is not None:
            yield Families(partial(_moves, program))
        if heap_program(game, 1) is not None:
            yield Tabulator(partial(_HeapTable, self))
        if (window := window_of(game)) is not None:
            yield PeriodTheorem(partial(_prove_period, *window, isinstance(self.form, Race)))


def _moves(program: Program) -> Moves:
    from grundy.ir.families import moves_of

    return moves_of(program.options())


class _HeapTable(GridTable):
    """The program holds the amounts below some size, so each step of growth has its own."""

    def __init__(self, game: Numbered, budget: Budget) -> None:
        super().__init__(game, budget, game.convention)
        self.rules, self.allowance = game.game, Allowance(budget, math.inf)

    def fill(self, shape: Shape) -> None:
        self.program = heap_program(self.rules, shape[0])
        if self.kernel is not None and self.program is not None:
            self.largest = max(self.largest, self.kernel.size - 1)
            self.kernel = None  # or else it would be kept, with the amounts of the last step
            self.kernel, self.program = self.kernel_for(self.program), None
        super().fill(shape)


def _prove_period(parts: int, longest_take: int, may_rise: bool, table: Table) -> Proof | None:
    """Guy and Smith's argument matches options, so it holds under any convention.

    Where nothing splits, it allows a rise too: adding an even number to the remoteness or suspense
    of every option adds that number to the position's own.
    """
    if (found := window_period(table, parts, longest_take)) is not None:
        return Proof(found[0], "Guy-Smith window", found[1])
    period = rising_period(table, table.size // 2) if may_rise and parts == 1 else None
    if period is None:
        return None
    laps = 1 + period.saltus % 2
    last = max(1, period.preperiod) + (2 * laps - 1) * period.length + longest_take
    return Proof(period, "Guy-Smith window, with an even rise", last) if last < table.size else None
