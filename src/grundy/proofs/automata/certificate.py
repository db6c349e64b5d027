"""A proof by automata as JSON, for another tool to repeat."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

from grundy.engines.automata import formulas
from grundy.engines.automata.automaton import Automaton
from grundy.engines.automata.formulas import Formula
from grundy.engines.automata.numeration import Numeration

_READING = (
    "Variables are natural numbers, written greedily with the highest digit first, in place values "
    "1, a, ... where U(i+1) = a U(i) + b U(i-1). An automaton starts in state 0 and reads its "
    "numbers together; a letter is their digits as one number, with the first number's highest. "
    "A formula refers to automata and to earlier formulas by their places. The law is proved if no "
    "formula of `unsatisfiable` has a solution."
)


def certificate(
    numeration: Numeration, coordinates: Sequence[str], steps: Iterable[tuple[str, Formula]]
) -> str:
    """Each step is a statement in words, and the formula of its counterexamples."""
    automata: dict[tuple[Automaton, str], int] = {}
    places: dict[Formula, int] = {}
    written: list[dict[str, object]] = []

    def place(formula: Formula) -> int:
        if formula not in places:
            written.append(entry(formula))
            places[formula] = len(places)
        return places[formula]

    def entry(formula: Formula) -> dict[str, object]:
        match formula:
            case formulas.Linear(names, weights, equal, bound):
                return {"weights": weights, "of": names, "equal" if equal else "at_most": bound}
            case formulas.Rows(names, rows):
                return {"rows": rows, "of": names}
            case formulas.Accepted(names, automaton, meaning):
                number = automata.setdefault((automaton, meaning), len(automata))
                return {"automaton": number, "of": names}
            case formulas.Negation(body):
                return {"not": place(body)}
            case formulas.Projection(name, body):
                return {"exists": name, "in": place(body)}
        assert isinstance(formula, formulas.Conjunction | formulas.Disjunction)
        connective = "and" if isinstance(formula, formulas.Conjunction) else "or"
        return {connective: list(map(place, formula.parts))}

    unsatisfiable = [{"shows": words, "formula": place(formula)} for words, formula in steps]
    tables = [
        {"meaning": meaning, "next": a.table.tolist(), "accepts": a.accepting.nonzero()[0].tolist()}
        for a, meaning in automata
    ]
    return json.dumps(
        {
            "reading": _READING,
            "numeration": {"name": str(numeration), "digits": numeration.radix}
            | numeration._asdict(),
            "coordinates": coordinates,
            "automata": tables,
            "formulas": written,
            "unsatisfiable": unsatisfiable,
        }
    )
