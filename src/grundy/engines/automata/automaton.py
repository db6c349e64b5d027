"""Deterministic automata over tuples of digits, and the operations of logic on them.

Every automaton here gives the same verdict on a word with leading zeros as without them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import product as tuples
from typing import TypeVar

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.engines.arrays import Array

MOST_STATES = 30_000
MOST_LETTERS = 1 << 18
MOST_TRANSITIONS = 1 << 23
# Cells that one step handles, so that limits are looked at often.
_CHUNK = 1 << 21
# Nominal nanoseconds: for a round of NumPy calls, an array cell, and a step in Python.
_ROUND, _CELL, _STEP = 60_000, 12, 300

State = TypeVar("State", bound=Hashable)


class TooLarge(Infeasible):
    """An automaton would pass the fixed bounds on its size."""


@dataclass(frozen=True, eq=False)
class Automaton:
    """Reads `tracks` numbers together, from state 0. `table[state, letter]` is the next state."""

    radix: int
    tracks: int
    table: Array
    accepting: Array

    def accepts(self, word: Sequence[int]) -> bool:
        state = 0
        for letter in word:
            state = self.table[state, letter]
        return bool(self.accepting[state])

    @property
    def empty(self) -> bool:
        """Whether no state accepts. All are reachable in a result of `combine` or `project`."""
        return not self.accepting.any()

    def complement(self) -> Automaton:
        return Automaton(self.radix, self.tracks, self.table, ~self.accepting)

    def spread(self, places: Sequence[int], tracks: int) -> Automaton:
        """An automaton of `tracks` tracks that gives track i of this one its track `places[i]`."""
        if list(places) == list(range(tracks)):
            return self
        check_size(len(self.table), self.radix**tracks)
        digits = track_digits(self.radix, tracks)
        letters = np.zeros(self.radix**tracks, np.intp)
        for place in places:
            letters = letters * self.radix + digits[place]
        return Automaton(self.radix, tracks, self.table[:, letters], self.accepting)

    def least_word(self) -> list[int] | None:
        """The first in order of the shortest words that are accepted."""
        words: dict[int, list[int]] = {0: []}
        queue = [0]
        for state in queue:
            if self.accepting[state]:
                return words[state]
            for letter, after in enumerate(self.table[state].tolist()):
                if after not in words:
                    words[after] = [*words[state], letter]
                    queue.append(after)
        return None


def track_digits(radix: int, tracks: int) -> Array:
    """Row i has the digit that each letter gives track i."""
    return np.indices((radix,) * tracks).reshape(tracks, radix**tracks)


def check_size(states: int, letters: int) -> None:
    if states > MOST_STATES or letters > MOST_LETTERS or states * letters > MOST_TRANSITIONS:
        raise TooLarge(f"an automaton reached {states} states, with {letters} letters")


def charge(allowance: Allowance, cells: int, steps: int = 0, rounds: int = 1) -> None:
    """Pay for some work before doing it."""
    work = _ROUND * rounds + _CELL * cells + _STEP * steps
    allowance.budget.check()
    if work > allowance.left:
        raise Infeasible("the automata need more work than was allowed")
    allowance.spend(work)


def explore(
    successors: Callable[[State], Sequence[State]], accepts: Callable[[State], bool], start: State
) -> tuple[Array, Array]:
    """The table and the accepting states of all that can be reached from a state."""
    numbers, states, rows = {start: 0}, [start], []
    for state in states:
        row = successors(state)
        for after in row:
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
        rows.append([numbers[after] for after in row])
        check_size(len(states), len(row))
    return np.array(rows, np.int32), np.array(list(map(accepts, states)), bool)


def from_steps(
    radix: int,
    tracks: int,
    step: Callable[..., int | None],
    accepts: Callable[[int], bool],
) -> Automaton:
    """An automaton from `step(state, *digits)`, which is None to reject. It starts in state 0."""
    letters = list(tuples(range(radix), repeat=tracks))

    def successors(state: int | None) -> list[int | None]:
        return [None if state is None else step(state, *digits) for digits in letters]

    def final(state: int | None) -> bool:
        return state is not None and accepts(state)

    start: int | None = 0
    return Automaton(radix, tracks, *explore(successors, final, start))


def minimise(automaton: Automaton, allowance: Allowance) -> Automaton:
    """Merge equivalent states, by Moore's refinement. The result of hashing is checked."""
    table, accepting = automaton.table, automaton.accepting
    random = np.random.PCG64(0).random_raw
    classes: Array = accepting.astype(np.intp)
    count = 0
    while True:
        charge(allowance, table.size // 2 + 8 * len(table))
        keys = random(len(table) + 1)[classes]
        hashes = keys[table] @ random(table.shape[1]) + keys
        _, firsts, classes = np.unique(hashes, return_index=True, return_inverse=True)
        if len(firsts) in (count, len(table)):
            order = np.argsort(firsts)
            firsts, classes = firsts[order], np.argsort(order).astype(np.int32)[classes]
            merged, accepted = classes[table[firsts]], accepting[firsts]
            if (merged[classes] == classes[table]).all() and (accepted[classes] == accepting).all():
                return Automaton(automaton.radix, automaton.tracks, merged, accepted)
            classes = np.unique(2 * classes + accepting, return_inverse=True)[1]
        count = len(firsts)


def combine(
    left: Automaton, right: Automaton, connective: np.ufunc, allowance: Allowance
) -> Automaton:
    """The least automaton for a Boolean function of two that read the same tracks."""
    width, letters = len(right.table), left.table.shape[1]
    numbers, pairs, rows, done = {0: 0}, [0], [], 0
    while done < len(pairs):
        firsts, seconds = np.divmod(pairs[done : done + _CHUNK // letters + 1], width)
        done += len(firsts)
        charge(allowance, 3 * len(firsts) * letters, 4 * len(firsts))
        codes = left.table[firsts].astype(np.int64) * width + right.table[seconds]
        distinct = _distinct(codes)
        for code in (listed := distinct.tolist()):
            if code not in numbers:
                numbers[code] = len(pairs)
                pairs.append(code)
        check_size(len(pairs), letters)
        rows.append(np.array([numbers[c] for c in listed], np.int32)[distinct.searchsorted(codes)])
    firsts, seconds = np.divmod(pairs, width)
    accepting = connective(left.accepting[firsts], right.accepting[seconds])
    return minimise(Automaton(left.radix, left.tracks, np.concatenate(rows), accepting), allowance)


def project(automaton: Automaton, track: int, allowance: Allowance) -> Automaton:
    """The least automaton for "some number on this track is accepted", which may be the longest."""
    radix, size = automaton.radix, len(automaton.table)
    by_digit = automaton.table.reshape(size, radix**track, radix, -1).swapaxes(2, 3)
    table = by_digit.reshape(size, -1, radix)
    letters = table.shape[1]
    # A state that can never accept only makes equal subsets look different.
    live = automaton.accepting | (automaton.table != np.arange(size)[:, None]).any(axis=1)
    start, count = np.arange(size) == 0, 0
    while count < (count := int(start.sum())):
        start[table[start, 0]] = True
    subsets = [np.packbits(start & live).tobytes()]
    numbers, rows, accepting, done = {subsets[0]: 0}, [], [], 0
    while done < len(subsets):
        batch = subsets[done : done + _CHUNK // automaton.table.size + 1]
        done += len(batch)
        packed = np.frombuffer(b"".join(batch), np.uint8).reshape(len(batch), -1)
        members = np.unpackbits(packed, axis=1, count=size).view(bool)
        owners, states = np.nonzero(members)
        cells = len(states) * letters * radix + members.size * letters // 16
        charge(allowance, cells, len(batch) * letters)
        reached = np.zeros((len(batch), letters, size), bool)
        reached[owners[:, None, None], np.arange(letters)[:, None], table[states]] = True
        keys = np.packbits(reached & live, axis=2).view(f"V{packed.shape[1]}").ravel().tolist()
        for key in dict.fromkeys(keys):
            if key not in numbers:
                numbers[key] = len(subsets)
                subsets.append(key)
        check_size(len(subsets), letters)
        check_size(len(subsets), size // 64)
        rows.append(np.array([numbers[key] for key in keys], np.int32).reshape(-1, letters))
        accepting.append((members & automaton.accepting).any(axis=1))
    found = Automaton(radix, automaton.tracks - 1, np.concatenate(rows), np.concatenate(accepting))
    return minimise(found, allowance)


def _distinct(codes: Array) -> Array:
    """As `np.unique`, which is several times slower where it hashes."""
    ordered = np.sort(codes, axis=None)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
