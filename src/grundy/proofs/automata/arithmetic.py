"""The operations of the IR on pieces, with Python's meaning. One that would fail gives 0."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import count
from math import gcd, isqrt

from grundy.engines.automata import relations
from grundy.engines.automata.automaton import Automaton
from grundy.engines.automata.formulas import FALSE, Accepted, Formula, conjunction, exists
from grundy.engines.automata.numeration import Numeration
from grundy.ir.law_terms import Surd
from grundy.ir.nodes import Operator, UnaryOperator
from grundy.proofs.automata.pieces import (
    Irregular,
    Log,
    Piece,
    Sum,
    Value,
    as_sum,
    by_sign,
    constant,
    fixed,
    power,
    related,
    then,
    variable,
    where,
)

BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_MOST_RESIDUES = 64


class Arithmetic:
    def __init__(self, numeration: Numeration) -> None:
        self.numeration = numeration
        self._serials = count()

    def fresh(self) -> str:
        # No name that comes from Python has an apostrophe.
        return f"t'{next(self._serials)}"

    def named(self, sums: Sequence[Value], test: Callable[..., Formula]) -> Formula:
        """Whether some sums are natural numbers, and variables for them pass a test."""
        names, equations = [], {}
        for x in map(as_sum, sums):
            if list(x.weights.values()) == [1] and not x.constant:
                names += list(x.weights)
            else:
                names.append(self.fresh())
                equations[names[-1]] = related(x, "==", variable(names[-1]))
        return exists(equations, *equations.values(), test(*names))

    def accepted(self, automaton: Automaton, meaning: str, *sums: Value) -> Formula:
        return self.named(sums, lambda *names: Accepted(names, automaton, meaning))

    def solved(self, test: Callable[[Sum], Formula]) -> list[Piece]:
        """The natural number that passes a test."""
        name = self.fresh()
        return [Piece(variable(name), test(variable(name)), (name,))]

    def integers(self) -> list[Piece]:
        """Every integer."""
        name = self.fresh()
        return [Piece(x, hidden=(name,)) for x in (variable(name), variable(name).inverted())]

    def exponent(self, base: int) -> Piece:
        """Every natural number, as a logarithm."""
        name = self.fresh()
        return Piece(Log(base, name), self.is_power(name, base), (name,))

    def is_power(self, name: str, base: int, modulus: int = 1, residue: int = 0) -> Formula:
        a, b = self.numeration
        places = next(i for i in count(1) if b or a**i >= base)
        if b or a**places != base:
            raise Irregular(f"powers of {base} can't be read in {self.numeration}")
        automaton = relations.place_values(self.numeration, places * modulus, places * residue)
        return Accepted((name,), automaton, f"x = {base}^({modulus} i + {residue}) for some i")

    def unary(self, symbol: UnaryOperator, operand: Value) -> list[Piece]:
        x = as_sum(operand)
        match symbol:
            case "-":
                return [Piece(x.times(-1))]
            case "~":
                return [Piece(x.inverted())]
            case "abs":
                return by_sign(x, lambda size, negative: [Piece(size.plus(negative))])
            case "bit_length":
                return then(self.unary("abs", x), self._bit_length)
        raise Irregular(f"it uses {symbol}")

    def binary(self, symbol: Operator, left: Value, right: Value) -> list[Piece]:
        first, second = fixed(left), fixed(right)
        if symbol in ("min", "max"):
            low, high = (left, right) if symbol == "min" else (right, left)
            kept = where(related(left, "<=", right), lambda: [Piece(low)])
            return kept + where(related(left, ">", right), lambda: [Piece(high)])
        if symbol in ("+", "*") and second is None and first is not None:
            return self.binary(symbol, right, left)
        if isinstance(left, Log) and second is not None:
            if symbol == "*" and second in (0, 1):
                return [Piece(left if second else right)]
            if symbol in ("+", "-"):
                return [Piece(left._replace(offset=left.offset + second * int(f"{symbol}1")))]
            if symbol == "%" and 0 < second <= _MOST_RESIDUES:
                return [
                    Piece(Sum({}, (r + left.offset) % second), self._has_residue(left, second, r))
                    for r in range(second)
                ]
        if first is not None and second is None and (symbol == "<<" or symbol == "**"):
            raised = self.raised(2 if symbol == "<<" else first, right)
            return then(raised, lambda x: [Piece(as_sum(x).times(first if symbol == "<<" else 1))])
        x = as_sum(left)
        if symbol in ("+", "-"):
            return [Piece(x.plus(as_sum(right), 1 if symbol == "+" else -1))]
        if symbol in BITWISE:
            return self._bitwise(symbol, x, as_sum(right))
        if second is None or symbol == "gcd" or (symbol == "**" and first is None):
            raise Irregular(f"it applies {symbol} to numbers that vary")
        match symbol:
            case "*":
                return [Piece(x.times(second))]
            case "//":
                return self.quotient(x, second)
            case "%" if second:
                return then(self.quotient(x, second), lambda q: [Piece(x.plus(as_sum(q), -second))])
            case "<<" if second >= 0:
                return [Piece(x.times(power(2, second)))]
            case ">>" if second >= 0:
                return self.quotient(x, power(2, second))
            case "**" if second >= 0:
                return constant(power(x.constant, second))
        return constant(0)

    def quotient(self, x: Sum, divisor: int) -> list[Piece]:
        if divisor <= 0:
            return self.quotient(x.times(-1), -divisor) if divisor else constant(0)
        if all(weight % divisor == 0 for weight in x.weights.values()):
            weights = {name: weight // divisor for name, weight in x.weights.items()}
            return [Piece(Sum(weights, x.constant // divisor))]

        def floors(q: Value) -> list[Piece]:
            rest = x.plus(as_sum(q), -divisor)
            return [Piece(q, conjunction(related(rest, ">=", 0), related(rest, "<", divisor)))]

        return then(self.integers(), floors)

    def raised(self, base: int, exponent: Value) -> list[Piece]:
        if isinstance(exponent, Sum):
            negative = where(related(exponent, "<", 0), lambda: constant(0))
            if not exponent.weights:
                return negative or constant(power(base, exponent.constant))
            return negative + where(related(exponent, ">=", 0), _refuse_exponent)
        if exponent.base != base:
            raise Irregular(f"one exponent serves for both {base} and {exponent.base}")
        x, scale = variable(exponent.name), power(base, abs(exponent.offset))
        return [Piece(x.times(scale))] if exponent.offset >= 0 else self.quotient(x, scale)

    def trailing_zeros(self, base: int, operand: Value, of_zero: int = 0) -> list[Piece]:
        if self.numeration != Numeration(base):
            raise Irregular(f"digits of base {base} can't be read in {self.numeration}")

        def zeros(x: Value) -> list[Piece]:
            name, meaning = self.fresh(), f"y is the highest power of {base} that divides x"
            lowest = self.accepted(relations.lowest_place(base), meaning, x, variable(name))
            return [
                Piece(Log(base, name), lowest, (name,)),
                Piece(Sum({}, of_zero), related(x, "==", 0)),
            ]

        return then(self.unary("abs", operand), zeros)

    def bits_counted(self, operand: Value, modulus: int) -> list[Piece]:
        """The count of a number's ones, modulo a constant."""
        self._need_bits()
        if not 0 < modulus <= _MOST_RESIDUES:
            raise Irregular("it uses bit_count")

        def piece(x: Value, residue: int) -> Piece:
            meaning = f"the count of ones in x is {residue} mod {modulus}"
            counted = self.accepted(relations.bits_counted(modulus, residue), meaning, x)
            return Piece(Sum({}, residue), counted)

        return then(self.unary("abs", operand), lambda x: [piece(x, r) for r in range(modulus)])

    def surd(self, term: Surd, factor: Value) -> list[Piece]:
        """The slope is (p + q β) / r, where β is the ratio that the place values tend to."""
        x, (a, b) = as_sum(factor), self.numeration
        discriminant = self.numeration.discriminant
        root = isqrt(term.square * discriminant)
        if not b or root**2 != term.square * discriminant:
            raise Irregular(f"√{term.square} can't be read in {self.numeration}")
        if related(x, "<", 0) != FALSE:
            raise Irregular("an irrational multiplies a number that may be negative")
        p, q = term.whole * discriminant - term.sign * root * a, 2 * term.sign * root
        r = term.divisor * discriminant
        p, q, r = (each // gcd(p, q, r) for each in (p, q, r))

        def divided(y: Value) -> list[Piece]:
            return self.quotient(x.times(p).plus(as_sum(y) if q > 0 else as_sum(y).inverted()), r)

        zero = where(related(x, "==", 0), lambda: constant(0))
        return zero + where(related(x, ">", 0), lambda: then(self._beta(x.times(abs(q))), divided))

    def _beta(self, x: Sum) -> list[Piece]:
        """⌊βx⌋ for x > 0. A zero after n's digits makes ⌊β(n + 1)⌋ - a, or ⌈βn⌉ where b = -1."""
        a, b = self.numeration
        before, after = (x.plus(-1), a) if b == 1 else (x, -1)
        shift, meaning = relations.shifted(self.numeration), "y has the digits of x, and then a 0"
        shifted = self.solved(lambda y: self.accepted(shift, meaning, before, y))
        return then(shifted, lambda y: [Piece(as_sum(y).plus(after))])

    def _has_residue(self, log: Log, modulus: int, residue: int) -> Formula:
        return self.is_power(log.name, log.base, modulus, residue)

    def _bit_length(self, x: Value) -> list[Piece]:
        log, guard, hidden = self.exponent(2)
        above = variable(hidden[0])
        least = related(above, "<=", as_sum(x).times(2).plus(1))
        return [Piece(log, conjunction(guard, related(x, "<", above), least), hidden)]

    def _bitwise(self, symbol: str, x: Sum, y: Sum) -> list[Piece]:
        function = BITWISE[symbol]
        if not x.weights and not y.weights:
            return constant(function(x.constant, y.constant))
        self._need_bits()

        def apply(u: Sum, flip_u: bool, v: Sum, flip_v: bool) -> list[Piece]:
            flip = function(flip_u, flip_v)
            automaton = relations.bitwise(lambda i, j: function(i ^ flip_u, j ^ flip_v) ^ flip)
            meaning = f"{'~' * flip}z = {'~' * flip_u}x {symbol} {'~' * flip_v}y"
            found = self.solved(lambda z: self.accepted(automaton, meaning, u, v, z))
            return then(found, lambda z: [Piece(as_sum(z).inverted() if flip else z)])

        return by_sign(x, lambda u, i: by_sign(y, lambda v, j: apply(u, i, v, j)))

    def _need_bits(self) -> None:
        if self.numeration != Numeration(2):
            raise Irregular(f"bits can't be read in {self.numeration}")


def _refuse_exponent() -> list[Piece]:
    raise Irregular("an exponent is also used as a number")
