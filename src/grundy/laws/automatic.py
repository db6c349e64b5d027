"""Laws that a finite automaton reads from the digits of the coordinates, highest first.

A prefix of digits has a residual: the cells of all the positions that begin with it. Prefixes whose
residuals agree, as far as the table shows them, are one state.
"""

from collections import Counter
from functools import partial
from itertools import product
from typing import Literal

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL, UNKNOWN
from grundy.core.errors import Infeasible
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir.law_terms import FIBONACCI, Automaton, Shortcut, accepts, losing_if
from grundy.ir.nodes import Number
from grundy.laws.law import Law, coordinates
from grundy.laws.vectors import quarter

Base = int | Literal["Fibonacci"]

_BASES: tuple[Base, ...] = (2, FIBONACCI, 3, 5, 6, 7, 10)
_MOST_LETTERS = 32
_MOST_STATES = 48
_MOST_TRANSITIONS = 400
_MOST_OUTPUTS = 16
# How much of a residual is compared, and how much of it must be there for two to be merged.
_LONGEST_RESIDUAL = 1200
_LEAST_EVIDENCE = 5
_LONGEST_STEP = 64


def find_automatic(cells: Array, of: Quantity) -> Law | None:
    fit = quarter(cells)
    if fit.size < 64 or fit.max() >= 1 << 15 or len(np.unique(fit.flat[:4096])) > _MOST_OUTPUTS:
        return None
    for base in _BASES:
        machine = _learn(fit, base)
        if machine is None or not _reads(machine, fit) or not _is_tested(machine, cells, fit):
            continue
        if _reads(machine, cells):
            term: Number = machine
            if of == "outcomes" and set(machine.outputs) - {NO_POSITION} == {P_CELL, N_CELL}:
                term = Shortcut(losing_if(accepts(machine)), machine)
            counter = partial(_count_with, machine) if cells.ndim == 1 else None
            return Law("automatic", of, term, coordinates(cells.ndim), counter=counter)
    return None


def _weights(base: Base, above: int) -> list[int]:
    """The weights of the places, up to the first above a number."""
    weights = [1]
    while weights[-1] <= above:
        weights.append(sum([1, *weights][-2:]) if base == FIBONACCI else base * weights[-1])
    return weights


class _Residuals:
    """Each prefix's residual as a row of cells, with the shorter suffixes first."""

    def __init__(self, fit: Array, base: Base) -> None:
        self.fit, self.fibonacci = fit, base == FIBONACCI
        # A prefix is within the table, or one digit longer, and so is a suffix.
        self.weights = np.array(_weights(base, 1000 * max(fit.shape) ** 2))
        sizes = [w for w in self.weights.tolist() if w <= max(fit.shape)]
        sizes = [w for n, w in enumerate(sizes) if n < 3 or w**fit.ndim <= _LONGEST_RESIDUAL]
        boxes = [np.indices((size,) * fit.ndim).reshape(fit.ndim, -1) for size in sizes]
        self.suffixes = np.concatenate(boxes, axis=1)
        self.lengths = np.repeat(np.arange(len(boxes)), [box.shape[1] for box in boxes])
        self.places = np.arange(len(boxes))
        # In Zeckendorf's form, these suffixes can't follow a one.
        self.leading = self.suffixes >= self.weights[np.maximum(self.lengths - 1, 0)]

    def of(self, prefix: Array) -> Array:
        """A prefix has a row of digits for each place, lowest first."""
        starts = prefix.T @ self.weights[np.arange(len(prefix))[:, None] + self.places]
        places = starts[:, self.lengths] + self.suffixes
        missing = places >= np.array(self.fit.shape)[:, None]
        if self.fibonacci:
            missing |= self.leading & (prefix[0] > 0)[:, None]
        unseen = missing.any(axis=0)
        return np.where(unseen, UNKNOWN, self.fit[tuple(places * ~unseen)]).astype(np.int16)


def _learn(fit: Array, base: Base) -> Automaton | None:
    radix = 2 if base == FIBONACCI else base
    if radix**fit.ndim > _MOST_LETTERS or radix**2 > max(fit.shape):
        return None
    letters = np.array(list(product(range(radix), repeat=fit.ndim)))
    residuals, prefixes = _Residuals(fit, base), [letters[:1]]
    rows, transitions = residuals.of(prefixes[0])[None], []
    most = min(_MOST_STATES, _MOST_TRANSITIONS // len(letters))
    for prefix in prefixes:
        targets = []
        for letter in letters:
            if base == FIBONACCI and (letter & prefix[0]).any():
                targets.append(0)
                continue
            longer = np.vstack([letter, prefix])
            row = residuals.of(longer)
            seen = row != UNKNOWN
            if np.count_nonzero(seen) < _LEAST_EVIDENCE:
                return None
            agree = ((rows == row) | ~seen | (rows == UNKNOWN)).all(axis=1)
            # A state that follows a one has no moves on another one, so it can't stand for more.
            alike = (
                state
                for state in np.flatnonzero(agree).tolist()
                if base != FIBONACCI or (prefixes[state][0] <= letter).all()
            )
            targets.append(next(alike, len(prefixes)))
            if targets[-1] == most:
                return None
            if targets[-1] == len(prefixes):
                prefixes.append(longer)
                rows = np.vstack([rows, row])
        transitions.append(tuple(targets))
    return Automaton(base, tuple(transitions), tuple(rows[:, 0].tolist()), coordinates(fit.ndim))


def _last_digits(base: Base, size: int) -> tuple[Array, Array]:
    """Each number below `size` without its last digit, and that digit."""
    rest = np.arange(size)
    if base != FIBONACCI:
        return rest // base, rest % base
    # The numbers up to each weight are those before the last weight, with a one in front.
    shorter, last, weights = np.array([0, 0]), np.array([0, 1]), _weights(base, size)
    for weight in weights[:-2]:
        shorter, last = np.r_[shorter, shorter[:weight] + weight], np.r_[last, last[:weight]]
    return shorter[:size], last[:size]


def _states(machine: Automaton, shape: tuple[int, ...]) -> Array:
    """The state that each position of a box leads to."""
    if max(shape) == 1:
        return np.zeros(shape, np.int16)
    shorter, last = zip(*(_last_digits(machine.base, size) for size in shape), strict=True)
    index = _states(machine, tuple(int(x[-1]) + 1 for x in shorter))[np.ix_(*shorter)]
    for digits in np.ix_(*last):
        index = index * machine.radix + digits.astype(np.int16)
    return np.asarray(np.array(machine.transitions, np.int16).ravel()[index])


def _reads(machine: Automaton, cells: Array) -> bool:
    return bool((np.array(machine.outputs)[_states(machine, cells.shape)] == cells).all())


def _is_tested(machine: Automaton, cells: Array, fit: Array) -> bool:
    """An automaton can learn any few cells by heart, so the rest of the table must not be blank."""
    counts = [
        np.count_nonzero(cells == cell) - np.count_nonzero(fit == cell)
        for cell in set(machine.outputs) - {NO_POSITION}
    ]
    return bool(sum(counts) - max(counts, default=0) >= 2 * len(machine.outputs))


def _count_with(machine: Automaton, cell: int, span: range) -> int:
    if len(span[:2]) < 2:
        span = range(span.start, span.start + len(span))
    if span.step > _LONGEST_STEP:
        raise Infeasible("an automaton can't be searched over a range with so long a step")
    below = partial(_count_below, machine, cell, span.step, span.start % span.step)
    return below(span.stop) - below(span.start)


def _count_below(machine: Automaton, cell: int, step: int, residue: int, limit: int) -> int:
    """Read the digits of `limit`, counting the prefixes that have already fallen below it."""
    moves, fibonacci = machine.transitions, machine.base == FIBONACCI
    # By state, residue, and whether the next digit has to be 0.
    ways: Counter[tuple[int, int, bool]] = Counter()
    exact, rest = 0, limit
    for weight in reversed(_weights(machine.base, limit)):
        top = rest // weight
        choices = [(*key[:2], n, 1 if key[2] else machine.radix) for key, n in ways.items()]
        ways = Counter()
        for state, so_far, count, digits in [*choices, (exact, limit - rest, 1, top)]:
            for digit in range(digits):
                more = (so_far + digit * weight) % step
                ways[moves[state][digit], more, fibonacci and digit > 0] += count
        exact, rest = moves[exact][top], rest % weight
    return sum(n for (q, r, _), n in ways.items() if r == residue and machine.outputs[q] == cell)
