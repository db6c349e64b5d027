"""Numbers and conditions in the notation of a paper."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, pairwise
from typing import Protocol, runtime_checkable

from grundy.ir import law_terms as terms
from grundy.ir.chains import chains
from grundy.ir.law_terms import LONGEST_SHOWN, binary, plus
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


@runtime_checkable
class Phrased(Protocol):
    """A number or a condition that brings its own words. `say` gives those of a part of it."""

    def phrase(self, say: Callable[[Number | Condition], str]) -> str: ...


def listing(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def point(items: Iterable[object]) -> str:
    listed = list(items)
    return listing(listed) if len(listed) == 1 else f"({listing(listed)})"


def joined(items: Sequence[str], word: str) -> str:
    return f"{listing(items[:-1])} {word} {items[-1]}" if items[1:] else items[0]


def parity_of(condition: Condition) -> tuple[Number, str] | None:
    match condition:
        case Compare("==", Binary("%", subject, Constant(2)), Constant(0 | 1 as residue)):
            return subject, "odd" if residue else "even"
    return None


class Phrases:
    """`names` are for the definition's coordinates. No letter brought in is one of them."""

    def __init__(self, definition: terms.Definition, names: Sequence[str]) -> None:
        self.coordinates = [p for p in definition.parameters if isinstance(p, Variable)]
        self.names = {p.name: name for p, name in zip(self.coordinates, names, strict=True)}
        self.taken = {*names, *(p.name for p in definition.parameters if isinstance(p, Input))}
        self.g, self.k = self.fresh("gG"), self.fresh("kjmi")
        # The letters brought in, each with the clause that explains it.
        self.defined: dict[object, tuple[str, str]] = {}

    def fresh(self, letters: str) -> str:
        choices = chain(letters, (f"{letters[0]}{suffix}" for suffix in count(1)))
        name = next(name for name in choices if name not in self.taken)
        self.taken.add(name)
        return name

    def say(self, term: Number | Condition) -> str:
        return self.number(term) if isinstance(term, Number) else self.condition(term)

    def condition(self, condition: Condition) -> str:
        if parity := parity_of(condition):
            return f"{self.number(parity[0], _SUM)} is {parity[1]}"
        match condition:
            case Phrased():
                return condition.phrase(self.say)
            case Compare("==", Unary("abs", Binary("-", x, y)), Constant(0)):
                return self.condition(Compare("==", x, y))
            case Compare("==", Variable() as x, Variable() as y):
                return " = ".join(map(self.number, sorted((x, y), key=self.coordinates.index)))
            case Compare():
                return self.chain([condition])
            case Not(operand):
                return f"not ({self.condition(operand)})"
            case terms.Among(subjects, rows):
                left, items = point(map(self.number, subjects)), list(map(point, rows))
                return (
                    f"{left} is {'one of ' + listing(items) if items[2:] else ' or '.join(items)}"
                )
            case terms.Some():
                return self.condition(Or((condition,)))
            case And(()) | Or(()):
                return "true" if isinstance(condition, And) else "false"
            case And(operands) | Or(operands) if shared := self.alike(condition):
                return shared
            case Or(operands):
                if all(self.axis_of(c) >= 0 for c in operands):
                    operands = tuple(sorted(operands, key=self.axis_of))
                plain = [self.clause(c, " and ") for c in operands if not isinstance(c, terms.Some)]
                some = [self.some(c.comparisons) for c in operands if isinstance(c, terms.Some)]
                found = [f"{' or '.join(some)} for some {self.k} ≥ 0"] if some else []
                lists = some or any(" or " in text or ", " in text for text in plain[:-1])
                return (", or " if lists else " or ").join(plain + found)
            case And(operands):
                links = [c for c in operands if isinstance(c, Compare) and not parity_of(c)]
                linked = all(x.right == y.left for x, y in pairwise(links))
                if linked and len(links) == len(operands):
                    return self.chain(links)
                links = [link for link in links if not _is(link.left, "%")]
                rest = (self.clause(c, " or ") for c in operands if c not in links)
                return " and ".join([*map(self.chain, chains(links)), *rest])
        raise TypeError(f"{type(condition).__name__} can't stand in a law")

    def axis_of(self, condition: Condition) -> int:
        """The place of the coordinate that a condition compares with a constant, or -1."""
        match condition:
            case Compare(_, Variable() as x, Constant()) if x in self.coordinates:
                return self.coordinates.index(x)
        return -1

    def clause(self, condition: Condition, rival: str) -> str:
        text = self.condition(condition)
        return f"({text})" if rival in text else text

    def alike(self, condition: And | Or) -> str:
        """Such as "a and b are both odd", if all the operands are of one parity."""
        found = [parity for parity in map(parity_of, condition.operands) if parity]
        if not 1 < len(found) == len(condition.operands) or len({p for _, p in found}) > 1:
            return ""
        subjects, parity = [self.number(subject, _SUM) for subject, _ in found], found[0][1]
        if isinstance(condition, Or):
            return f"{joined(subjects, 'or')} is {parity}"
        return f"{joined(subjects, 'and')} are {'all' if subjects[2:] else 'both'} {parity}"

    def some(self, comparisons: Sequence[Compare]) -> str:
        if any(c.relation != "==" for c in comparisons):
            return self.condition(terms.all_of(comparisons))
        ordered = sorted(comparisons, key=lambda c: repr(c.left))
        left, right = [c.left for c in ordered], [c.right for c in ordered]
        return f"{point(map(self.number, left))} = {point(map(self.number, right))}"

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
            case Phrased():
                text = term.phrase(self.say)
                return text, _ATOM if re.fullmatch(r"\w+(\(.*\))?", text) else _PROSE
            case Constant(value):
                text = hex(value) if value.bit_length() > 4096 else str(value)
                return text, _ATOM if value >= 0 else _SUM
            case Variable(name):
                return self.names[name], _ATOM
            case Input(name):
                return name, _ATOM
            case terms.Bound():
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
                call = Input(f"{self.g}({say(argument)})")
                return self.phrase(plus(binary(factor, "*", call), rest))
            case terms.Shortcut(stated, _):
                return self.phrase(stated)
            case terms.Lookup(entries, index):
                if entries not in self.defined:
                    c = self.fresh("cde")
                    listed = listing(entries) if len(entries) <= LONGEST_SHOWN else "tabulated"
                    self.defined[entries] = c, f"{c}(0..{len(entries) - 1}) are {listed}"
                return f"{self.defined[entries][0]}({say(index)})", _ATOM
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
            self.defined[key] = x, f"{rule} starts from {listing(term.seeds)}"
        return self.defined[key][0]

    def rank(self, term: terms.Rank) -> str:
        if term not in self.defined:
            match term.limit:
                case Binary("+", last, Constant(1)):
                    bound = f"≤ {self.number(last)}"
                case _:
                    bound = f"< {self.number(term.limit)}"
            marks = [*map(str, term.listed), *map(self.number, term.terms)]
            what = f"{self.k} ≥ 0 with {marks[0]} {bound}"
            if marks[1:]:
                what = f"numbers {bound} among {joined(marks, 'and')} for {self.k} ≥ 0"
            r = self.fresh("rst")
            self.defined[term] = r, f"{r} counts the {what}"
        return self.defined[term][0]


def _is(term: Number, *operators: str) -> bool:
    return isinstance(term, Binary) and term.operator in operators
