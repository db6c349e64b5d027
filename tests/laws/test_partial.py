"""Laws that hold in part answer there, are silent elsewhere, and are never a matter of chance."""

import zlib

import numpy as np
import pytest
from laws.planted import as_cell, far_positions, random_tables, spoiled, table

import grundy
from grundy.laws.partial import find_partial

LINE, SQUARE = (4000,), (70, 70)
# A function that gives None where there is no law.
PLANTED = [
    (lambda n: None if n % 2 else n // 2, LINE, "n is even", "g(n) = ⌊n/2⌋"),
    (lambda n: 7 if n % 5 in (1, 3) else None, LINE, "n mod 5 is 1 or 3", "g(n) = 7"),
    (lambda n: n // 2 % 3 if n % 2 and n > 10 else None, LINE, "n is odd", "⌊n/2⌋ mod 3"),
    (lambda n: True if n % 3 == 0 else None, LINE, "n mod 3 = 0", "P"),
    (lambda n: False if n % 2 else None, LINE, "n is odd", "N"),
    (lambda a, b: a + b if b >= 2 * a else None, SQUARE, "2a ≤ b", "a + b"),
    (lambda a, b: None if a % 2 else (a + b) % 3 == 0, SQUARE, "a is even", "(a + b) mod 3 = 0"),
]


def noisy(cell, outcomes):
    def whole(*position):
        noise = zlib.adler32(zlib.crc32(repr(position).encode()).to_bytes(4)) % 1009 % 6
        return (noise < 3 if outcomes else noise) if cell(*position) is None else cell(*position)

    return whole


@pytest.mark.parametrize(("cell", "shape", "where", "what"), PLANTED)
def test_a_planted_part_is_recovered_and_a_late_exception_spoils_it(cell, shape, where, what):
    outcomes = any(isinstance(cell(*[n] * len(shape)), bool) for n in range(6))
    cells, of = table(noisy(cell, outcomes), shape), "outcomes" if outcomes else "values"
    law = find_partial(cells, of)
    assert all(words in law.formula() for words in (where, what, "elsewhere")), law.formula()
    for position in far_positions(len(shape)):
        if max(position) > 10:
            expected = cell(*position)
            assert law.at(position) == (None if expected is None else as_cell(expected))
    late = [place for place in np.ndindex(shape) if cell(*place) is not None][-1]
    assert find_partial(spoiled(cells, late), of) is None


@pytest.mark.parametrize("name", ["take:squares", "take:primes", "0.007", "grundys", "officers"])
def test_games_with_no_law_have_none_in_part(name):
    cells = np.array(grundy.table(grundy.game(name), 2600), int)
    for part in cells[:1100], cells:
        assert find_partial(part, "values") is None
        assert find_partial((part != 0) * 1, "outcomes") is None


def test_random_tables_have_no_law_in_part():
    assert not any(find_partial(cells, of) for cells, of in random_tables())
