"""A game's law, or failing that its table, as a program."""

import math
from typing import NamedTuple

from grundy.core.advice import advice
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.values import Quantity, check_quantity
from grundy.ir.law_terms import Definition
from grundy.laws.known import table_law
from grundy.laws.law import Law
from grundy.laws.overflow import without_overflow
from grundy.laws.parametric import ParametricLaw
from grundy.planning.sizes import Size, as_box, show_box, show_shape
from grundy.questions.pattern import game_pattern, varied_pattern
from grundy.questions.table import tabulate

_MOST_ENTRIES = 20_000_000


class LawProgram(NamedTuple):
    statement: Definition
    formula: str
    certainty: str


def law_program(
    game: Game, of: Quantity, misere: bool, upto: Size | None, budget: Budget
) -> LawProgram:
    check_quantity(of)
    box = None if upto is None else as_box(upto)
    # A program answers far beyond `upto`, so a conjecture is tested there all the same.
    found = game_pattern(game, of, misere, box, None, budget, tested=True)
    law, last = found._law, found.checked_to
    shape = tuple(n + 1 for n in (last if isinstance(last, tuple) else (last,)))
    if isinstance(law, Law):
        _require_small(law.hidden_entries)
        checked = f", checked up to {show_shape(shape)}" if shape != (1,) else ""
        return LawProgram(
            law.statement, found.formula, f"{found.certainty} ({found.method}{checked})"
        )
    if box is None:
        outcomes = advice("{} has one, and ", "of") if found.outcomes is not None else ""
        raise Infeasible(
            f"no law was found in the {found.of} of {game.name} up to {show_shape(shape)}; "
            + advice(outcomes + "a size in {} exports the table itself", "upto")
        )
    _require_small(math.prod(map(len, box)))
    table = tabulate(game, box, of, misere, None, budget)
    return LawProgram(
        table_law(table.cells, box, "outcomes" if misere else of).statement,
        f"none found; this is the table of {show_box(box)}",
        "proved (computed from the rules)",
    )


def varied_program(
    game: Game,
    names: tuple[str, ...],
    of: Quantity,
    misere: bool,
    upto: Size | None,
    budget: Budget,
    *,
    wraps: bool,
) -> LawProgram:
    """Where arithmetic `wraps` at 128 bits, the program is silent wherever that could happen."""
    if upto is not None:
        raise BadInput("varying makes its own small tables, so it takes no size")
    found = varied_pattern(game, names, of, misere, budget)
    if not isinstance(law := found._law, ParametricLaw):
        outcomes = advice("; {} has one", "of") if found.outcomes is not None else ""
        raise Infeasible(
            f"no law was found in the {found.of} of {game.name}: {found.method}{outcomes}"
        )
    statement, formula = law.statement, found.formula
    if wraps:
        statement, limits = without_overflow(law)
        formula += f". In 128 bits, only for {limits}" if limits else ""
    return LawProgram(statement, formula, f"{found.certainty} ({found.method})")


def _require_small(entries: int) -> None:
    if entries > _MOST_ENTRIES:
        raise Infeasible(f"a program can hold {_MOST_ENTRIES:,} values, and this needs {entries:,}")
