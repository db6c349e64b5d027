"""What the page asks about a whole game: its table, its law and its misère quotient."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from grundy.core import cells as marks
from grundy.core.budget import Budget
from grundy.core.compounds import DISJUNCTIVE, MEASURES, Compound, compound_named
from grundy.core.convention import Flags, Foreclosure, Race
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.integers import digits, length
from grundy.core.offers import Tame
from grundy.core.policy import SECOND
from grundy.core.values import Measure
from grundy.engines.offers import PeriodTheorem
from grundy.notation.numbers import read_size
from grundy.render.answers import Record, pattern_lines
from grundy.render.law_words import proof_in_words
from grundy.web.library import Library
from grundy.web.match import Match, Query

if TYPE_CHECKING:
    from grundy.planning.sizes import Box
    from grundy.questions.table import Tabulation

_MOST_CELLS = 2500
_LAW_REACH, _MISERE_LAW_REACH = (2000, 80, 15), 99
_MOST_MULTIPLIED, _MOST_CLASSES = 24, 200
# A quotient such as Nim's grows with its heaps for ever, and a few of them show how.
_TAME_HEAPS = 15
_POSITION_QUOTIENT_WORK = SECOND / 4
_WITHOUT_A_VALUE = {
    marks.NO_POSITION: "–",
    marks.WINS_AT_ONCE: "N",
    marks.INFINITE_WIN: "N",
    marks.INFINITE_DRAW: "D",
    marks.UNKNOWN: "?",
}


def _compound(query: Query) -> Compound | None:
    return compound_named(query.get("compound") or DISJUNCTIVE)


def _measure(compound: Compound | None) -> Measure:
    return next((of for of, its in MEASURES.items() if its is compound), "values")  # type: ignore[misc]


def table(library: Library, query: Query, budget: Budget) -> Record:
    """With `glance`, a misère table holds only what comes at once. With `fit`, a table of no
    given size goes on until its period has shown twice."""
    from grundy.questions.table import short_period

    name, misere, compound = query.get("game", ""), bool(query.get("misere")), _compound(query)
    game, box = library.reader.game(name), None
    form = compound and compound.convention(misere).form
    form = None if isinstance(form, Flags) else form  # those need only each part's outcome
    if game.space.listed is None:
        if game.coordinates not in (1, 2) or not library.has_table(name):
            return {"none": f"{game.name} has no table in one coordinate or two."}
        box = read_size(query.get("size") or ("99" if game.coordinates == 1 else "15,15"))
        if len(box) > 2 or math.prod(map(length, box)) > _MOST_CELLS:
            raise BadInput(f"the page shows up to {_MOST_CELLS:,} cells")
    found = _tabulate(game, box, misere, compound if form else None, "glance" in query, budget)
    period = None if misere or form else found.period or short_period(game, budget)
    if period and period.end <= _MOST_CELLS and "fit" in query and not query.get("size"):
        box = (range(min(max(found.cells.size, period.end + period.length), _MOST_CELLS)),)
        found = _tabulate(game, box, misere, None, False, budget)
    numbers: list[int] = found.cells.ravel()[:_MOST_CELLS].tolist()
    names = [[*map(game.presentation.show, (found.positions or ())[:_MOST_CELLS])]]
    return {
        "of": found.of,
        "named": box is None,
        "axes": names if box is None else [[*map(digits, side)] for side in box],
        "coordinates": game.space.names,
        "cells": [_cell_text(number, found.of, form) for number in numbers],
        "losing": [n >= 0 and (form.loses(n) if form else n == marks.P_CELL) for n in numbers],
        "total": found.cells.size,
        "preperiod": period and period.preperiod,
        "period": period and period.length,
    }


def _tabulate(
    game: Game,
    box: Box | None,
    misere: bool,
    compound: Compound | None,
    glance: bool,
    budget: Budget,
) -> Tabulation:
    from grundy.planning.viewpoint import compound_viewpoint
    from grundy.questions.table import Tabulation, table_from, tabulate

    if compound is not None:
        view = compound_viewpoint(game, compound.convention(misere))
        return table_from(view, game, box, misere, None, budget)
    if misere and box is not None and not game.offer(Tame):
        from grundy.questions.reachable_table import reachable_outcomes

        cells = reachable_outcomes(game, box, budget, glance)
        return Tabulation(game, "outcomes", misere, cells, box)
    return tabulate(game, box, "values", misere, None, budget)


def _cell_text(number: int, of: str, form: Race | Foreclosure | None) -> str:
    if number < 0:
        return _WITHOUT_A_VALUE[number]
    if isinstance(form, Foreclosure):
        shown = form.shown(number)
        return "!" if shown is None and number else "end" if shown is None else digits(shown)
    return marks.OUTCOME_LETTERS[number] if of == "outcomes" else digits(number)


def law(library: Library, query: Query, budget: Budget) -> Record:
    from grundy.questions.pattern import pattern

    name, misere, compound = query.get("game", ""), bool(query.get("misere")), _compound(query)
    game, of = library.reader.game(name), _measure(compound)
    adding = compound and (
        f"In the {compound.name} compound the player to move loses exactly when "
        f"{compound.misere_law if misere else compound.law}."
    )
    if game.coordinates is None or not library.has_table(name):
        return {"lines": [f"{game.name} has no table to find a law in."], "adding": adding}
    if compound is not None and isinstance(compound.normal.form, Foreclosure):
        return {"lines": ["No law of the foreclosed values is sought."], "adding": adding}
    reach = _LAW_REACH[min(game.coordinates, 3) - 1]
    if misere and of == "values" and not game.offer(Tame):
        from grundy.questions.reachable_table import reachable_pattern

        found = reachable_pattern(game, min(reach, _MISERE_LAW_REACH), budget)
    else:
        reach = reach if of == "values" else math.isqrt(reach) * 4
        found = pattern(game, of=of, misere=misere, upto=(reach,) * game.coordinates, budget=budget)
    lines = [*pattern_lines(found)]
    if found.certainty != "proved":
        lines.append("On the command line, grundy pattern looks further.")
    stated = found.outcomes or found
    proof = proof_in_words(stated, game.offer(Tame) if misere and of == "values" else None)
    if name not in library.own:  # the lines would be those of grundy's own source
        proof = [re.sub(r" \(lines? [^)]*\)| of lines? \d+(, \d+)*", "", said) for said in proof]
    return {
        "lines": lines,
        "adding": adding,
        "certainty": stated.certainty,
        "proof": proof,
    }


def quotient(library: Library, query: Query, budget: Budget) -> Record:
    """That of a game's heaps or, where it has none, of all that the position can lead to."""
    from grundy.questions import quotient as quotients
    from grundy.questions.reachable_table import hurried

    name = query.get("game", "")
    game, quick = library.reader.game(name), hurried(budget)
    start = {"game": name, "position": query.get("position", ""), "misere": "1"}
    try:
        if game.coordinates == 1 and not game.space.joins and library.has_table(name):
            quick.policy = quick.policy._replace(search_work=quick.policy.table_work)
            last = _TAME_HEAPS if game.offer(Tame) else _MOST_CLASSES - 1
            found = quotients.quotient(
                game, None if game.offer(PeriodTheorem) else last, budget=quick
            )
        else:
            quick.policy = quick.policy._replace(search_work=_POSITION_QUOTIENT_WORK)
            found = quotients.quotient(Match(library, start).position, budget=quick)
    except (BadInput, Infeasible) as error:
        return {"none": f"There is none to show: {error}."}
    names, shown = found.elements, found.pretending
    if found.period is not None and found.preperiod is not None:
        shown = shown[: found.preperiod + found.period]
    parts = range(len(shown)) if found.positions is None else found.positions
    return {
        "order": found.order,
        "presentation": found.presentation,
        "elements": names,
        "P": found.P,
        "table": found.table if found.order <= _MOST_MULTIPLIED else None,
        "ofHeaps": found.positions is None,
        "parts": [*map(str, parts[:_MOST_CLASSES])],
        "pretending": shown[:_MOST_CLASSES],
        "total": len(shown),
        "preperiod": found.preperiod,
        "period": found.period,
        "method": found.method,
        "complete": found.stopped is None,
    }
