"""What an exported program rests on: a game's law, or the loop that builds its table."""

import math
from itertools import islice
from typing import NamedTuple

from grundy.core.advice import advice
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.integers import length
from grundy.core.notes import note
from grundy.core.offers import Tame
from grundy.core.options import State, unlabel
from grundy.core.period import Period
from grundy.core.values import Quantity, check_quantity
from grundy.ir import nodes as ir
from grundy.ir.law_terms import Definition
from grundy.ir.source import Opaque
from grundy.laws.known import table_law
from grundy.laws.law import Law
from grundy.laws.overflow import without_overflow
from grundy.laws.parametric import ParametricLaw
from grundy.planning.by_box import admitted
from grundy.planning.rule_programs import (
    RulePrograms,
    ends_near_zero,
    is_subtraction,
    rule_programs,
)
from grundy.planning.sizes import Box, show_box, show_shape
from grundy.planning.viewpoint import viewpoint
from grundy.questions.pattern import Pattern, game_pattern, varied_pattern
from grundy.questions.table import tabulate

_MOST_ENTRIES = 20_000_000
_MOST_OPTIONS_IN_A_TABLE = 10**9
# Within these, a subtraction game with many amounts is tabulated by bitmaps.
_BITMAP_HEAPS, _BITMAP_VALUES = 1 << 20, 480
_COMPUTED = "proved (computed from the rules)"


class TableLoop(NamedTuple):
    programs: RulePrograms
    first: int
    # The positions that the program answers for, or None for whichever it is asked about.
    box: Box | None
    # The value that is P, where outcomes are wanted.
    losing: int | None
    # Whether a position with no move has the value 1.
    misere: bool
    # Whether it is a subtraction game, whose amounts need only be listed once.
    subtracts: bool
    period: Period | None = None


class Basis(NamedTuple):
    cells: Definition | TableLoop
    formula: str
    certainty: str


class Export(NamedTuple):
    """What is asked for. With `sums`, `of` is "values" and `misere` is false."""

    game: Game
    varied: tuple[str, ...]
    of: Quantity
    misere: bool
    box: Box | None
    sums: bool
    budget: Budget

    def pattern(self) -> Pattern:
        game, of, misere, budget = self.game, self.of, self.misere, self.budget
        check_quantity(of)
        if not self.varied:
            # A program answers far beyond --upto, so a conjecture is tested there all the same.
            return game_pattern(game, of, misere, self.box, None, budget, tested=True)
        if self.box is not None:
            raise BadInput("varying makes its own small tables, so it takes no size")
        return varied_pattern(game, self.varied, of, misere, budget)

    def programs(self) -> RulePrograms:
        """Raises `Opaque`."""
        if self.box is not None and len(self.box) != self.game.coordinates:
            raise Opaque("its positions have no fixed number of coordinates")
        return rule_programs(self.game, self.varied)

    def basis(self, found: Pattern, *, wraps: bool) -> Basis:
        """Where arithmetic `wraps` at 128 bits, a law is silent wherever that could happen."""
        law, formula = found._law, found.formula
        if isinstance(law, ParametricLaw):
            statement, limits = without_overflow(law) if wraps else (law.statement, "")
            formula += f". In 128 bits, only for {limits}" if limits else ""
            return Basis(statement, formula, _certainty(found, checked=False))
        if isinstance(law, Law):
            _require_small(law.hidden_entries)
            return Basis(law.statement, formula, _certainty(found))
        return self._lawless(found)

    def shorter_basis(self, found: Pattern) -> Basis | None:
        """The loop in place of a long period. For single heaps it must also end in good time."""
        law = found._law
        if not isinstance(law, Law) or law.period is None:
            return None
        try:
            loop = self._loop()._replace(box=None, period=law.period)
        except Opaque:
            return None
        end = law.period.end
        small = end <= _BITMAP_HEAPS and max(law.period.run(range(end))) < _BITMAP_VALUES
        if not (loop.subtracts and small) and self._is_slow(end, end):
            if not self.sums:
                return None
            note(f"the program will be slow: it builds {end:,} values first", warning=True)
        formula = f"{found.formula}. The first {end} values are built from the rule"
        return Basis(loop, formula, _certainty(found))

    def _is_slow(self, last: State, cells: int) -> bool:
        """Whether a table lists too many options, if its last cell has twice the mean."""
        most = 2 * _MOST_OPTIONS_IN_A_TABLE // cells
        options = (option for _, option in map(unlabel, islice(self.game.options(last), most + 1)))
        return sum(length(x) if isinstance(x, range) else 1 for x in options) > most

    def _warn_if_slow(self, box: Box) -> None:
        corner, cells = tuple(side.stop - 1 for side in box), math.prod(side.stop for side in box)
        last = admitted(self.game, corner if len(box) > 1 else corner[0])
        if last is not None and self._is_slow(last, cells):
            note(
                f"the program will be slow: its table of {cells:,} values takes about a billion "
                "steps or more",
                warning=True,
            )

    def _lawless(self, found: Pattern) -> Basis:
        searched = f": {found.method}" if self.varied else f" up to {show_shape(_shape(found))}"
        lack = f"no law was found in the {found.of} of {self.game.name}{searched}"
        if found.outcomes is not None:
            only = "; only the outcomes have one, and a sum needs values"
            lack += only if self.sums else advice("; {} has one", "of")
        if self.varied and found.outcomes is not None:
            raise Infeasible(lack)
        try:
            loop = self._loop()
        except Opaque as error:
            if self.box is None:
                other = advice("; a size in {} exports the table itself", "upto")
                raise Infeasible(
                    f"{lack}. A program can't build the table, because {error}"
                    + ("" if self.varied else other)
                ) from None
            return self._table(self.box)
        if self.box is None:
            note(f"{lack}. The program builds the table as far as it is asked", warning=True)
        elif not loop.subtracts:
            self._warn_if_slow(self.box)
        extent = "as far as the input needs" if self.box is None else f"for {show_box(self.box)}"
        return Basis(loop, f"none found; the table is built from the rule, {extent}", _COMPUTED)

    def _loop(self) -> TableLoop:
        game, programs = self.game, self.programs()
        view = viewpoint(game, self.of, self.misere)
        misere = self.misere and not game.offer(Tame)
        for node in ir.walk(programs.options.program) if misere else ():
            if isinstance(node, ir.Parts) and tuple(map(type, node.parts)) != (ir.Position,):
                raise Opaque("in misère play a move that splits needs more than a table")
        if not ends_near_zero(game, self.varied, self.budget):
            raise Opaque("play may never end")
        losing = view.losing if view.of == "outcomes" else None
        subtracts = not misere and not game.space.first and is_subtraction(game, self.varied)
        return TableLoop(programs, game.space.first, self.box, losing, misere, subtracts)

    def _table(self, box: Box) -> Basis:
        _require_small(math.prod(map(len, box)))
        table = tabulate(self.game, box, self.of, self.misere, None, self.budget)
        statement = table_law(table.cells, box, "outcomes" if self.misere else self.of).statement
        return Basis(statement, f"none found; this is the table of {show_box(box)}", _COMPUTED)


def _shape(found: Pattern) -> tuple[int, ...]:
    last = found.checked_to
    return tuple(n + 1 for n in (last if isinstance(last, tuple) else (last,)))


def _certainty(found: Pattern, checked: bool = True) -> str:
    shape = _shape(found)
    extent = f", checked up to {show_shape(shape)}" if checked and shape != (1,) else ""
    return f"{found.certainty} ({found.method}{extent})"


def _require_small(entries: int) -> None:
    if entries > _MOST_ENTRIES:
        raise Infeasible(f"a program can hold {_MOST_ENTRIES:,} values, and this needs {entries:,}")
