"""Planted constants and terms are recovered from their values at a few parameters."""

import random

import numpy as np
import pytest

from grundy.ir.law_terms import binary, plus
from grundy.ir.nodes import Input
from grundy.laws.constants import fit_constant, value_at
from grundy.laws.law import Law, N, coordinates
from grundy.laws.parametric import Unlike, generalised
from grundy.laws.sketches import SKETCHERS, sketch_stretches

X, Y = Input("x"), Input("y")


@pytest.mark.parametrize(
    "planted",
    [
        lambda k: 2 * k + 2,
        lambda k: 7 - k,
        lambda k: k * (k + 1) // 2,
        lambda k: 10**k - 1,
        lambda k: 3 * 2**k + 1,
        lambda k: (k + 1) // 2,
    ],
)
def test_a_constant_of_one_parameter(planted):
    points = [(k,) for k in range(3, 8)]
    term = fit_constant([planted(*point) for point in points], [X], points)
    assert [value_at(term, [X], (k,)) for k in (8, 41, 500)] == [*map(planted, (8, 41, 500))]


@pytest.mark.parametrize(
    "planted", [lambda x, y: x + y, lambda x, y: 2 * x * y - 1, lambda x, y: y // x + 1]
)
def test_a_constant_of_two_parameters(planted):
    chance = random.Random(1)
    points = [(chance.randrange(2, 9), chance.randrange(9, 40)) for _ in range(8)]
    term = fit_constant([planted(*point) for point in points], [X, Y], points)
    assert value_at(term, [X, Y], (1234, 10**9)) == planted(1234, 10**9)


def test_random_constants_have_no_fit():
    chance, points = random.Random(2), [(k,) for k in range(3, 9)]
    for _ in range(20):
        assert fit_constant([chance.randrange(1000) for _ in points], [X], points) is None


def test_terms_merge_only_where_they_have_one_form():
    points = [(k,) for k in range(3, 7)]
    samples = [binary(N, "%", k + 1) for (k,) in points]
    assert generalised(samples, [X], points) == binary(N, "%", plus(X, 1))
    with pytest.raises(Unlike):
        generalised([*samples[:-1], binary(N, "//", 7)], [X], points)


@pytest.mark.parametrize("seed", range(20))
def test_a_sketch_gives_a_planted_period(seed):
    chance = random.Random(seed)
    of = chance.choice(["values", "outcomes"])

    def stretch():
        motif = [chance.randrange(4 if of == "values" else 2) for _ in range(chance.randint(1, 3))]
        return (motif * 20)[: chance.randint(1, 20)]

    cells = stretch() + (stretch() + stretch()) * 100
    law = Law("periodic", of, sketch_stretches(np.array(cells[:200]), of).term, coordinates(1))
    assert [*map(law, range(len(cells)))] == cells


@pytest.mark.parametrize("shape", [(600,), (70, 70)])
@pytest.mark.parametrize("of", ["values", "outcomes"])
def test_a_random_table_has_no_sketch(shape, of):
    cells = np.random.default_rng(0).integers(2, size=shape)
    assert not any(sketcher(cells, of) for sketcher in SKETCHERS)
