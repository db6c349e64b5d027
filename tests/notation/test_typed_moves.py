"""A typed move is found however many options come before it, and is never wrongly refused."""

from itertools import product

import pytest

import grundy
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import expand, unordered
from grundy.games.far_moves import options_named
from grundy.notation import moves
from grundy.notation.moves import read_move
from grundy.render.answers import move_text

E = 10**18
SMALL = {
    "take:squares": [0, 17], "take:triangular,fibonacci": [28], "nim": [5],
    "take:proper_divisors,n//2..n-3": [12], "allbut:2,squares": [11], "kayles": [1, 2, 9],
    "grundys": [8], "laskers": [6], "0.8?F=": [8], "0.8!": [9], "treblecross": [3, 9],
    "wythoff": [(4, 6)], "wythoff:3": [(5, 4)], "euclid": [(9, 2), (3, 3), (0, 4)],
    "ferguson": [(3, 5)], "fibonacci-nim": [7, (9, 4)], "staircase": [(1, 3, 0, 2)],
    "silver-dollar": [(2, 5, 9)], "moore:2": [(2, 3, 1), (2, 2)], "chomp": [(4, 4, 2), (3, 3, 3)],
    "turning-turtles": [4], "twins": [4], "mock-turtles": [5], "turnips": [8], "grunt": [9],
}  # fmt: skip
NEEDING_SYMPY = {"take:primes,cubes": [30]}


@pytest.mark.parametrize(
    "name", [*SMALL, *(pytest.param(name, marks=pytest.mark.slow) for name in NEEDING_SYMPY)]
)
def test_numbers_name_exactly_the_listed_moves(name, monkeypatch):
    monkeypatch.setattr(moves, "_FIRST_COMPARED", 0)
    game = grundy.game(name)
    for source in (SMALL | NEEDING_SYMPY)[name]:
        position = game.at(source)
        for move in position.moves():
            left = " + ".join(map(game.presentation.show, move.to)) or "nothing"
            for text in str(move.label), f"-> {left}", move_text(move):
                assert unordered(read_move(text, position).to) == unordered(move.to), text
        legal = {(unordered(step.parts), step.label) for step in expand(game.options(source))}
        for numbers in (n for count in range(4) for n in product(range(10), repeat=count)):
            for step in expand(options_named(game, source, numbers)):
                assert (unordered(step.parts), step.label) in legal, numbers


@grundy.rule
def halve(n):
    for taken in range(1, n // 2 + 1):
        yield grundy.move(f"take {taken}", n - taken)


@grundy.rule
def cut(n):
    for part in range(1, n):
        if part % 3 == 1:
            yield grundy.split(part, n - part)


@pytest.mark.parametrize(
    ("game", "source", "legal", "left", "illegal"),
    [
        ("kayles", E, "take 1, leave 4e17 and 6e17-1", (4 * E // 10, 6 * E // 10 - 1), "take 3"),
        ("kayles", E, f"-> {E // 2} + {E // 2 - 2}", (E // 2 - 2, E // 2), "-> 5e17 + 5e17"),
        ("take:squares", E, "take 1e16", (E - E // 100,), "take 1e17"),
        ("wythoff", (E, E), "take 1e17 from both", ((E - E // 10,) * 2,), "-> 1,2"),
        (halve, E, "take 5e17", (E // 2,), "take 5e17+1"),
        (grundy.rule(lambda n: (k for k in range(9, n))), E, "take 5", (E - 5,), "take 1e18"),
        (cut, E, "-> 9e17 + 1e17", (9 * E // 10, E // 10), "-> 8e17 + 2e17"),
    ],
)
def test_a_move_at_a_huge_position(game, source, legal, left, illegal):
    position = grundy.game(game).at(source)
    assert unordered(read_move(legal, position).to) == unordered(left)
    with pytest.raises(BadInput, match="no legal move"):
        read_move(illegal, position)


def test_a_domino_on_a_huge_board():
    board = grundy.game("cram").at(f"2x1e18#2,{9 * E // 10}")
    assert read_move("cover 1,9e17 and 1,9e17+1", board).to[0].free_cells == 2 * E - 3
    for illegal in "1,9e17 and 2,9e17", "1,1e18 and 1,1e18+1", "1,8e17 and 2,8e17+1":
        with pytest.raises(BadInput):
            read_move(f"cover {illegal}", board)


def test_a_move_that_can_not_be_found_is_not_called_illegal():
    opaque = grundy.rule(lambda n: (int(str(k)) for k in range(n)))
    with pytest.raises(Infeasible, match="too many moves to tell"):
        read_move("-> 1e17", opaque.at(E), hurried=True)
