"""Integer formulas as a shared graph, with sums in a normal form and constants folded.

Every operation is total. x // 0 is 0, x % 0 is x, and a negative root or power is 0.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

# A "sum" has its coefficients and then its constant in `numbers`. "le" and "eq" compare their
# one argument with 0. "pow" has its base in `numbers`. "exists" has its body last. A "fact"
# is always true, because some square root is irrational, which no solver would find out.
Operation = Literal[
    "sum", "var", "ite", "div", "mod", "mul", "pow", "root",
    "le", "eq", "not", "and", "or", "exists", "fact",
]  # fmt: skip
Range = tuple[int, int] | None

_MOST_BITS = 1 << 14


class Unsupported(Exception):
    """Something that has no translation. The message names it."""


class Term:
    """Equal terms of one `Terms` are the same object. `range` holds every value, where known."""

    __slots__ = ("args", "free", "numbers", "op", "range", "serial")

    def __init__(
        self, op: Operation, args: tuple[Term, ...], numbers: tuple[int, ...], serial: int
    ) -> None:
        self.op, self.args, self.numbers, self.serial = op, args, numbers, serial
        self.range: Range = None
        self.free: frozenset[Term] = frozenset().union(*(arg.free for arg in args))

    @property
    def constant(self) -> int | None:
        return self.numbers[0] if self.op == "sum" and not self.args else None

    @property
    def linear(self) -> tuple[dict[Term, int], int]:
        """The coefficient of each term that is not a sum, and the constant."""
        if self.op == "sum":
            return dict(zip(self.args, self.numbers, strict=False)), self.numbers[-1]
        return {self: 1}, 0


class Terms:
    """Makes terms. `work` is called for each, and may raise to stop."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._made: dict[object, Term] = {}
        self._compared: dict[object, Term] = {}
        self.names: dict[Term, str] = {}
        self.true, self.false = self._make("and", ()), self._make("or", ())
        self.zero, self.one = self.number(0), self.number(1)

    def _make(self, op: Operation, args: tuple[Term, ...], numbers: tuple[int, ...] = ()) -> Term:
        self._work()
        term = self._made.get(key := (op, args, numbers))
        if term is None:
            term = self._made[key] = Term(op, args, numbers, len(self._made))
            term.range = _range(term)
        return term

    def variable(self, name: str) -> Term:
        """A new variable, whatever others have the name."""
        term = self._make("var", (), (len(self._made),))
        term.free, self.names[term] = frozenset([term]), name
        return term

    def number(self, value: int) -> Term:
        return self._make("sum", (), (value,))

    def sum(self, parts: Iterable[tuple[Term, int]], constant: int = 0) -> Term:
        """A constant plus multiples of terms."""
        total: dict[Term, int] = {}
        for term, factor in parts:
            if term.op == "sum":
                constant += factor * term.numbers[-1]
                for atom, weight in zip(term.args, term.numbers, strict=False):
                    total[atom] = total.get(atom, 0) + factor * weight
            else:
                total[term] = total.get(term, 0) + factor
        atoms = sorted((atom for atom in total if total[atom]), key=lambda atom: atom.serial)
        if len(atoms) == 1 and total[atoms[0]] == 1 and not constant:
            return atoms[0]
        return self._make("sum", tuple(atoms), (*map(total.__getitem__, atoms), constant))

    def line(self, slope: int, term: Term, constant: int = 0) -> Term:
        return self.sum([(term, slope)], constant)

    def minus(self, left: Term, right: Term, constant: int = 0) -> Term:
        return self.sum([(left, 1), (right, -1)], constant)

    def times(self, left: Term, right: Term) -> Term:
        (first, a), (second, b) = left.linear, right.linear
        for x, weight in first.items():
            if x.op == "div" and x.args[1] is right and right.constant is None:
                floor = self.minus(x.args[0], self.remainder(*x.args))
                rest = self.times(self.sum([(left, 1), (x, -weight)]), right)
                return self.sum([(floor, weight), (rest, 1)])
        products = [(self._product(x, y), first[x] * second[y]) for x in first for y in second]
        return self.sum([*products, (left, b), (right, a)], -a * b)

    def _product(self, left: Term, right: Term) -> Term:
        """Choices move outwards, so that equal monomials are seen to be equal."""
        for x, y in (left, right), (right, left):
            if x.op == "div" and x.args[1] is y:
                return self.times(x, y)
            if x.op == "ite":
                others = y.args[1:] if y.op == "ite" and y.args[0] is x.args[0] else (y, y)
                return self.choose(x.args[0], *map(self.times, x.args[1:], others))
        return self._make("mul", (left, right) if left.serial < right.serial else (right, left))

    def quotient(self, left: Term, right: Term) -> Term:
        divisor = right.constant
        if divisor is None:
            return self._make("div", (left, right))
        if divisor <= 0:
            return self.quotient(self.line(-1, left), self.number(-divisor)) if divisor else right
        weights, constant = left.linear
        whole = [(x, w // divisor) for x, w in weights.items() if w % divisor == 0]
        rest = self.sum(((x, w) for x, w in weights.items() if w % divisor), constant % divisor)
        if rest.range and rest.range[0] // divisor == rest.range[1] // divisor:
            return self.sum(whole, constant // divisor + rest.range[0] // divisor)
        return self.sum([*whole, (self._make("div", (rest, right)), 1)], constant // divisor)

    def remainder(self, left: Term, right: Term) -> Term:
        divisor = right.constant
        if divisor is None:
            return self._make("mod", (left, right))
        if divisor < 0:
            return self.line(-1, self.remainder(self.line(-1, left), self.number(-divisor)))
        if divisor == 0:
            return left
        if left.range and left.range[0] // divisor == left.range[1] // divisor:
            return self.line(1, left, -(left.range[0] // divisor) * divisor)
        weights, constant = left.linear
        whole = self.sum(
            (x.args[0] if x.op == "mod" and x.args[1] is right else x, weight)
            for x, weight in weights.items()
        )
        weights, more = whole.linear
        rest = self.sum((x, weight) for x, weight in weights.items() if weight % divisor)
        shift = (constant + more) % divisor
        if rest is self.zero:
            return self.number(shift)
        residue = self._make("mod", (rest, right))
        if not shift:
            return residue
        # Sharing one residue among all shifts leaves the solver no quotients to search for.
        wraps = self.at_most(self.number(divisor - shift), residue)
        return self.choose(wraps, *(self.line(1, residue, c) for c in (shift - divisor, shift)))

    def by_remainders(self, term: Term) -> Term:
        """An equal term, with x - x % m for each m · (x // m) in the sum."""
        for x, weight in term.linear[0].items():
            if x.op == "div" and (divisor := x.args[1].constant) and weight % divisor == 0:
                floor = self.minus(x.args[0], self.remainder(*x.args))
                term = self.sum([(term, 1), (x, -weight), (floor, weight // divisor)])
        return term

    def power(self, base: int, exponent: Term) -> Term:
        """For a base of 2 or more."""
        if (count := exponent.constant) is None:
            return self._make("pow", (exponent,), (base,))
        if count * base.bit_length() > _MOST_BITS:
            raise Unsupported("a very large power")
        return self.number(base**count if count >= 0 else 0)

    def root(self, term: Term) -> Term:
        if term.constant is None:
            return self._make("root", (term,))
        return self.number(math.isqrt(max(term.constant, 0)))

    def choose(self, test: Term, then: Term, otherwise: Term) -> Term:
        if test is self.true or then is otherwise:
            return then
        return otherwise if test is self.false else self._make("ite", (test, then, otherwise))

    def first(self, cases: Sequence[tuple[Term, Term]]) -> Term:
        """The value of the first case whose test holds, or else of the last. It is kept shallow."""
        if half := len(cases) // 2:
            early = self.any(test for test, _ in cases[:half])
            return self.choose(early, self.first(cases[:half]), self.first(cases[half:]))
        return cases[0][1]

    def at_most(self, left: Term, right: Term, slack: int = 0) -> Term:
        """left ≤ right + slack."""
        return self._compare("le", self.minus(left, right, -slack))

    def equal(self, left: Term, right: Term) -> Term:
        return self._compare("eq", self.minus(left, right))

    def _compare(self, op: Operation, term: Term) -> Term:
        if term.range:
            low, high = term.range
            if low > 0 or (high < 0 and op == "eq"):
                return self.false
            if high <= 0 and (op == "le" or low == 0):
                return self.true
        if (op, term) not in self._compared:
            self._compared[op, term] = self._reduced(op, term)
        return self._compared[op, term]

    def _reduced(self, op: Operation, term: Term) -> Term:
        weights, constant = term.linear
        if len((shorter := self.by_remainders(term)).linear[0]) < len(weights):
            return self._compare(op, shorter)
        atom, weight = next(iter(weights.items()))
        if len(weights) == 1 and atom.op == "ite":
            test, *sides = atom.args
            then, otherwise = (self._compare(op, self.line(weight, x, constant)) for x in sides)
            return self.branch(test, then, otherwise)
        if weight < 0 and op == "le":
            return self.negation(self._compare(op, self.line(-1, term, 1)))
        for x, sign in weights.items() if op == "le" else ():
            # Undo a quotient or a root that can be put on one side by itself.
            if abs(sign) == 1 and (_is_rooted(x) or (x.op == "div" and len(weights) == 1)):
                limit = self.sum([(x, 1), (term, -sign)], max(sign, 0))
                if reached := self._reaches(x, limit):
                    return self.negation(reached) if sign > 0 else reached
        factor = math.gcd(*weights.values()) * (1 if weight > 0 else -1)
        if op == "eq" and constant % factor:
            return self.false
        if factor == 1:
            return self._make(op, (term,))
        smaller = ((x, w // factor) for x, w in weights.items())
        return self._compare(op, self.sum(smaller, -(-constant // factor)))

    def _reaches(self, x: Term, limit: Term) -> Term | None:
        """Whether a root or a quotient by a constant is at least `limit`, without it."""
        inner = x.args[0]
        if x.op == "div":
            by = x.args[1].constant
            return self.at_most(self.line(by, limit), inner) if by else None
        square, small = self.times(limit, limit), self.at_most(limit, self.zero)
        reached = self.any([small, self.at_most(square, inner)])
        match inner.args, inner.numbers:
            case [y], [factor, 0] if _is_square(y) and math.isqrt(abs(factor)) ** 2 != factor:
                unequal = self.any([small, self.negation(self.equal(square, inner))])
                return self.all([reached, self._fact(unequal)])
        return reached

    def _fact(self, truth: Term) -> Term:
        return self._make("fact", (truth,)) if truth.args else truth

    def branch(self, test: Term, then: Term, otherwise: Term) -> Term:
        if then is otherwise:
            return then
        if then is self.true:
            return self.any([test, otherwise])
        if otherwise is self.true:
            return self.any([self.negation(test), then])
        return self.any([self.all([test, then]), self.all([self.negation(test), otherwise])])

    def negation(self, term: Term) -> Term:
        if not term.args:
            return self.false if term is self.true else self.true
        return term.args[0] if term.op == "not" else self._make("not", (term,))

    def all(self, terms: Iterable[Term]) -> Term:
        return self._join(terms, self.true, self.false)

    def any(self, terms: Iterable[Term]) -> Term:
        return self._join(terms, self.false, self.true)

    def _join(self, terms: Iterable[Term], neutral: Term, decisive: Term) -> Term:
        kept: dict[Term, None] = {}
        for term in terms:
            if term is decisive:
                return term
            if term is not neutral:
                kept[term] = None
        return next(iter(kept)) if len(kept) == 1 else self._make(neutral.op, tuple(kept))

    def exists(self, variables: Iterable[Term], body: Term) -> Term:
        """The variables must be bound nowhere else, and be used only in `body`."""
        used = [variable for variable in variables if variable in body.free]
        if not used:
            return body
        term = self._make("exists", (*used, body))
        term.free = body.free.difference(used)
        return term

    def substitution(self, values: Mapping[Term, Term]) -> Callable[[Term], Term]:
        """A function that puts `values` for variables, all at once."""
        done, variables = dict(values), frozenset(values)

        def put(term: Term) -> Term:
            if variables.isdisjoint(term.free):
                return term
            if term not in done:
                done[term] = self._rebuilt(term, put)
            return done[term]

        return put

    def _rebuilt(self, term: Term, put: Callable[[Term], Term]) -> Term:
        args = map(put, term.args)
        match term.op:
            case "sum":
                return self.sum(zip(args, term.numbers, strict=False), term.numbers[-1])
            case "ite":
                test = next(args)
                if test.args:
                    return self.choose(test, *args)
                return put(term.args[1 if test is self.true else 2])
            case "le" | "eq":
                return self._compare(term.op, *args)
            case "and" | "or":
                return self.all(args) if term.op == "and" else self.any(args)
            case "not":
                return self.negation(*args)
            case "div" | "mod":
                return self.quotient(*args) if term.op == "div" else self.remainder(*args)
            case "mul":
                return self.times(*args)
            case "pow":
                return self.power(term.numbers[0], *args)
            case "root":
                return self.root(*args)
            case "fact":
                return self._fact(*args)
        return self.exists(term.args[:-1], put(term.args[-1]))


def _is_rooted(term: Term) -> bool:
    atoms = term.args[0].linear[0] if term.op == "div" else [term]
    return any(atom.op == "root" for atom in atoms)


def _is_square(term: Term) -> bool:
    if term.op == "ite":
        return all(map(_is_square, term.args[1:]))
    return term.op == "mul" and term.args[0] is term.args[1]


def conjuncts(term: Term) -> list[Term]:
    return [x for arg in term.args for x in conjuncts(arg)] if term.op == "and" else [term]


def parts(term: Term) -> list[Term]:
    """A term and each term within it, once."""
    found, pending = {term: None}, [term]
    while pending:
        new = [arg for arg in pending.pop().args if arg not in found]
        found |= dict.fromkeys(new)
        pending += new
    return list(found)


def _range(term: Term) -> Range:
    match term.op:
        case "sum":
            low = high = term.numbers[-1]
            for atom, weight in zip(term.args, term.numbers, strict=False):
                if atom.range is None:
                    return None
                ends = weight * atom.range[0], weight * atom.range[1]
                low, high = low + min(ends), high + max(ends)
            return low, high
        case "ite" if (a := term.args[1].range) and (b := term.args[2].range):
            return min(a[0], b[0]), max(a[1], b[1])
        case "mod" if divisor := term.args[1].constant:
            return 0, divisor - 1
        case "div" if (divisor := term.args[1].constant) and (a := term.args[0].range):
            return a[0] // divisor, a[1] // divisor
    return None
