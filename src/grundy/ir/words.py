"""The statement of a law in words, as a paper would print it."""

from collections.abc import Sequence
from itertools import starmap

from grundy.core.cells import N_CELL, NO_POSITION, OUTCOME_LETTERS, P_CELL, WINS_AT_ONCE
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import ABSENT, LONGEST_SHOWN, SILENT, K, line, plus
from grundy.ir.nodes import (
    And,
    Choice,
    Compare,
    Condition,
    Constant,
    Number,
    Or,
    Variable,
)
from grundy.ir.phrases import Phrases, joined, listing, point
from grundy.ir.symmetry import reduce_by_symmetry

_LONGEST_UNREDUCED = 50


def to_words(definition: terms.Definition, outcomes: bool, names: Sequence[str]) -> str:
    """The law of values or of outcomes, with `names` for its coordinates."""
    speaker = _Words(definition, outcomes, names)
    text = speaker.law(definition.body)
    clauses = [clause for _, clause in reversed(speaker.defined.values())]
    return f"{text}, where {', and '.join(clauses)}" if clauses else text


def _listed(clauses: list[Condition], variables: Sequence[Variable]) -> list[Condition]:
    """The clauses, with those that name single positions as one list."""
    rows = {}
    for clause in clauses:
        fixed = {
            part.left: part.right.value
            for part in (clause.operands if isinstance(clause, And) else ())
            if isinstance(part, Compare)
            and part.relation == "=="
            and isinstance(part.right, Constant)
        }
        if (
            isinstance(clause, And)
            and len(clause.operands) == len(fixed)
            and set(fixed) == set(variables)
        ):
            rows[clause] = tuple(fixed[x] for x in variables)
    if len(rows) < 2:
        return clauses
    return [
        *(c for c in clauses if c not in rows),
        terms.Among(tuple(variables), tuple(rows.values())),
    ]


def _factored(condition: Condition) -> Condition:
    """With what all the alternatives ask for said once."""
    if not isinstance(condition, Or) or len(condition.operands) < 2:
        return condition
    clauses = [c.operands if isinstance(c, And) else (c,) for c in condition.operands]
    shared = [part for part in clauses[0] if all(part in clause for clause in clauses)]
    rests = [[part for part in clause if part not in shared] for clause in clauses]
    if not shared or not all(rests):
        return condition
    return And((*shared, terms.any_of(map(terms.all_of, rests))))


class _Words(Phrases):
    def __init__(self, definition: terms.Definition, outcomes: bool, names: Sequence[str]) -> None:
        super().__init__(definition, names)
        self.outcomes = outcomes
        # The coordinates that the case in hand fixes, as in g(a, 0).
        self.fixed: dict[Number, Number] = {}

    @property
    def here(self) -> str:
        return self.at(*self.coordinates)

    def at(self, *position: Number) -> str:
        """What is said to have a value or an outcome."""
        parts = [self.number(self.fixed.get(x, x)) for x in position]
        return point(parts) if self.outcomes else f"{self.g}({listing(parts)})"

    def cell(self, cell: int) -> str:
        if cell < 0:
            return "WIN" if cell == WINS_AT_ONCE else "∞"
        return OUTCOME_LETTERS[cell] if self.outcomes else self.number(Constant(cell))

    def law(self, term: Number) -> str:
        """A sentence that gives a term as the cell of every position. It is empty for none."""
        match term:
            case Constant(cell) if self.outcomes and cell >= 0:
                return f"always {self.cell(cell)}"
            case Choice(condition, Constant(0), Constant(1)) if self.outcomes:
                return f"P iff {self.up_to_symmetry(condition)}"
            case Choice(condition, then, otherwise):
                return self.cases([(condition, then)], otherwise)
            case terms.Cases(cases, otherwise):
                return self.cases(cases, otherwise)
            case terms.Except(general, subject, pairs):
                exceptions = self.exceptions(subject, [p for p in pairs if p[1] != NO_POSITION])
                text = self.law(general)
                return f"{text}, except {exceptions}" if text and exceptions else text or exceptions
            case terms.Residues(subject, branches):
                return listing(
                    self.given(subject, line(modulus, K, residue), value)
                    for modulus, residue, value in branches
                    if value != ABSENT
                )
            case terms.Lookup(entries, index):
                return self.lookup(entries, index)
            case terms.Repeats():
                return self.repeats(term)
            case terms.Symmetric(body):
                a, b = self.names.values()
                return f"symmetric in {a} and {b}; for {a} ≤ {b}, {self.law(body)}"
            case terms.Shift(first, body):
                (n,) = self.names.values()
                return f"with {n} = index - {first}, {self.law(body)}"
            case terms.Shortcut(stated, _):
                return self.law(stated)
        return "" if term == ABSENT else self.equation(self.here, term)

    def up_to_symmetry(self, condition: Condition) -> str:
        """A condition, with one alternative for all its images if that is much shorter."""
        whole = min(map(self.condition, (condition, _factored(condition))), key=len)
        if not isinstance(condition, Or) or len(whole) < _LONGEST_UNREDUCED:
            return whole
        if (reduced := reduce_by_symmetry(condition, self.coordinates, self.condition)) is None:
            return whole
        way, moved, kept = reduced
        names = [self.number(x) for x in moved]
        text = f"{self.condition(terms.any_of(_listed(kept, self.coordinates)))}, up to "
        text += f"the order of {joined(names, 'and')}" if way == "order" else way
        return text if len(text) < len(whole) + 10 else whole

    def equation(self, left: str, term: Number) -> str:
        match term:
            case Constant(cell):
                return f"{left} {'is' if self.outcomes else '='} {self.cell(cell)}"
            case terms.Recur(factor, argument, Constant(rest)) if self.outcomes:
                source = self.at(argument)
                if (factor, rest) == (1, 0):
                    return f"{left} has the outcome of {source}"
                if (factor, rest) == (-1, 1):
                    return f"{left} is P iff {source} is N"
                return f"{left} is " + " or ".join(
                    f"{self.cell(factor * cell + rest)} if {source} is {letter}"
                    for cell, letter in enumerate(OUTCOME_LETTERS)
                    if factor * cell + rest in range(len(OUTCOME_LETTERS))
                )
        if self.outcomes:
            return f"{left} is P, N or D as {self.number(term)} is 0, 1 or 2"
        return f"{left} = {self.number(term)}"

    def given(self, subject: Number, value: Number, term: Number) -> str:
        """That the law is `term` where `subject` has a value."""
        if [subject] == self.coordinates or (subject in self.coordinates and not self.outcomes):
            position = (value if x == subject else x for x in self.coordinates)
            return self.equation(self.at(*position), term)
        where = f"{self.number(subject)} = {self.number(value)}"
        return f"{self.equation(self.here, term)} if {where}"

    def exceptions(self, subject: Number, pairs: Sequence[tuple[int, int]]) -> str:
        if not self.outcomes:
            return listing(self.given(subject, Constant(at), Constant(cell)) for at, cell in pairs)
        name = "" if [subject] == self.coordinates else f"{self.number(subject)} = "
        return " and ".join(
            f"{self.cell(cell)} at {name}{listing(at for at, other in pairs if other == cell)}"
            for cell in sorted({cell for _, cell in pairs})
        )

    def cases(self, cases: Sequence[tuple[Condition, Number]], otherwise: Number) -> str:
        parts = list(filter(None, starmap(self.case, cases)))
        if not parts:
            return self.law(otherwise)
        if otherwise == SILENT:
            parts.append("no law is known elsewhere")
        elif rest := self.branch(otherwise):
            parts.append(f"otherwise {rest}")
        return "; ".join(parts)

    def branch(self, term: Number) -> str:
        letter = isinstance(term, Constant) and self.outcomes and term != ABSENT
        return self.law(term).removeprefix("always " * letter)

    def case(self, guard: Condition, term: Number) -> str:
        outer, fixed = self.fixed, dict[Number, Number]()
        for part in guard.operands if isinstance(guard, And) else [guard]:
            match part:
                case Compare("==", Variable() as x, Constant() as value) if not self.outcomes:
                    fixed[x] = value
                case _:
                    fixed = {}
                    break
        self.fixed = outer | fixed
        text = self.branch(term)
        self.fixed = outer
        text = f"({text})" if "; " in text else text
        if fixed or not text:
            return text
        condition = self.condition(guard)
        if isinstance(term, Constant):
            return f"{text} if {condition}"
        verbal = " is " in condition or " are " in condition
        return f"if {condition}, then {text}" if verbal else f"for {condition}, {text}"

    def lookup(self, entries: Sequence[int], index: Number) -> str:
        if len(entries) > LONGEST_SHOWN:
            return f"{'the outcome' if self.outcomes else self.here} is as in the table"
        places = [place for place, cell in enumerate(entries) if cell != NO_POSITION]
        if not places:
            return ""
        if self.outcomes and {entries[place] for place in places} == {P_CELL, N_CELL}:
            losing = terms.one_of(index, (p for p in places if entries[p] == P_CELL))
            return self.law(terms.losing_if(losing))
        unbroken = len(places) == places[-1] - places[0] + 1 > 1
        where = f"{places[0]}..{places[-1]}" if unbroken else listing(places)
        cells = f"{listing(self.cell(entries[p]) for p in places)} for {self.number(index)}"
        return f"{cells} = {where}" if self.outcomes else f"{self.here} = {cells} = {where}"

    def repeats(self, term: terms.Repeats) -> str:
        later = self.at(*map(plus, self.coordinates, term.steps))
        rise = f" + {term.saltus}" if term.saltus else ""
        text = f"{later} {'has the outcome of' if self.outcomes else '='} {self.here}{rise}"
        axes = zip(self.names.values(), term.steps, term.starts, strict=True)
        floors = [f"{name} ≥ {start}" for name, step, start in axes if step and start]
        text += f" for {' and '.join(floors)}" if floors else ""
        if isinstance(term.base, terms.Lookup):
            return f"{text}, starting from a table of {len(term.base.entries)}"
        return f"{text}; {self.law(term.base)}"
