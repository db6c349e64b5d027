"""Conway's compounds, the genus, and misère sums over canonical forms beside the plain search."""

import random

import grundy
from benchmarks.timing import best, header, row, timed
from grundy.core.allowance import Allowance
from grundy.core.convention import MISERE
from grundy.engines.searches.pruning import Pruning
from grundy.notation.positions import PositionReader
from grundy.planning.by_forms import FormSums
from grundy.planning.nim_heaps import NimHeaps
from grundy.planning.queries import Request
from grundy.planning.sums import Sums

BESIDE_THE_PLAIN_SEARCH = [
    "kayles 40",
    "grundys 55",
    "0.07 60",
    "kayles 9 + 0.07 12 + grundys 14",
    "cram 4x5",
    "cram 3x4 + kayles 9",
]
BEYOND_IT = ["grundys 150", "0.07 150", "kayles 30 + 0.07 30 + grundys 50", "cram 5x5", "cram 4x7"]


@grundy.rule
def euclid(a, b):
    small, large = min(a, b), max(a, b)
    if small:
        for left in range(large - small, -1, -small):
            yield small, left


@grundy.rule
def one_coin(n):
    if n:
        yield n - 1


def _outcome(position, **settings):
    solution = grundy.solve(position, **settings)
    return f"{solution.outcome}, {solution.certainty}"


def _last(game, size, of):
    return grundy.table(game, size, of=of).flat[-1]


def _compound_cases():
    chance, game = random.Random(0), grundy.game
    pairs = [(chance.randint(1, 1000), chance.randint(1, 1000)) for _ in range(1000)]
    heaps = [2 * chance.randint(1, 5 * 10**8) for _ in range(200_000)]
    return {
        "Every-SG, 1000 Euclid pairs to 1000": lambda: _outcome(
            euclid.at(*pairs), compound="every-sg"
        ),
        "selective, 200,000 heaps to 10^9": lambda: _outcome(
            one_coin.at(*heaps), compound="selective"
        ),
        "conjunctive Kayles 10^18": lambda: _outcome(
            game("kayles").at(10**18), compound="conjunctive"
        ),
        "suspense of Euclid to 1000,1000": lambda: _last(euclid, (1000, 1000), "suspense"),
        "suspense of 0.137 to 30,000": lambda: _last(game("0.137"), 30_000, "suspense"),
        "remoteness of take:squares to 10^6": lambda: _last(
            game("take:squares"), 10**6, "remoteness"
        ),
        "genus of Kayles to 50": lambda: _last(game("kayles"), 50, "genus"),
        "genus of Grundy's game to 80": lambda: _last(game("grundys"), 80, "genus"),
    }


def _searching(text, over_forms):
    """One method by itself, from nothing."""

    def work():
        name, *words = text.split()
        components, budget = list(PositionReader().read(name, words)), grundy.Budget()
        sums = Sums(components[0][0])
        if over_forms:
            search = FormSums(sums, NimHeaps(Request(budget)))
        else:
            search = Pruning(sums, budget, MISERE, knows_values=False)
        search.allow(Allowance(budget, float("inf")))
        return "PN"[search.value(sums.position_of(components)) != 0]

    return timed(work)


def main():
    header("question", "answer", "seconds")
    for name, work in _compound_cases().items():
        ((seconds, answer),) = best(timed(work), rounds=2)
        row(name, answer, seconds)
    print()
    _searching("kayles 9", over_forms=True)()
    header("misère sum", "outcome", "canonical forms, s", "plain search, s", "times as fast")
    for text in BESIDE_THE_PLAIN_SEARCH:
        ((seconds, outcome),) = best(_searching(text, over_forms=True))
        plain, theirs = _searching(text, over_forms=False)()
        assert outcome == theirs, text
        row(text, outcome, seconds, plain, plain / seconds)
    for text in BEYOND_IT:
        seconds, outcome = _searching(text, over_forms=True)()
        row(text, outcome, seconds, "", "")
