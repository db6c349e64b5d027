"""The automata of the basic relations between numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from grundy.core.allowance import Allowance
from grundy.engines.automata.automaton import (
    Automaton,
    charge,
    check_size,
    explore,
    from_steps,
    track_digits,
)
from grundy.engines.automata.numeration import Numeration


def greedy(numeration: Numeration) -> Automaton:
    """The words that are the digits of a number. In state 1, the next digit is restricted."""
    a, b = numeration

    def step(state: int, digit: int) -> int | None:
        if b == 1:
            return None if state and digit else int(digit == a)
        if b == -1:
            return None if state and digit == a - 1 else int(digit >= a - 1 - state)
        return 0

    return from_steps(numeration.radix, 1, step, lambda state: b != 1 or not state)


def linear(
    numeration: Numeration, weights: Sequence[int], equal: bool, bound: int, allowance: Allowance
) -> Automaton:
    """Whether a weighted sum equals `bound`, or is at most that. It is right on greedy words.

    With m digits to come, state (s, t) says that those so far are worth s U(m) + t U(m - 1). What
    is to come on each track is less than U(m), so a state far from 0 has settled the comparison.
    """
    a, b = numeration
    rise, fall = sum(w for w in weights if w > 0), -sum(w for w in weights if w < 0)
    check_size(rise + fall, numeration.radix ** len(weights))
    worths = np.array(weights) @ track_digits(numeration.radix, len(weights))
    distinct, columns = np.unique(worths, return_inverse=True)
    sums: list[int] = distinct.tolist()

    def settled(s: int, t: int) -> tuple[int, int] | bool:
        if min(s, s + t) >= max(fall, bound + 1):
            return False
        return not equal if max(s, s + t) <= min(-rise, bound - 1) else (s, t)

    def successors(state: tuple[int, int] | bool) -> list[tuple[int, int] | bool]:
        if isinstance(state, bool):
            return [state] * len(sums)
        charge(allowance, 0, 3 * len(sums), rounds=0)
        s, t = state
        return [settled(a * s + t + worth, b * s) for worth in sums]

    def accepts(state: tuple[int, int] | bool) -> bool:
        if isinstance(state, bool):
            return state
        return state[0] == bound if equal else state[0] <= bound

    table, accepting = explore(successors, accepts, settled(0, 0))
    check_size(len(table), len(columns))
    charge(allowance, len(table) * len(columns))
    return Automaton(numeration.radix, len(weights), table[:, columns], accepting)


def finite(numeration: Numeration, tracks: int, rows: Iterable[Sequence[int]]) -> Automaton:
    """Whether the numbers are one of the rows."""
    start, dead = 0, 1
    edges, ends = {(start, 0): start}, []
    for row in rows:
        state = start
        for letter in numeration.word(row):
            state = edges.setdefault((state, letter), len(edges) + 1)
        ends.append(state)
    size, letters = len(edges) + 1, numeration.radix**tracks
    check_size(size, letters)
    table = np.full((size, letters), dead, np.int32)
    for edge, after in edges.items():
        table[edge] = after
    return Automaton(numeration.radix, tracks, table, np.isin(np.arange(size), ends))


def place_values(numeration: Numeration, period: int = 1, residue: int = 0) -> Automaton:
    """Whether a number is U(i) for an i with this residue: in base k, a power of k."""

    def step(state: int, digit: int) -> int | None:
        if not state:
            return digit if digit < 2 else None
        return None if digit else state % period + 1

    return from_steps(numeration.radix, 1, step, lambda state: state == residue + 1)


def shifted(numeration: Numeration) -> Automaton:
    """Whether the second number's digits are those of the first, and then a 0."""
    return from_steps(
        numeration.radix, 2, lambda state, x, y: y if x == state else None, lambda state: not state
    )


def bitwise(function: Callable[[int, int], int]) -> Automaton:
    """In base 2, whether each bit of the third number is a function of those of the others."""
    return from_steps(2, 3, lambda _, x, y, z: 0 if function(x, y) == z else None, lambda _: True)


def lowest_place(base: int) -> Automaton:
    """Whether the second number is the place value of the first one's last digit that is not 0."""

    def step(state: int, x: int, y: int) -> int | None:
        return None if y > min(x, 1) or (state and x) else state | y

    return from_steps(base, 2, step, bool)


def bits_counted(modulus: int, residue: int) -> Automaton:
    """In base 2, whether a number's count of ones has a residue."""
    return from_steps(2, 1, lambda state, x: (state + x) % modulus, lambda state: state == residue)
