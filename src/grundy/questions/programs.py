"""A game's law, or failing that its table, as a program."""

import math
from typing import NamedTuple

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, WINS_AT_ONCE
from grundy.core.errors import Infeasible
from grundy.core.game import Game
from grundy.core.values import Quantity
from grundy.laws.law import Program
from grundy.laws.words import COORDINATES, listing
from grundy.questions.pattern import holds_far_out, pattern
from grundy.questions.sizes import Box, Size, as_box, show_box, show_shape
from grundy.questions.table import tabulate, viewpoint

_MOST_ENTRIES = 20_000_000


class LawProgram(NamedTuple):
    program: Program
    formula: str
    certainty: str


def law_program(
    game: Game, of: Quantity, misere: bool, upto: Size | None, budget: Budget
) -> LawProgram:
    source, _, losing = viewpoint(game, of, misere)
    found = pattern(game, of=of, misere=misere, upto=upto, budget=budget)
    law, last = found._law, found.checked_to
    shape = tuple(n + 1 for n in (last if isinstance(last, tuple) else (last,)))
    # A program answers far beyond --upto, so a conjecture is tested there all the same.
    untested = found.certainty == "conjectured" and upto is not None and not losing
    if law is not None and (not untested or holds_far_out(law, found.of, source, shape, budget)):
        _require_small(law.hidden_entries)
        checked = f", checked up to {show_shape(shape)}" if shape != (1,) else ""
        return LawProgram(
            law.program(), found.formula, f"{found.certainty} ({found.method}{checked})"
        )
    if upto is None:
        outcomes = "--of outcomes has one, and " if found.outcomes is not None else ""
        raise Infeasible(
            f"no law was found in the {found.of} of {game.name} up to {show_shape(shape)}; "
            f"{outcomes}--upto SIZE exports the table itself"
        )
    box = as_box(upto)
    _require_small(math.prod(map(len, box)))
    cells = tabulate(game, box, of, misere, None, budget).cells.astype(np.int64)
    cells[cells < WINS_AT_ONCE] = NO_POSITION
    program = Program(_lookup(box), {"TABLE": cells.ravel().tolist()})
    return LawProgram(
        program,
        f"none found; this is the table of {show_box(box)}",
        "proved (computed from the rules)",
    )


def _require_small(entries: int) -> None:
    if entries > _MOST_ENTRIES:
        raise Infeasible(f"a program can hold {_MOST_ENTRIES:,} values, and this needs {entries:,}")


def _lookup(box: Box) -> str:
    names = "n" if len(box) == 1 else COORDINATES[: len(box)]
    outside, place = [], "0"
    for name, side in zip(names, box, strict=True):
        outside += [f"{name} < {side.start}", f"{name} >= {side.stop}"]
        place = (
            (f"({place}) * {len(side)} + " if place != "0" else "")
            + name
            + (f" - {side.start}" if side.start else "")
        )
    return f"""
def law({listing(names)}):
    if {" or ".join(outside)}:
        return {NO_POSITION}
    return TABLE[{place}]
"""
