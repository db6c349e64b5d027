"""Hackenbush on a tree with shared subtrees, against the tree written out."""

import random
from functools import cache
from itertools import count, islice

import pytest

import grundy

GAME = grundy.game("hackenbush-tree:0")


def unfolded(edges):
    """The name of each path from 0. A later edge between two vertices has its number."""
    paths = [("0",)]
    for path in paths:
        ends = [b for a, b in edges if str(a) == path[-1].partition("#")[0]]
        for place, end in enumerate(ends):
            earlier = ends[:place].count(end)
            paths.append((*path, f"{end}#{earlier + 1}" if earlier else str(end)))
    return frozenset(paths[1:])


def after(tree, cut):
    return frozenset(path for path in tree if path[: len(cut)] != cut)


@cache
def value(tree):
    reached = {value(after(tree, cut)) for cut in tree}
    return next(v for v in count() if v not in reached)


@pytest.mark.parametrize("seed", range(40))
def test_values_and_moves_agree_with_the_unfolded_tree_all_through_a_game(seed):
    chance, tree = random.Random(seed), frozenset()
    while not 4 <= len(tree) <= 11:
        edges = [(0, 1), *(tuple(sorted(chance.sample(range(5), 2))) for _ in range(5))]
        tree = unfolded(edges)
    position = GAME.at(edges)
    while tree:
        assert grundy.solve(position).value == value(tree)
        for target in range(7):
            solution = grundy.solve(position + grundy.game("nim").at(target))
            found = [move.label for move in solution.winning_moves() if move.game == GAME]
            cuts = [cut for cut in tree if value(after(tree, cut)) == target]
            assert sorted(found) == sorted(f"cut {'-'.join(cut)}" for cut in cuts)
            assert solution.winning_move_count == len(cuts) + (value(tree) < target)
        moves = {tuple(move.label[4:].split("-")): move for move in position.moves()}
        assert moves.keys() == tree
        cut = chance.choice(sorted(tree))
        position, tree = GAME.at(*moves[cut].to), after(tree, cut)


def test_a_ternary_tree_of_great_depth():
    depth = 3001
    position = GAME.at([(level, level + 1) for level in range(depth) for _ in range(3)])
    solution = grundy.solve(position + grundy.game("nim").at(depth - 1))
    # It is worth as much as one stalk, and loses 1 exactly when a leaf is cut.
    assert (solution.value, solution.winning_move_count) == (depth ^ depth - 1, 3**depth)
    for move in islice(solution.winning_moves(), 3):
        assert grundy.solve(GAME.at(*move.to)).value == depth - 1


@pytest.mark.parametrize("graph", [[(0, 0)], {0: [1], 1: [0]}, [(0, 1), (1, 2), (2, 3), (3, 1)]])
def test_a_cycle_is_refused(graph):
    with pytest.raises(grundy.BadInput, match="has a cycle through"):
        GAME.at(graph)
