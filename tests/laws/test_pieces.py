"""Linear conditions are recovered from planted tables, and never from noise."""

import random
from itertools import product

import numpy as np
import pytest

from grundy.core.budget import Budget
from grundy.laws.finders import find_laws
from grundy.laws.pieces import find_pieces
from grundy.laws.residue_sums import find_residue_sum


def circle_of_five(*heaps):
    turns = (row[n:] + row[:n] for row in (heaps, heaps[::-1]) for n in range(5))
    return any(a == max(heaps) and a + b == c + d and b == e for a, b, c, d, e in turns)


# True for P, a value, or None where there is no position.
PLANTED = {
    "largest twice": (lambda *h: h.count(max(h)) == 2 or not any(h), (12,) * 3),
    "equal ends": (lambda a, b, c: a == c != b, (12,) * 3),
    "circle": (circle_of_five, (6,) * 5),
    "rays": (lambda a, b: b == 5 * a + 1 or (b == 0 and a % 2 == 0), (90, 90)),
    "late": (lambda a, b: (a + b) % 2 == (min(a, b) > 9), (70, 70)),
    "band": (lambda a, b: abs(a - b) == 1 and (a + b) % 14 == 3, (120, 120)),
    "strip": (lambda a, b, c: a == b + c * (c % 2) if c < 4 else None, (30, 30, 8)),
    "values": (lambda a, b, c: a + b - c if c < a else min(b, 2), (16,) * 3),
    "residues": (lambda a, b, c: a % 6 ^ b % 6 == c if c < 3 else None, (30, 30, 6)),
}


def table_of(rule, shape):
    cells = [rule(*place) for place in product(*map(range, shape))]
    of = "outcomes" if any(cell is True for cell in cells) else "values"
    numbers = [-1 if cell is None else cell if of == "values" else not cell for cell in cells]
    return np.array(numbers, int).reshape(shape), of


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_law_holds_far_out_and_a_late_exception_spoils_it(name):
    (rule, shape), chance = PLANTED[name], random.Random(0)
    finder = find_residue_sum if name == "residues" else find_pieces
    cells, of = table_of(rule, shape)
    law, seen = finder(cells, of), set()
    for _ in range(3000):
        far = chance.choice([0, 10**18])
        place = [chance.choice([0, far, far, 5 * far]) + chance.randrange(7) for _ in shape]
        cell = rule(*place)
        seen.add(cell := -1 if cell is None else cell if of == "values" else not cell)
        assert law.at(tuple(place)) == cell, law.formula()
    assert len(seen) > 1
    late = tuple(np.argwhere(cells >= 0)[-2])
    cells[late] ^= 1
    assert finder(cells, of) is None


@pytest.mark.parametrize("shape", [(50, 50), (200, 6), (12,) * 3, (8,) * 4])
@pytest.mark.parametrize("share", [0.02, 0.5])
def test_noise_has_no_linear_law(shape, share):
    cells = (np.random.default_rng(0).random(shape) > share).astype(int)
    assert find_pieces(cells, "outcomes") is find_residue_sum(cells, "outcomes") is None


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("largest twice", "P iff a = b > c or a = b = c = 0, up to the order of a, b and c"),
        ("equal ends", "P iff a = c ≠ b"),
        ("residues", "P iff (a mod 6) XOR (b mod 6) XOR c = 0"),
    ],
)
def test_the_words_are_short(name, words):
    assert find_laws(*table_of(*PLANTED[name]), Budget())[0].formula() == words


def test_a_strip_that_was_cut_short_has_no_law_beyond():
    law = find_pieces(*table_of(lambda a, b, c: a == b + c, (30, 30, 4)))
    assert (law.at((103, 100, 3)), law.at((104, 100, 4))) == (0, None)
