"""Guess the automaton of the pairs (n, g(n)) for a recurrence, and prove that it is that."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grundy.engines.automata.automaton import Automaton, charge
from grundy.engines.automata.decider import Decider
from grundy.engines.automata.formulas import FALSE, Accepted, Formula, conjunction, linear
from grundy.engines.automata.learning import Word, learn
from grundy.engines.automata.numeration import Numeration
from grundy.ir import law_terms as terms
from grundy.ir.nodes import Constant, Number, walk
from grundy.ir.python import to_function
from grundy.proofs.automata.pieces import Irregular

_SAMPLES = 1000
_MOST_STATES = 200


def counted_base(body: Number, numeration: Numeration) -> int | None:
    """The base, if a recurrence counts digits as the ruler sequence does."""
    steps = [node for node in walk(body) if isinstance(node, terms.Recur)]
    counts = all(step.factor == 1 and isinstance(step.rest, Constant) for step in steps)
    rises = any(step.rest != Constant(0) for step in steps)
    return numeration.a if counts and rises and not numeration.b else None


def solve_recurrence(
    law: terms.Definition,
    base: int | None,
    breaches: Callable[[Automaton], Formula],
    names: Sequence[str],
    decider: Decider,
) -> Formula:
    """Find the one automaton whose `breaches` of a recurrence have no solution, and give those.

    It pairs n with g(n), or with base^g(n). `breaches` was last called with it.
    """
    numeration, function = decider.numeration, to_function(law)
    wrong: Formula = FALSE

    def code(n: int) -> int:
        cell = function(n)
        return base**cell if base and cell >= 0 else cell

    def member(word: Word) -> bool:
        n, value = numeration.numbers(word, 2)
        return code(n) == value

    charge(decider.allowance, 0, 40 * _SAMPLES)
    samples = [numeration.word([n, code(n)]) for n in range(_SAMPLES) if code(n) >= 0]

    def counterexample(guess: Automaton) -> list[int] | None:
        nonlocal wrong
        # A wild guess is dear to put through the recurrence, so cheaper tests come first.
        charge(decider.allowance, 0, 3 * _SAMPLES)
        if (missed := next((w for w in samples if not guess.accepts(w)), None)) is not None:
            return missed
        both = (Accepted(("n", value), guess, "") for value in "uv")
        twice = conjunction(*both, linear({"u": 1, "v": -1}, False, -1))
        if (found := decider.least(twice, "nuv")) is not None:
            n, u, v = found
            return numeration.word([n, v if code(n) == u else u])
        wrong = breaches(guess)
        pair = decider.least(wrong, names)
        if pair is None:
            return None
        # A breach comes from a wrong value there, or at a smaller n that the law refers to.
        while (sooner := decider.least(_below(wrong, names[0], pair[0]), names)) is not None:
            pair = sooner
        return numeration.word(pair)

    if not learn(numeration.radix, 2, member, counterexample, _states(law), decider.allowance):
        raise Irregular("no automaton was found for the values of its recurrence")
    return wrong


def _below(formula: Formula, name: str, limit: int) -> Formula:
    return conjunction(formula, linear({name: 1}, False, limit - 1))


def _states(law: terms.Definition) -> int:
    """How large a guess may be. Where there is no automaton, the guesses grow for ever."""
    branches = sum(len(node.branches) for node in walk(law) if isinstance(node, terms.Residues))
    odd = [at for node in walk(law) if isinstance(node, terms.Except) for at, _ in node.pairs]
    return min(_MOST_STATES, 24 + 4 * branches + 16 * max(odd, default=0).bit_length())
