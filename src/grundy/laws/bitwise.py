"""XOR, OR or AND of some coordinates or their gaps, or the lowest set or clear bit of that."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, pairwise, product
from typing import Any, NamedTuple

import numpy as np

from grundy.core.cells import NO_POSITION
from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.words import COORDINATES, affine, listing

_OPERATIONS = {"XOR": (operator.xor, "^"), "OR": (operator.or_, "|"), "AND": (operator.and_, "&")}
_SHIFTS = (0, -1, 1, -2, 2)
_PROBES = 32
_MOST_FITTED = 20_000
_MOST_FULL_CHECKS = 200


class Term(NamedTuple):
    """A coordinate, or its distance from another, plus `shift`, and halved if so marked."""

    axis: int
    other: int | None
    shift: int = 0
    halved: bool = False

    def at(self, position: Sequence[Any]) -> Any:
        base = position[self.axis]
        gap = base if self.other is None else abs(base - position[self.other])
        return gap + self.shift >> self.halved

    def text(self, ordered: bool, code: bool = False) -> str:
        text = COORDINATES[self.axis]
        if self.other is not None:
            text = f"{text} - {COORDINATES[self.other]}"
            text = f"distance({text})" if code else text if ordered else f"|{text}|"
        text = affine((1, text), (self.shift, "")) + (" >> 1" if self.halved else "")
        return f"({text})" if " " in text and text[-1] != "|" else text


class Finish(NamedTuple):
    """What is made of the combined number x. `code` may use trailing_ones."""

    words: str
    apply: Callable[[Any], Any]
    code: str


def _trailing_ones(x: Any) -> Any:
    below = x & ~(x + 1)
    return below.bit_length() if isinstance(below, int) else np.bitwise_count(below).astype(x.dtype)


_FINISHES: dict[Quantity, list[Finish]] = {
    "values": [
        Finish("g = {}", lambda x: x, "x"),
        Finish("g = the trailing ones of {}", _trailing_ones, "trailing_ones(x)"),
        Finish(
            "g = the trailing zeros of {}",
            lambda x: _trailing_ones(x - 1) * (x > 0),
            "trailing_ones(x - 1)",
        ),
        Finish("g = the lowest set bit of {}", lambda x: x & -x, "x & -x"),
        Finish("g = the lowest clear bit of {}", lambda x: ~x & x + 1, "~x & x + 1"),
        Finish(
            "g = 1 + the trailing ones of {}",
            lambda x: _trailing_ones(x) + 1,
            "trailing_ones(x) + 1",
        ),
    ],
    "outcomes": [
        Finish("P iff {} is 0", lambda x: (x != 0) * 1, "x != 0"),
        Finish("P iff {} is even", lambda x: x & 1, "x & 1"),
        Finish("P iff {} is odd", lambda x: ~x & 1, "~x & 1"),
        Finish(
            "P iff {} has an even number of trailing ones",
            lambda x: _trailing_ones(x) & 1,
            "trailing_ones(x) & 1",
        ),
    ],
}


class Domain(NamedTuple):
    """Where a law holds, for a rule that does not say which positions make sense."""

    least: int
    increasing: bool

    def conditions(self, position: Sequence[Any]) -> Any:
        above = [coordinate >= self.least for coordinate in position]
        rising = [one < other for one, other in pairwise(position) if self.increasing]
        return reduce(operator.and_, above + rising)


def find_bitwise(cells: Any, of: Quantity) -> Law | None:
    if not 2 <= cells.ndim <= 4:
        return None
    everywhere: Any = np.array(np.nonzero(cells != NO_POSITION))
    tried = set()
    for increasing, least in product((False, True), (0, 1)):
        domain = Domain(least, increasing)
        places = everywhere[:, domain.conditions(everywhere)]
        if places.shape[1] >= 64 and places.shape[1] not in tried:
            tried.add(places.shape[1])
            law = _fit(places, cells[tuple(places)], domain, of)
            # A law that fails its test is not rescued by a narrower domain.
            if law is not None:
                return law if (law.evaluate(places) == cells[tuple(places)]).all() else None
    return None


def _fit(places: Any, cells: Any, domain: Domain, of: Quantity) -> "Bitwise | None":
    """The simplest law of the quarter of the cells nearest the origin."""
    nearest = np.argsort(places.max(axis=0), kind="stable")[: min(len(cells) // 4, _MOST_FITTED)]
    fit_places, fit_cells = places[:, nearest], cells[nearest]
    shuffled = np.random.default_rng(0).permutation(len(nearest))
    groups = [shuffled[fit_cells[shuffled] == cell] for cell in np.unique(fit_cells)[:8]]
    if len(groups) < 2:
        return None
    probes = np.concatenate([group[: _PROBES // len(groups)] for group in groups])
    ordered = bool((np.diff(places, axis=0) >= 0).all())
    laws = _candidates(fit_places, probes, fit_cells[probes], of)
    for (terms, operation, finish), _ in zip(laws, range(_MOST_FULL_CHECKS), strict=False):
        law = Bitwise(len(places), terms, operation, finish, domain, ordered)
        if (law.evaluate(fit_places) == fit_cells).all():
            return law
    return None


def _candidates(
    places: Any, probes: Any, wanted: Any, of: Quantity
) -> Iterator[tuple[list[Term], str, Finish]]:
    axes = range(len(places))
    bases = [(axis, None) for axis in axes] + [(b, a) for a, b in combinations(axes, 2)]
    variants = [
        [Term(axis, other, shift) for shift in _SHIFTS] + [Term(axis, other, halved=True)]
        for axis, other in bases
    ]
    variants = [[term for term in terms if term.at(places).min() >= 0] for terms in variants]
    values = [
        np.array([term.at(places[:, probes]) for term in terms], np.int32) for terms in variants
    ]
    for count in range(1, 5):
        choices = list(combinations(range(len(bases) if count < 4 else len(axes)), count))
        for finish in _FINISHES[of]:
            for name, (operation, _) in list(_OPERATIONS.items())[: 1 if count == 1 else None]:
                for chosen in choices:
                    combined = reduce(
                        lambda x, y: operation(x[..., None, :], y), (values[n] for n in chosen)
                    )
                    for found in np.argwhere((finish.apply(combined) == wanted).all(axis=-1)):
                        yield (
                            [variants[n][i] for n, i in zip(chosen, found, strict=True)],
                            name,
                            finish,
                        )


class Bitwise(Law):
    kind = "bitwise"

    def __init__(
        self,
        size: int,
        terms: list[Term],
        operation: str,
        finish: Finish,
        domain: Domain,
        ordered: bool,
    ) -> None:
        self.names = COORDINATES[:size]
        self.terms, self.operation, self.finish = terms, operation, finish
        self.domain, self.ordered = domain, ordered

    def evaluate(self, position: Sequence[Any]) -> Any:
        combine = _OPERATIONS[self.operation][0]
        return self.finish.apply(reduce(combine, (term.at(position) for term in self.terms)))

    def at(self, position: tuple[int, ...]) -> int | None:
        if not self.domain.conditions(position) or min(t.at(position) for t in self.terms) < 0:
            return None
        return int(self.evaluate(position))

    def formula(self, of: Quantity) -> str:
        text = self.finish.words.format(
            f" {self.operation} ".join(t.text(self.ordered) for t in self.terms)
        )
        if self.domain.increasing:
            chain = ["0", *self.names] if self.domain.least else self.names
            return f"for {' < '.join(chain)}, {text}"
        return f"for {listing(self.names)} ≥ 1, {text}" if self.domain.least else text

    def program(self) -> Program:
        terms = [term.text(self.ordered, code=True) for term in self.terms]
        outside = [f"{name} < {self.domain.least}" for name in self.names if self.domain.least]
        outside += [f"{a} >= {b}" for a, b in pairwise(self.names) if self.domain.increasing]
        outside += [
            f"{text} < 0" for text, term in zip(terms, self.terms, strict=True) if term.shift < 0
        ]
        guard = f"\n    if {' or '.join(outside)}:\n        return {NO_POSITION}" if outside else ""
        source = f"""
def law({listing(self.names)}):{guard}
    x = {f" {_OPERATIONS[self.operation][1]} ".join(terms)}
    return {self.finish.code}
"""
        helpers = {
            "distance": "\ndef distance(x):\n    return x if x > 0 else -x\n",
            "trailing_ones": """
def trailing_ones(x):
    count = 0
    while x > 0 and x >> count & 1:
        count += 1
    return count
""",
        }
        return Program(
            "".join(text for name, text in helpers.items() if name in source) + source, {}
        )
