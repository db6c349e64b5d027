"""What the provers read of a built-in game is its literal options."""

from itertools import product

import pytest
from brute import literal

import grundy
from grundy.engines.offers import Families
from grundy.ir.interpreter import Interpreter
from grundy.ir.nodes import Choice, Constant, Function, Return


def evaluator(term, names):
    run = Interpreter(Function("term", names, (Return(term),)))
    return lambda numbers: run.value(numbers, 1000)


@pytest.mark.parametrize(
    "name",
    [
        "take:2,5,7..9",
        "take:n//3..n//2,powers(3)",
        "0.137",
        "4!.0",
        "0.4=[36]",
        "laskers",
        "ferguson",
        "mock-turtles",
    ],
)
def test_families_give_the_options(name):
    game = grundy.game(name)
    moves = game.offer(Families).moves()
    assert not moves.hazards
    for place in product(range(game.space.first, 12), repeat=game.coordinates):
        found = set()
        for family in moves.families:
            names = (*moves.coordinates, *family.bound)
            holds = evaluator(Choice(family.guard, Constant(1), Constant(0)), names)
            parts = [
                [evaluator(x, names) for x in part.coordinates] for part in family.option.parts
            ]
            for bound in product(range(-1, 13), repeat=len(family.bound)):
                if holds(numbers := (*place, *bound)):
                    found.add(tuple(tuple(x(numbers) for x in part) for part in parts))
        options = literal(game)(place if place[1:] else place[0])
        assert found == {tuple(p if place[1:] else (p,) for p in parts) for parts in options}
