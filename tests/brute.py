"""Short solvers straight from the definitions, which every fast path is compared with."""

from collections import Counter
from functools import cache, reduce
from itertools import count
from operator import xor

import grundy
from grundy.core.options import distinct, expand


def mex(values):
    values = set(values)
    return next(n for n in count() if n not in values)


def valuer(options):
    """`options` gives the tuples of parts that a position can leave."""

    @cache
    def value(position):
        return mex(reduce(xor, map(value, parts), 0) for parts in options(position))

    return value


def literal(game):
    return lambda position: [step.parts for step in distinct(expand(game.options(position)))]


def multiset(parts):
    return frozenset(Counter(parts).items())


def assert_solves(game, positions, options=None, value=None, **settings):
    """The sum of `positions`, alone and beside Nim heaps, has the right value and moves."""
    options = options or literal(game)
    value = value or valuer(options)
    own = reduce(xor, map(value, positions), 0)
    solver = grundy.Solver(**settings)
    for heap in {0, 1, 2, 5, own ^ 3}:
        beside = grundy.game("nim").at(*[heap] * bool(heap))
        solution, total = solver.solve(game.at(*positions) + beside), own ^ heap
        expected = Counter(
            (component, multiset(parts))
            for component, position in enumerate(positions)
            for parts in options(position)
            if reduce(xor, map(value, parts), 0) == value(position) ^ total
        )
        expected.update([(len(positions), multiset([own]))] * (own < heap))
        found = Counter((move.component, multiset(move.to)) for move in solution.winning_moves())
        context = game, positions, heap
        assert (solution.value, solution.outcome) == (total, "PN"[total > 0]), context
        assert found == expected, context
        assert solution.winning_move_count == expected.total(), context


def partitions(total, parts, least=1):
    if parts == 0:
        return [()] * (total == 0)
    return [
        (first, *rest)
        for first in range(least, total // parts + 1)
        for rest in partitions(total - first, parts - 1, first)
        if parts > 1 or first == total
    ]


def code_options(digit_at):
    """`digit_at(take)` gives the allowed numbers of parts, and a modifier."""

    def allowed(parts, modifier):
        kinds = len(set(parts))
        tests = {"": True, "!": kinds == len(parts), "?": kinds > 1, "=": kinds == 1}
        return len(parts) < 2 or tests[modifier]

    @cache
    def options(heap):
        return [
            parts
            for take in range(heap + 1)
            for counts, modifier in [digit_at(take)]
            for number in counts
            for parts in (
                [(heap - take,)] * (heap > take) if number == 1 else partitions(heap - take, number)
            )
            if allowed(parts, modifier)
        ]

    return options


def misere_wins(options):
    """For a sorted tuple of positions."""

    @cache
    def wins(sum_):
        after = [
            tuple(sorted(sum_[:place] + parts + sum_[place + 1 :]))
            for place, position in enumerate(sum_)
            for parts in options(position)
        ]
        return not after or not all(map(wins, after))

    return wins


def retrograde(successors):
    """P, N or D for each vertex of a graph that may have cycles."""
    outcomes = dict.fromkeys(successors, "D")
    for _ in successors:
        before = dict(outcomes)
        for vertex, following in successors.items():
            seen = {outcomes[other] for other in following}
            outcomes[vertex] = "N" if "P" in seen else "D" if "D" in seen else "P"
        if outcomes == before:
            break
    return outcomes
