"""Generalise a move that works at one position to terms that work at many.

This is model-based projection. The formula is cut down to linear constraints that the example
meets, and each unknown in turn is solved for or pushed to its nearest bound. A poor result costs
only time, since the solver checks whatever is made of it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from grundy.proofs.smt.terms import Term, Terms, parts


def generalise(
    t: Terms, formula: Term, unknowns: Sequence[Term], example: Mapping[Term, Term], given: Term
) -> dict[Term, Term]:
    """Terms for the unknowns, in the other variables, that meet the formula at the example.

    Division by a variable is measured from a like division in `given`, where there is one.
    """
    projection = _Projection(t, unknowns, example, given)
    projection.justify(formula, True)
    return projection.solve()


class _Projection:
    def __init__(
        self, t: Terms, unknowns: Sequence[Term], example: Mapping[Term, Term], given: Term
    ) -> None:
        self.t, self.wanted, self.given = t, frozenset(unknowns), given
        self.at = t.substitution(example)
        self.solution = {x: x for x in unknowns}
        # The unknowns that are left, with their values. Quotients join them.
        self.values = {x: example[x].numbers[0] for x in unknowns}
        # Terms that are 0, and terms that are at most 0. They are linear in the unknowns.
        self.zero: list[Term] = []
        self.low: list[Term] = []
        self._justified: set[Term] = set()
        self._flat: dict[Term, Term] = {}

    def value(self, term: Term) -> int:
        weights, constant = term.linear
        return constant + sum(
            weight * (self.values[x] if x in self.values else self.at(x).numbers[0])
            for x, weight in weights.items()
        )

    def justify(self, formula: Term, truth: bool) -> None:
        """Add constraints under which a formula has the truth that it has at the example."""
        t = self.t
        if self.wanted.isdisjoint(formula.free) or formula in self._justified:
            return None
        self._justified.add(formula)
        match formula.op:
            case "fact":
                return None
            case "not":
                return self.justify(formula.args[0], not truth)
            case "and" | "or" if truth == (formula.op == "and"):
                for part in formula.args:
                    self.justify(part, truth)
                return None
            case "and" | "or":
                for part in formula.args:
                    if self.at(part) is (t.true if truth else t.false):
                        return self.justify(part, truth)
            case "le" | "eq" if not self.at(formula).args:
                if truth and formula.op == "eq":
                    self._name_quotient(formula.args[0])
                term = self.flat(formula.args[0])
                if truth:
                    return (self.low if formula.op == "le" else self.zero).append(term)
                return self.low.append(t.line(-1 if self.value(term) > 0 else 1, term, 1))
        self.zero += [t.line(1, x, -self.values[x]) for x in self.solution if x in formula.free]
        return None

    def flat(self, term: Term) -> Term:
        """An equal term that is linear in the unknowns, under constraints that this adds."""
        if term.op == "var" or self.wanted.isdisjoint(term.free):
            return term
        if term not in self._flat:
            self._flat[term] = self._flattened(term)
        return self._flat[term]

    def _flattened(self, term: Term) -> Term:
        t = self.t
        match term.op:
            case "sum":
                flat = zip(map(self.flat, term.args), term.numbers, strict=False)
                return t.sum(flat, term.numbers[-1])
            case "ite":
                truth = self.at(term.args[0]) is t.true
                self.justify(term.args[0], truth)
                return self.flat(term.args[1 if truth else 2])
            case "div" | "mod" if divisor := term.args[1].constant:
                whole, quotient = self.flat(term.args[0]), t.variable("quotient")
                self.values[quotient] = self.value(whole) // divisor
                rest = t.sum([(whole, 1), (quotient, -divisor)])
                self.low += [t.line(-1, rest), t.line(1, rest, 1 - divisor)]
                return quotient if term.op == "div" else rest
            case "div" | "mod" if self._by_parameter(term):
                by = term.args[1]
                known = (x.args for x in parts(self.given) if x.op in ("div", "mod"))
                bases = [t.quotient(*args) for args in known if args[1] is by] or [t.zero]
                quotient = self._near(t.quotient(*term.args), bases)
                rest = self._rest(term, t.times(quotient, by))
                return quotient if term.op == "div" else rest
            case "mul" if self.wanted.intersection(term.args):
                # A count of laps is measured from the number that fit in one of the variables.
                x, by = term.args if term.args[0] in self.wanted else term.args[::-1]
                if self.wanted.isdisjoint(by.free):
                    wholes = sorted(self.given.free, key=lambda whole: whole.serial)
                    fits = (t.quotient(whole, by) for whole in wholes if whole is not by)
                    laps = self._near(x, [t.zero, *fits])
                    self.zero.append(t.minus(x, laps))
                    return t.times(laps, by)
        for arg in term.args:
            self.zero.append(t.minus(self.flat(arg), self.at(arg)))
        return self.at(term)

    def _near(self, term: Term, bases: Sequence[Term]) -> Term:
        """The base nearest to a term at the example, plus the difference."""
        base = min(bases, key=lambda base: abs(self.value(base) - self.value(term)))
        return self.t.line(1, base, self.value(term) - self.value(base))

    def _by_parameter(self, division: Term) -> bool:
        divisor = division.args[1]
        known = divisor.constant is None and self.wanted.isdisjoint(divisor.free)
        return known and self.value(divisor) > 0

    def _rest(self, division: Term, floor: Term) -> Term:
        """The remainder of a division, under constraints that make `floor` what is taken away."""
        t = self.t
        rest = t.minus(self.flat(division.args[0]), floor)
        self.low += [t.line(-1, rest), t.minus(rest, division.args[1], 1)]
        return rest

    def _name_quotient(self, equation: Term) -> None:
        """Where an equation gives the value of a quotient, bound the dividend by that."""
        t, weights = self.t, equation.linear[0]
        match [x for x in weights if not self.wanted.isdisjoint(x.free)]:
            case [x] if x.op == "div" and abs(weights[x]) == 1 and self._by_parameter(x):
                self._flat[x] = t.sum([(x, 1), (equation, -weights[x])])
                self._rest(x, t.times(self._flat[x], x.args[1]))

    def unknowns(self, term: Term) -> dict[Term, int]:
        return {x: weight for x, weight in term.linear[0].items() if x in self.values}

    def solve(self) -> dict[Term, Term]:
        while self.values:
            self.zero = [term for term in self.zero if self.unknowns(term)]
            self.low = [term for term in self.low if self.unknowns(term)]
            if self.zero:
                self.use(min(self.zero, key=self._difficulty))
            else:
                self.push(next(iter(self.values)))
        return self.solution

    def _difficulty(self, term: Term) -> tuple[int, int]:
        weights = self.unknowns(term).values()
        return min(map(abs, weights)), len(weights)

    def use(self, equation: Term) -> None:
        """Solve an equation for an unknown, or make its coefficients smaller as Euclid would."""
        t, weights = self.t, self.unknowns(equation)
        x = min(weights, key=lambda x: abs(weights[x]))
        weight = weights.pop(x)
        if abs(weight) == 1 or not weights:
            self.zero.remove(equation)
            self.put(x, t.quotient(t.sum([(x, weight), (equation, -1)]), t.number(weight)))
        else:
            moved = t.sum((y, other // weight) for y, other in weights.items())
            new = t.variable("step")
            self.values[new] = self.values[x] + self.value(moved)
            self.put(x, t.minus(new, moved))

    def push(self, x: Term) -> None:
        """Move an unknown until a constraint stops it, on the side that has fewer."""
        t = self.t
        bounds = [(term, weight) for term in self.low if (weight := self.unknowns(term).get(x))]
        sides = [[b for b in bounds if b[1] < 0], [b for b in bounds if b[1] > 0]]
        if not bounds:
            return self.put(x, t.zero)
        side = min(filter(None, sides), key=len)
        term, weight = min(side, key=lambda b: -self.value(b[0]) // abs(b[1]))
        self.values[x] += -self.value(term) // abs(weight) * (1 if weight > 0 else -1)
        if len(self.unknowns(term)) > 1:
            return self.zero.append(t.line(1, term, -self.value(term)))
        room = t.quotient(t.sum([(x, weight), (term, -1)]), t.number(abs(weight)))
        return self.put(x, room if weight > 0 else t.line(-1, room))

    def put(self, x: Term, term: Term) -> None:
        put = self.t.substitution({x: term})
        self.zero, self.low = list(map(put, self.zero)), list(map(put, self.low))
        self.solution = {y: put(solved) for y, solved in self.solution.items()}
        del self.values[x]
