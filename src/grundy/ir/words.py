"""The statement of a law in words, as a paper would print it."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, pairwise

from grundy.core.cells import N_CELL, NO_POSITION, OUTCOME_LETTERS, P_CELL, WINS_AT_ONCE
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import ABSENT, LONGEST_SHOWN, SILENT, K, binary, line, plus
from grundy.ir.nodes import (
    And,
    Binary,
    Choice,
    Compare,
    Condition,
    Constant,
    Input,
    Not,
    Number,
    Or,
    Unary,
    Variable,
)

_RELATIONS = {"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_BITWISE = {"^": "XOR", "|": "OR", "&": "AND", "<<": "<<", ">>": ">>"}
_SURDS = {(1, 1, 5, 2): "φ", (3, 1, 5, 2): "φ²", (-1, 1, 5, 2): "(1/φ)"}
# How tightly a phrase binds.
_PROSE, _BITS, _SUM, _MOD, _PRODUCT, _POWER, _ATOM = range(7)


def to_words(definition: terms.Definition, outcomes: bool, names: Sequence[str]) -> str:
    """The law of values or of outcomes, with `names` for its coordinates."""
    speaker = _Words(definition, outcomes, names)
    text = speaker.law(definition.body)
    clauses = [clause for _, clause in speaker.defined.values()]
    return f"{text}, where {' and '.join(clauses)}" if clauses else text


def _listing(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def _point(items: Iterable[object]) -> str:
    listed = list(items)
    return _listing(listed) if len(listed) == 1 else f"({_listing(listed)})"


def _joined(items: Sequence[str], word: str) -> str:
    return f"{_listing(items[:-1])} {word} {items[-1]}" if items[1:] else items[0]


def _parity(condition: Condition) -> tuple[Number, str] | None:
    match condition:
        case Compare("==", Binary("%", subject, Constant(2)), Constant(0 | 1 as residue)):
            return subject, "odd" if residue else "even"
    return None


class _Words:
    def __init__(self, definition: terms.Definition, outcomes: bool, names: Sequence[str]) -> None:
        self.outcomes = outcomes
        self.coordinates = [p for p in definition.parameters if isinstance(p, Variable)]
        self.names = {p.name: name for p, name in zip(self.coordinates, names, strict=True)}
        self.taken = {*names, *(p.name for p in definition.parameters if isinstance(p, Input))}
        self.g, self.k = self.fresh("gG"), self.fresh("kjmi")
        self.here = self.at(*self.coordinates)
        # The letters brought in, each with the clause that explains it.
        self.defined: dict[object, tuple[str, str]] = {}

    def fresh(self, letters: str) -> str:
        choices = chain(letters, (f"{letters[0]}{suffix}" for suffix in count(1)))
        name = next(name for name in choices if name not in self.taken)
        self.taken.add(name)
        return name

    def at(self, *position: Number) -> str:
        """What is said to have a value or an outcome."""
        parts = list(map(self.number, position))
        return _point(parts) if self.outcomes else f"{self.g}({_listing(parts)})"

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
                return f"P iff {self.condition(condition)}"
            case Choice(condition, then, otherwise):
                return self.cases([(condition, then)], otherwise)
            case terms.Cases(cases, otherwise):
                return self.cases(cases, otherwise)
            case terms.Except(general, subject, pairs):
                exceptions = self.exceptions(subject, [p for p in pairs if p[1] != NO_POSITION])
                text = self.law(general)
                return f"{text}, except {exceptions}" if text and exceptions else text or exceptions
            case terms.Residues(subject, branches):
                return _listing(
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
            return _listing(self.given(subject, Constant(at), Constant(cell)) for at, cell in pairs)
        name = "" if [subject] == self.coordinates else f"{self.number(subject)} = "
        return " and ".join(
            f"{self.cell(cell)} at {name}{_listing(at for at, other in pairs if other == cell)}"
            for cell in sorted({cell for _, cell in pairs})
        )

    def cases(self, cases: Sequence[tuple[Condition, Number]], otherwise: Number) -> str:
        def inner(term: Number) -> str:
            if isinstance(term, Constant) and self.outcomes and term.value >= 0:
                return self.cell(term.value)
            text = self.law(term)
            return f"({text})" if ";" in text else text

        said = [(guard, value, text) for guard, value in cases if (text := inner(value))]
        if not said:
            return self.law(otherwise)
        parts = [
            f"{text} if {self.condition(guard)}"
            if isinstance(value, Constant)
            else f"for {self.condition(guard)}, {text}"
            if (isinstance(guard, Compare) and not _parity(guard)) or otherwise == SILENT
            else f"if {self.condition(guard)}, then {text}"
            for guard, value, text in said
        ]
        if otherwise == SILENT:
            parts.append("no law is known elsewhere")
        elif rest := inner(otherwise):
            parts.append(f"otherwise {rest}")
        return "; ".join(parts)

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
        where = f"{places[0]}..{places[-1]}" if unbroken else _listing(places)
        cells = f"{_listing(self.cell(entries[p]) for p in places)} for {self.number(index)}"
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

    def condition(self, condition: Condition) -> str:
        if parity := _parity(condition):
            return f"{self.number(parity[0], _SUM)} is {parity[1]}"
        match condition:
            case Compare():
                return self.chain([condition])
            case Not(operand):
                return f"not ({self.condition(operand)})"
            case terms.Among(subjects, rows):
                left, items = _point(map(self.number, subjects)), list(map(_point, rows))
                return (
                    f"{left} is {'one of ' + _listing(items) if items[2:] else ' or '.join(items)}"
                )
            case terms.Some():
                return self.condition(Or((condition,)))
            case And(()) | Or(()):
                return "true" if isinstance(condition, And) else "false"
            case And(operands) | Or(operands) if shared := self.alike(condition):
                return shared
            case Or(operands):
                plain = [self.clause(c) for c in operands if not isinstance(c, terms.Some)]
                some = [self.some(c.comparisons) for c in operands if isinstance(c, terms.Some)]
                found = [f"{' or '.join(some)} for some {self.k} ≥ 0"] if some else []
                return (", or " if some else " or ").join(plain + found)
            case And(operands):
                links = [c for c in operands if isinstance(c, Compare) and not _parity(c)]
                if len(links) == len(operands) and all(
                    x.right == y.left for x, y in pairwise(links)
                ):
                    return self.chain(links)
                return " and ".join(map(self.clause, operands))
        raise TypeError(f"{type(condition).__name__} can't stand in a law")

    def clause(self, condition: Condition) -> str:
        text = self.condition(condition)
        compound = isinstance(condition, And | Or) and (" and " in text or " or " in text)
        return f"({text})" if compound else text

    def alike(self, condition: And | Or) -> str:
        """Such as "a and b are both odd", if all the operands are of one parity."""
        found = [parity for parity in map(_parity, condition.operands) if parity]
        if not 1 < len(found) == len(condition.operands) or len({p for _, p in found}) > 1:
            return ""
        subjects, parity = [self.number(subject, _SUM) for subject, _ in found], found[0][1]
        if isinstance(condition, Or):
            return f"{_joined(subjects, 'or')} is {parity}"
        return f"{_joined(subjects, 'and')} are {'all' if subjects[2:] else 'both'} {parity}"

    def some(self, comparisons: Sequence[Compare]) -> str:
        if any(c.relation != "==" for c in comparisons):
            return self.condition(terms.all_of(comparisons))
        left, right = zip(*((c.left, c.right) for c in comparisons), strict=True)
        return f"{_point(map(self.number, left))} = {_point(map(self.number, right))}"

    def chain(self, links: Sequence[Compare]) -> str:
        """Such as a < b ≤ φa. A floor is left out where it makes no difference."""
        first, last = links[0], links[-1]
        sides = [self.number(side, _BITS) for side in (first.left, *(c.right for c in links))]
        if first.relation == "<" and isinstance(first.left, terms.Surd):
            sides[0] = self.surd(first.left)
        if last.relation == "<=" and isinstance(last.right, terms.Surd):
            sides[-1] = self.surd(last.right)
        rest = zip(links, sides[1:], strict=True)
        return sides[0] + "".join(f" {_RELATIONS[c.relation]} {side}" for c, side in rest)

    def surd(self, term: terms.Surd) -> str:
        whole, square, divisor = term.whole, term.square, term.divisor
        if whole % 2 == square % 4 == divisor % 2 == 0:
            whole, square, divisor = whole // 2, square // 4, divisor // 2
        slope = f"({whole} {'+' if term.sign > 0 else '-'} √{square})" if whole else f"√{square}"
        slope = f"(√{square} - {-whole})" if whole < 0 < term.sign else slope
        factor = self.number(term.factor, _ATOM)
        if name := _SURDS.get((whole, term.sign, square, divisor)):
            return f"{name}{'·' if factor[1:2].isalnum() else ''}{factor}"
        return f"{slope}·{factor}" + (f"/{divisor}" if divisor > 1 else "")

    def number(self, term: Number, least: int = _PROSE) -> str:
        """A term, in brackets if it binds less tightly than `least`."""
        text, level = self.phrase(term)
        return text if level >= least else f"({text})"

    def phrase(self, term: Number) -> tuple[str, int]:
        say = self.number
        match term:
            case Constant(value):
                text = hex(value) if value.bit_length() > 4096 else str(value)
                return text, _ATOM if value >= 0 else _SUM
            case Variable(name):
                return self.names[name], _ATOM
            case Input(name):
                return name, _ATOM
            case terms.Index():
                return self.k, _ATOM
            case Unary("abs", operand):
                return f"|{say(operand)}|", _ATOM
            case Unary("isqrt", operand):
                return f"⌊√{say(operand, _ATOM)}⌋", _ATOM
            case Unary("-" | "~" as sign, operand):
                return f"{sign}{say(operand, _PRODUCT)}", _SUM
            case Binary("-", Constant(0), operand):
                return f"-{say(operand, _PRODUCT)}", _SUM
            case Unary(name, operand):
                what = "binary digits" if name == "bit_length" else "ones"
                return f"the number of {what} in {say(operand, _SUM)}", _PROSE
            case terms.Trailing(bit, operand):
                what = "ones" if bit else "zeros"
                return f"the number of trailing {what} of {say(operand, _BITS)}", _PROSE
            case Binary("&", x, Unary("-", same)) if x == same:
                return f"the lowest set bit of {say(x, _BITS)}", _PROSE
            case Binary("&", Unary("~", x), after) if after == plus(x, 1):
                return f"the lowest clear bit of {say(x, _BITS)}", _PROSE
            case Binary():
                return self.operation(term)
            case terms.Surd():
                return f"⌊{self.surd(term)}⌋", _ATOM
            case terms.Recur(factor, argument, rest):
                call = Input(self.at(argument))
                return self.phrase(plus(binary(factor, "*", call), rest))
            case terms.Shortcut(stated, _):
                return self.phrase(stated)
            case terms.Lookup(entries, index):
                listed = _listing(entries) if len(entries) <= LONGEST_SHOWN else "a table"
                return f"[{listed}][{say(index)}]", _ATOM
            case Choice(condition, then, otherwise):
                return f"{say(then)} if {self.condition(condition)}, else {say(otherwise)}", _PROSE
            case terms.Recurrent():
                return f"{self.sequence(term)}({say(term.index)})", _ATOM
            case terms.Rank():
                return self.rank(term), _ATOM
        raise TypeError(f"{type(term).__name__} can't be part of a number in words")

    def operation(self, term: Binary) -> tuple[str, int]:
        say, symbol, left, right = self.number, term.operator, term.left, term.right
        match symbol:
            case "+" | "-":
                first = say(left, _SUM if _is(left, "+", "-") else _PRODUCT)
                return f"{first} {symbol} {say(right, _PRODUCT)}", _SUM
            case "*":
                first, second = say(left, _PRODUCT), say(right, _POWER)
                word = second[0].isalpha() and second[1:2].isalnum()
                close = isinstance(left, Constant) and not second[0].isdigit() and not word
                return f"{first}{'' if close else '·'}{second}", _PRODUCT
            case "//":
                return f"⌊{say(left, _PRODUCT)}/{say(right, _POWER)}⌋", _ATOM
            case "%":
                return f"{say(left, _PRODUCT)} mod {say(right, _POWER)}", _MOD
            case "**":
                return f"{say(left, _ATOM)}^{say(right, _ATOM)}", _POWER
            case "min" | "max" | "gcd":
                return f"{symbol}({say(left)}, {say(right)})", _ATOM
        first = say(left, _BITS if _is(left, symbol) else _PRODUCT)
        return f"{first} {_BITWISE[symbol]} {say(right, _PRODUCT)}", _BITS

    def sequence(self, term: terms.Recurrent) -> str:
        key = term.seeds, term.weights, term.constant
        if key not in self.defined:
            x = self.fresh("xyzw")
            before = (
                binary(weight, "*", Input(f"{x}({self.k} - {lag})"))
                for lag, weight in enumerate(term.weights, 1)
            )
            rule = f"{x}({self.k}) = {self.number(plus(*before, term.constant))}"
            self.defined[key] = x, f"{rule} starts from {_listing(term.seeds)}"
        return self.defined[key][0]

    def rank(self, term: terms.Rank) -> str:
        if term not in self.defined:
            marks = _joined([*map(str, term.listed), *map(self.number, term.terms)], "and")
            match term.limit:
                case Binary("+", last, Constant(1)):
                    bound = f"at most {self.number(last)}"
                case _:
                    bound = f"below {self.number(term.limit)}"
            r = self.fresh("rst")
            self.defined[term] = (
                r,
                f"{r} counts the numbers {marks} ({self.k} ≥ 0) that are {bound}",
            )
        return self.defined[term][0]


def _is(term: Number, *operators: str) -> bool:
    return isinstance(term, Binary) and term.operator in operators
