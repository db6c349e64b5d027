"""A law with the rule's parameters in it."""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from typing import NamedTuple, cast

from grundy.core.period import Computed, Period
from grundy.core.values import Quantity
from grundy.ir import law_terms as terms
from grundy.ir.arithmetic import ONE
from grundy.ir.law_terms import SILENT, Definition, all_of, any_of, binary, compare, plus
from grundy.ir.nodes import (
    And,
    Binary,
    Condition,
    Constant,
    Input,
    Node,
    Number,
    Unary,
    Variable,
    walk,
)
from grundy.ir.terms import conjuncts, free_names, rebuilt, substitute
from grundy.laws.constants import Point, fit_constant, put_in, value_at
from grundy.laws.law import Law, N, coordinates


class Unlike(Exception):
    """Some terms differ by more than constants that follow the parameters."""


def generalised(samples: Sequence[Node], inputs: Sequence[Input], points: Sequence[Point]) -> Node:
    """One term that is each sample at its point. Raises `Unlike`."""

    def merged(parts: Sequence[object]) -> object:
        first = parts[0]
        if all(part == first for part in parts):
            return first
        parts = [_opened(part) for part in parts]
        if len(set(map(type, parts))) == 1:
            if constants := [part.value for part in parts if isinstance(part, Constant)]:
                if (term := fit_constant(constants, inputs, points)) is not None:
                    return term
            elif nodes := [part for part in parts if isinstance(part, Node)]:
                fields = zip(*(node.fields for node in nodes), strict=True)
                return type(nodes[0])(*map(merged, fields))
            elif len({len(part) for part in parts if isinstance(part, tuple)}) == 1:
                return tuple(map(merged, zip(*parts, strict=True)))
        raise Unlike

    found = merged(samples)
    assert isinstance(found, Node)
    return found


def _opened(part: object) -> object:
    """An equal node whose numbers are terms, and so can vary."""
    match part:
        case terms.Except(general, subject, pairs):
            return terms.cases([(compare(subject, "==", at), cell) for at, cell in pairs], general)
        case terms.Among(subjects, rows):
            zipped = (zip(subjects, row, strict=True) for row in rows)
            return any_of(all_of(compare(x, "==", item) for x, item in row) for row in zipped)
        case terms.Surd(sign=1):
            return _spelled(part)
    return part


def _closed(node: Node) -> Node:
    """A term with the surds that `_opened` spells out."""
    match node := rebuilt(node, _closed):
        case Binary("//", total, Constant(divisor)):
            for part in walk(total):
                match part:
                    case Unary("isqrt", Binary("*", Constant(square), Binary("**", factor, _))):
                        whole = value_at(substitute(total, {part: plus(), factor: ONE}), (), ())
                        surd = terms.Surd(whole or 0, 1, square, divisor, factor)
                        if isqrt(square) ** 2 != square and put_in(_spelled(surd), (), ()) == node:
                            return surd
    return node


def _spelled(surd: terms.Surd) -> Number:
    root = Unary("isqrt", Binary("*", Constant(surd.square), binary(surd.factor, "**", 2)))
    total = Binary("+", Binary("*", Constant(surd.whole), surd.factor), root)
    return Binary("//", total, Constant(surd.divisor))


class Branch(NamedTuple):
    """The law where the parameters meet `guard`, which is a conjunction of comparisons."""

    guard: Condition
    kind: str
    term: Number


class ParametricLaw(NamedTuple):
    """It is claimed wherever the parameters meet the guard of a branch. No two guards overlap."""

    inputs: tuple[Input, ...]
    # What the rule calls its coordinates.
    names: tuple[str, ...]
    of: Quantity
    branches: tuple[Branch, ...]

    @property
    def kind(self) -> str:
        """That of the branch that says most."""
        return max(self.branches, key=lambda branch: len(list(walk(branch.term)))).kind

    @property
    def statement(self) -> Definition:
        """The cell, from the parameters and then the coordinates."""
        return self.stating(terms.cases([(b.guard, b.term) for b in self.branches], SILENT))

    def stating(self, term: Number) -> Definition:
        return Definition((*self.inputs, *coordinates(len(self.names))), term)

    def within(self, condition: Condition) -> "ParametricLaw":
        narrowed = (b._replace(guard=all_of([b.guard, condition])) for b in self.branches)
        return self._replace(branches=tuple(narrowed))

    def formula(self) -> str:
        from grundy.ir.phrases import Phrases
        from grundy.ir.words import to_words

        say, outcomes = Phrases(self.statement, self.names).condition, self.of == "outcomes"
        return ". ".join(
            f"{'F' if place else 'f'}or {say(guard)}: "
            + to_words(self.stating(term), outcomes, self.names)
            for place, (term, guard) in enumerate(self.by_term().items())
        )

    def latex(self) -> str:
        from grundy.ir.latex import to_latex

        cases = terms.cases([(guard, term) for term, guard in self.by_term().items()], terms.ABSENT)
        return to_latex(self.stating(cases), self.of == "outcomes", self.names)

    def by_term(self) -> dict[Number, Condition]:
        """Each term once, with all the values that it is claimed for."""
        guards: dict[Number, list[tuple[Condition, ...]]] = {}
        for guard, _, term in self.branches:
            guards.setdefault(term, []).append(conjuncts(guard))
        merged = {}
        for term, listed in guards.items():
            shared = [part for part in listed[0] if all(part in parts for parts in listed)]
            rests = (all_of(part for part in parts if part not in shared) for parts in listed)
            merged[term] = all_of([*shared, any_of(rests)])
        return merged

    def instance(self, point: Point) -> Law | None:
        """The law at some values of the parameters, or None where none is claimed."""
        return _instance(self, point)


def holds(guard: Condition, inputs: Sequence[Input], point: Point) -> bool:
    return all(isinstance(node, And) for node in walk(put_in(guard, inputs, point)))


@lru_cache(maxsize=64)
def _instance(general: ParametricLaw, point: Point) -> Law | None:
    inputs, names, of, branches = general
    for guard, kind, stated in branches:
        if holds(guard, inputs, point):
            term = cast(Number, _closed(put_in(stated, inputs, point)))
            if any(isinstance(node, Binary) and _is_fixed(node) for node in walk(term)):
                return None  # a constant fails, or has too many digits
            law = Law(kind, of, term, coordinates(len(names)))
            law.names = names
            if kind == "periodic" and (size := _modulus(term)):
                law.period = Period(Computed(law, size), 0, size)
            return law
    return None


def _is_fixed(term: Binary) -> bool:
    return isinstance(term.left, Constant) and isinstance(term.right, Constant)


def _modulus(term: Number) -> int | None:
    """The number modulo which alone a term reads the heap, if there is one."""
    for node in walk(term):
        match node:
            case Binary("%", Variable(), Constant(size)):
                return None if N.name in free_names(substitute(term, {node: plus()})) else size
    return None
