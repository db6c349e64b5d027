"""Tables made from a formula or from the moves of a game, and checks of a law far beyond them."""

import random
from functools import cache
from itertools import count

import numpy as np


def table(cell, shape):
    """`cell` gives a value, True for P, False for N, or None where there is no position."""
    cells = np.full(shape, -1)
    for place in np.ndindex(cells.shape):
        cells[place] = as_cell(cell(*place))
    return cells


def as_cell(value):
    return -1 if value is None else int(not value) if isinstance(value, bool) else value


def by_mex(moves, ended=0):
    @cache
    def value(*position):
        seen = {value(*option) for option in moves(*position)}
        return next(n for n in count() if n not in seen) if seen else ended

    return value


def far_positions(coordinates, many=60):
    chance = random.Random(0)
    for _ in range(many):
        yield tuple(chance.randrange(10 ** chance.randint(1, 18)) for _ in range(coordinates))


def assert_predicts(law, cell, positions):
    for position in positions:
        if (expected := cell(*position)) is not None:
            assert law.at(position) == as_cell(expected), (position, law.formula())


def spoiled(cells, place):
    changed = cells.copy()
    changed[place] = not cells[place]
    return changed


def random_tables():
    for seed, shape in enumerate([300, 20_000, (70, 70), (20, 20, 20), (9,) * 4, (6,) * 5]):
        chance = np.random.default_rng(seed)
        yield chance.integers(5, size=shape), "values"
        for share in 0.5, 0.1, 0.01, 0.001:
            yield (chance.random(shape) > share).astype(int), "outcomes"
