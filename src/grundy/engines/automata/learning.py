"""Learn an automaton from questions and counterexamples (Angluin; Rivest and Schapire)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from grundy.core.allowance import Allowance
from grundy.engines.automata.automaton import Automaton, charge, explore

Word = tuple[int, ...]


def learn(
    radix: int,
    tracks: int,
    member: Callable[[Word], bool],
    counterexample: Callable[[Automaton], Sequence[int] | None],
    most_states: int,
    allowance: Allowance,
) -> Automaton | None:
    """An automaton that has no counterexample, if one with few enough states is found."""
    member = cache(member)
    suffixes: list[Word] = [()]
    while True:
        guess, prefixes = _guess(radix, tracks, member, suffixes, allowance)
        if len(prefixes) > most_states:
            return None
        word = counterexample(guess)
        if word is None:
            return guess
        # Somewhere along the word, going on from the state's own prefix changes the verdict.
        state, truth = 0, member(tuple(word))
        for place, letter in enumerate(word, 1):
            state, rest = guess.table[state, letter], tuple(word[place:])
            if member(prefixes[state] + rest) != truth:
                suffixes.append(rest)
                break
        else:
            return None


def _guess(
    radix: int,
    tracks: int,
    member: Callable[[Word], bool],
    suffixes: Sequence[Word],
    allowance: Allowance,
) -> tuple[Automaton, list[Word]]:
    """The automaton whose states are the prefixes that the suffixes tell apart."""
    prefixes: dict[tuple[bool, ...], Word] = {}

    def state(prefix: Word) -> Word:
        return prefixes.setdefault(tuple(member(prefix + rest) for rest in suffixes), prefix)

    def successors(prefix: Word) -> list[Word]:
        charge(allowance, 0, radix**tracks * (len(suffixes) + 30))
        return [state((*prefix, letter)) for letter in range(radix**tracks)]

    found = explore(successors, member, state(()))
    return Automaton(radix, tracks, *found), list(prefixes.values())
