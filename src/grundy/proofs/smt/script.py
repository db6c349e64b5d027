"""Terms as SMT-LIB text."""

import re
from collections.abc import Iterator

from grundy.proofs.smt.terms import Term, Terms, Unsupported

_TESTS = ("le", "eq", "not", "and", "or", "exists")
# How many of the first powers of a base are given outright, and the longest cycle of residues.
FIRST_POWERS, _LONGEST_CYCLE = 64, 256
_MOST_RELATED = 12


def comment(text: str) -> str:
    """Text on one line of plain characters, so that nothing in it can pass for a command."""
    return "; " + re.sub(r"[^ -~]", lambda found: ascii(found[0])[1:-1], text)


def _integer(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


class Script:
    """The commands of one query. Each term is defined once, before its first use.

    A root is a constant that inequalities pin down. A power is a constant of which only some
    true facts are given, so a model may be wrong about it, though never a proof.
    """

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.lines: list[str] = []
        self.variables: dict[Term, str] = {}
        self.quantified = self.nonlinear = False
        self.powers: list[Term] = []
        self._texts: dict[Term, str] = {}
        self._bound: set[Term] = set()
        self._divisions: dict[tuple[Term, ...], tuple[str, str]] = {}
        self._multiples: dict[Term, list[tuple[str, str]]] = {}

    def add(self, formula: Term) -> None:
        self.lines.append(f"(assert {self._text(formula)})")

    def _text(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = self._define(term)
        return self._texts[term]

    def _define(self, term: Term) -> str:
        if term.op == "var":
            stem = re.sub(r"[^A-Za-z0-9]", "", self.terms.names[term]).lstrip("0123456789")
            name = f"{stem or 'x'}.{term.serial}"
            if term not in self._bound:
                self.variables[term] = name
                self.lines.append(f"(declare-const {name} Int)")
            return name
        if not term.args:
            return _integer(term.numbers[0]) if term.numbers else str(term.op == "and").lower()
        if term.op == "exists":
            self.quantified = True
            self._bound.update(term.args[:-1])
        args, name = [self._text(arg) for arg in term.args], f"t{term.serial}"
        bound = [self._text(x) for x in sorted(term.free & self._bound, key=lambda x: x.serial)]
        if term.op == "fact":
            if not bound:
                self.lines += ["; Given, as a square root is irrational:", f"(assert {args[0]})"]
            return "true"
        if term.op in ("div", "mod") and term.args[1].constant is None and not bound:
            return self._division(term)[term.op == "mod"]
        if term.op in ("pow", "root"):
            if bound:
                raise Unsupported("a root or a power under a quantifier")
            self.lines.append(f"(declare-const {name} Int)")
            self.lines += [f"(assert {fact})" for fact in self._facts(term, name, args[0])]
            return name
        sort = "Bool" if term.op in _TESTS else "Int"
        parameters = " ".join(f"({x} Int)" for x in bound)
        self.lines.append(f"(define-fun {name} ({parameters}) {sort} {self._body(term, args)})")
        if term.op == "mul" and not bound:
            for x, factor in dict.fromkeys([term.args, term.args[::-1]]):
                self._relate(self._text(x), factor, name)
        if term.op == "mod" and (modulus := term.args[1].constant):
            for power in term.args[0].linear[0]:
                if power.op == "pow":
                    self.lines += [f"(assert {fact})" for fact in self._cycle(power, modulus)]
        return f"({name} {' '.join(bound)})" if bound else name

    def _division(self, term: Term) -> tuple[str, str]:
        """The quotient and remainder for a divisor that is not constant, as two constants."""
        if term.args not in self._divisions:
            self.nonlinear, (a, b) = True, map(self._text, term.args)
            q, r = self._divisions[term.args] = f"q{term.serial}", f"r{term.serial}"
            rest = f"(ite (> {b} 0) (and (<= 0 {r}) (< {r} {b})) (and (< {b} {r}) (<= {r} 0)))"
            self.lines += [
                f"(declare-const {q} Int)",
                f"(declare-const {r} Int)",
                f"(assert (= {a} (+ (* {q} {b}) {r})))",
                f"(assert (ite (= {b} 0) (= {q} 0) {rest}))",
            ]
            self._relate(q, term.args[1], f"(- {a} {r})")
        return self._divisions[term.args]

    def _relate(self, x: str, factor: Term, product: str) -> None:
        """Give linear facts that tie x · factor to the other multiples of that factor."""
        m, known = self._text(factor), self._multiples.setdefault(factor, [("0", "0")])
        for y, other in known[:_MOST_RELATED]:
            gap, rise = f"(- {x} {y})", f"(- {product} {other})"
            facts = [f"(=> (= {gap} {j}) (= {rise} (* {j} {m})))" for j in ("(- 1)", "0", "1")]
            for sign, j in (">=", "2"), ("<=", "(- 2)"):
                facts.append(
                    f"(=> (and (>= {m} 0) ({sign} {gap} {j})) ({sign} {rise} (* {j} {m})))"
                )
            self.lines.append(f"(assert (and {' '.join(facts)}))")
        known.append((x, product))

    def _body(self, term: Term, args: list[str]) -> str:
        match term.op:
            case "sum":
                pairs = zip(args, term.numbers, strict=False)
                parts = [x if weight == 1 else f"(* {_integer(weight)} {x})" for x, weight in pairs]
                parts += [_integer(term.numbers[-1])] if term.numbers[-1] else []
                return f"(+ {' '.join(parts)})" if parts[1:] else parts[0]
            case "le" | "eq":
                return f"({'<=' if term.op == 'le' else '='} {args[0]} 0)"
            case "mul":
                self.nonlinear = True
                return f"(* {args[0]} {args[1]})"
            case "div" | "mod" if term.args[1].constant is None:
                # SMT-LIB agrees with Python only for a positive divisor.
                self.nonlinear, (a, b) = True, args
                turned = f"({term.op} (- {a}) (- {b}))"
                negative, zero = (turned, "0") if term.op == "div" else (f"(- {turned})", a)
                return f"(ite (> {b} 0) ({term.op} {a} {b}) (ite (< {b} 0) {negative} {zero}))"
            case "exists":
                return f"(exists ({' '.join(f'({x} Int)' for x in args[:-1])}) {args[-1]})"
        return f"({term.op} {' '.join(args)})"

    def _facts(self, term: Term, name: str, x: str) -> Iterator[str]:
        yield f"(ite (< {x} 0) (= {name} 0) (>= {name} 0))"
        if term.op == "root":
            self.nonlinear = True
            square = f"(* {name} {name})"
            yield f"(=> (>= {x} 0) (<= {square} {x} (+ {square} (* 2 {name}))))"
            return
        base = term.numbers[0]
        yield f"(> {name} {x})"
        yield from (f"(=> (= {x} {i}) (= {name} {base**i}))" for i in range(FIRST_POWERS))
        yield f"(=> (>= {x} {FIRST_POWERS}) (>= {name} {base**FIRST_POWERS}))"
        yield f"(=> (> {x} 0) (= (mod {name} {base}) 0))"
        for other in self.powers:
            if other.numbers == term.numbers:
                mine, theirs = (x, name), (self._text(other.args[0]), self._text(other))
                yield f"(=> (= {x} {theirs[0]}) (= {name} {theirs[1]}))"
                for (i, low), (j, high) in (mine, theirs), (theirs, mine):
                    yield f"(=> (< {i} {j}) (<= (* {base} {low}) {high}))"
                    yield f"(=> (and (>= {i} 0) (= (+ {i} 1) {j})) (= (* {base} {low}) {high}))"
        self.powers.append(term)

    def _cycle(self, power: Term, modulus: int) -> Iterator[str]:
        """The residues of a power, which repeat with its exponent."""
        x, name = self._text(power.args[0]), self._text(power)
        first: dict[int, int] = {}
        residue = 1 % modulus
        while residue not in first:
            if len(first) > _LONGEST_CYCLE:
                return
            first[residue], residue = len(first), residue * power.numbers[0] % modulus
        start, period = first[residue], len(first) - first[residue]
        for residue, i in first.items():
            later = f"(and (>= {x} {start}) (= (mod {x} {period}) {i % period}))"
            when = later if i >= start else f"(= {x} {i})"
            yield f"(=> {when} (= (mod {name} {modulus}) {residue}))"
