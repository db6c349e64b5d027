"""What the finders say of tables, and that it holds at every cell."""

from math import isqrt

import numpy as np
import pytest

from grundy.core.budget import Budget
from grundy.laws.finders import find_laws


def golden(k):
    return (k + isqrt(5 * k * k)) // 2


LINE, SQUARE = (3000,), (80, 80)
# A function that gives True for P, a value, or None where there is no position.
SAID = [
    (lambda a, b: a == b, SQUARE, "P iff a = b"),
    (lambda a, b: a % 2 == b % 2 == 1 if a and b else None, SQUARE, "P iff a and b are both odd"),
    (lambda a, b: a * b % 2 == 0, SQUARE, "P iff a or b is even"),
    (lambda a, b: (a - b) % 3 == 1, SQUARE, "P iff (a - b) mod 3 = 1"),
    (lambda a, b: abs(a - b) < 3, SQUARE, "P iff |a - b| ≤ 2"),
    (lambda a, b: a * b == 0, SQUARE, "P iff a = 0 or b = 0"),
    (lambda a, b, c: a * b * c == 0, (14,) * 3, "P iff a = 0 or b = 0 or c = 0"),
    (
        lambda a, b: (a + b) % 2 == 0 and (a <= 7 or b <= 1),
        SQUARE,
        "P iff a + b is even and (a ≤ 7 or b ≤ 1)",
    ),
    (lambda a, b: b - a if a <= b else None, SQUARE, "g(a, b) = b - a"),
    (
        lambda a, b: min(a, b) == golden(abs(a - b)),
        SQUARE,
        "symmetric in a and b; for a ≤ b, P iff (a, b) = (⌊φk⌋, ⌊φ²k⌋) for some k ≥ 0",
    ),
    (
        lambda a, b: a == golden(b - a) if a <= b else None,
        SQUARE,
        "P iff (a, b) = (⌊φk⌋, ⌊φ²k⌋) for some k ≥ 0",
    ),
    (lambda heap, last: heap % (last + 2) if last < 2 else None, (200, 40),
     "g(heap, 0) = heap mod 2; g(heap, 1) = heap mod 3"),
    (lambda a, b, c, d: (a, b) == (c, d), (9,) * 4, "P iff a = c and b = d"),
    (
        lambda a, b: a ^ b if a < b else pow(3, 80 * a + b, 10007) % 5,
        SQUARE,
        "for a < b, g(a, b) = a XOR b; no law is known elsewhere",
    ),
    (lambda n: n % 11 // 3, LINE, "g(n) = ⌊(n mod 11)/3⌋"),
    (lambda n: n // 2, LINE, "g(n) = ⌊n/2⌋"),
    (lambda n: n % 5 != 2, LINE, "P iff n mod 5 ≠ 2"),
    (lambda n: [1, None, 0][n % 3], LINE, "g(n) = 1, 0 for n mod 3 = 0, 2"),
    (lambda k: k & k + 1 == 0, LINE, "P iff k = 2^j - 1 for some j ≥ 0"),
    (lambda n: n.bit_count() % 2 == 0, LINE,
     "2k has the outcome of k, 2k + 1 is P iff k is N, except P at 0"),
    (lambda n: n.bit_count() % 2 * 3, LINE, "g(2k) = g(k), g(2k + 1) = 3 - g(k), except g(0) = 0"),
    (lambda n: isqrt(n) % 3, LINE,
     "g(n) = r mod 3, where r counts the k ≥ 0 with k^2 + 2k < n"),
    (lambda n: isqrt(n) - 1 if n else None, LINE,
     "g(n) = r - 1, where r counts the k ≥ 0 with k^2 + 2k < n"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "shape", "words"), SAID, ids=[row[2] for row in SAID])
def test_laws_read_as_a_person_would_say_them(rule, shape, words):
    of = "outcomes" if "P " in words else "values"
    cells = np.full(shape, -1)
    for place in np.ndindex(shape):
        if (cell := rule(*place)) is not None:
            cells[place] = cell if of == "values" else not cell
    laws = find_laws(cells, of, Budget(), rule.__code__.co_varnames)
    assert laws[0].formula() == words
    for law in laws:
        assert all(law.at(p) in (None, cells[p]) for p in np.ndindex(shape) if cells[p] >= 0)


@pytest.mark.parametrize("of", ["values", "outcomes"])
def test_every_law_of_a_tiling_with_edges_and_gaps_holds(of):
    chance = np.random.default_rng(0)
    for _ in range(12):
        axes = [(chance.integers(3), chance.integers(1, 4)) for _ in range(chance.integers(2, 4))]
        tile = chance.integers(-chance.integers(2), 2 + (of == "values"), list(map(sum, axes)))
        folds = [[min(n, start + (n - start) % lag) for n in range(24)] for start, lag in axes]
        cells = tile[np.ix_(*folds)]
        laws = find_laws(cells, of, Budget())
        assert laws or cells.min() < 0
        for law in laws:
            places = map(tuple, np.argwhere(cells[(slice(9),) * cells.ndim] >= 0).tolist())
            assert all(law.at(p) in (None, cells[p]) for p in places), law.formula()
