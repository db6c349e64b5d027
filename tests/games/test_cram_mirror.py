"""The mirror strategy of Cram holds on through play, and not only at the start."""

import random
from functools import cache

import pytest

import grundy
from grundy.games.cram import _mirror_move
from grundy.questions.player import best_move

CRAM = grundy.game("cram")


@cache
def wins(board):
    return any(not wins(move.to[0]) for move in CRAM.at(board).moves())


@pytest.mark.parametrize("size", ["2x4", "3x3", "2x5", "3x4"])
def test_every_mirror_move_is_legal_and_wins(size):
    boards, mirrored = {CRAM.admit(size)}, 0
    while boards:
        for board in boards:
            if (step := _mirror_move(board)) is not None:
                assert step in [move.step for move in CRAM.at(board).moves()]
                assert not wins(step.parts[0])
                mirrored += 1
        boards = {move.to[0] for board in boards for move in CRAM.at(board).moves()}
    assert mirrored or size == "3x3"


@pytest.mark.parametrize("size", ["8x8", "9x10"])
def test_the_player_mirrors_a_whole_game(size):
    position, chance, solver = CRAM.at(size), random.Random(1), grundy.Solver(of="outcomes")
    if size == "9x10":
        position = best_move(solver.solve(position)).after
    while moves := list(position.moves()):
        solution = solver.solve(chance.choice(moves).after)
        assert (solution.outcome, solution.method) == ("N", "symmetric strategy")
        position = best_move(solution).after
