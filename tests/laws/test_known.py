"""The laws of theorems, periods and tables."""

import pickle
import random
import subprocess
import sys
from array import array

import numpy as np
import pytest

from grundy.core.period import Computed, Period
from grundy.ir.law_terms import binary
from grundy.ir.nodes import Variable
from grundy.ir.python import to_function
from grundy.laws import known


def taking(lo, hi):
    """The law of taking from lo to hi."""
    period = Period(Computed(lambda n: n // lo, lo + hi), 0, lo + hi)
    term = binary(binary(Variable("n"), "%", lo + hi), "//", lo)
    return known.formula_law(term, ["n"], "values", "periodic", period)


def periods():
    chance = random.Random(0)
    for _ in range(200):
        start, length = chance.choice([0, 2, 9, 90]), chance.choice([1, 2, 3, 4, 12, 70])
        values = chance.choices(range(-chance.randrange(2), 3), k=start + length)
        stored = chance.choice([values, array("b", values), memoryview(array("i", values))])
        yield Period(stored, start, length, chance.choice([0, 0, 1, 3]))


def test_the_statement_of_a_period_is_the_period():
    for period in periods():
        heaps = [*range(2 * period.end), 10**18]
        stated = to_function(known.periodic_law(period, "values").statement)
        assert list(map(stated, heaps)) == list(map(period.at, heaps))


@pytest.mark.parametrize("losing", [0, 1])
def test_outcomes_have_their_least_period(losing):
    for period in periods():
        law = known.outcomes_of(known.periodic_law(period, "values"), losing)
        cells = [-1 if value < 0 else int(value != losing) for value in period.run(range(700))]
        assert list(map(to_function(law.statement), range(700))) == cells
        length = next(p for p in range(1, 71) if cells[300:-p] == cells[300 + p :])
        start = next(n for n in range(301) if cells[n:-length] == cells[n + length :])
        assert (law.period.preperiod, law.period.length, law.at(699)) == (start, length, cells[-1])


def test_a_long_period_is_never_listed():
    law = taking(10**9, 3 * 10**9)
    assert (law.at(11 * 10**9), law.hidden_entries) == (3, 0)
    assert law.formula() == "g(n) = ⌊(n mod 4000000000)/1000000000⌋"
    outcomes = known.outcomes_of(law, 0)
    assert outcomes.formula() == "P iff n mod 4000000000 < 1000000000"
    assert (outcomes.period.length, outcomes.period.at(5 * 10**9 - 1)) == (4 * 10**9, 0)
    assert [known.outcomes_of(law, 1).at(n * 10**9 - 1) for n in (1, 2, 3)] == [1, 0, 1]
    stored = known.periodic_law(Period(Computed(int.bit_count, 10**9), 5, 10**9 - 5), "values")
    assert stored.formula().startswith("g(n + 999999995) = g(n) for n ≥ 5")
    assert (stored.at(10**9 + 2), stored.hidden_entries) == (3, 10**9)


@pytest.mark.parametrize("k", [1, 2, 3, 4, 5, 17, 1001])
def test_taking_a_fraction(k):
    values = []
    for n in range(2200 if k > 20 else 300):
        reached = set(values[n - n // k :])
        values.append(min(set(range(len(reached) + 1)) - reached))
    law = known.fraction_law(k)
    assert list(map(law.at, range(len(values)))) == values
    if k < 1000:
        assert list(law.heaps_with(1, range(5, 300))) == [
            n for n in range(5, 300) if values[n] == 1
        ]


def test_the_words_of_a_fraction():
    assert known.fraction_law(2).formula() == "g(2k) = k, g(2k + 1) = g(k)"
    assert known.fraction_law(9).formula() == (
        "for n mod 9 = 0, g(n) = ⌊n/9⌋; otherwise g(n) = g(n - ⌊n/9⌋ - 1)"
    )
    assert known.fraction_law(10**30).at(10**30 - 1) == 0


def test_a_table_is_silent_outside_its_box():
    law = known.table_law(np.array([[0, 1, -2], [3, -4, 5]]), (range(2, 4), range(1, 4)), "values")
    rows = [[law.at((a, b)) for b in range(5)] for a in range(1, 5)]
    assert rows == [[None] * 5, [None, 0, 1, -2, None], [None, 3, -1, 5, None], [None] * 5]


def test_a_shifted_law():
    moved = known.shifted(known.periodic_law(Period([7, 0, 1], 1, 2), "values"), 100)
    assert [moved.at(n) for n in range(99, 104)] == [None, 7, 0, 1, 0]
    assert (moved.period.preperiod, moved.period.run(range(100, 104))) == (101, [7, 0, 1, 0])
    assert known.shifted(known.fraction_law(2), 100).at(100 + 21) == 5


def test_a_law_that_has_run_can_be_pickled():
    law = known.fraction_law(3)
    assert law.at(10**18) == pickle.loads(pickle.dumps(law)).at(10**18)


def test_a_theorem_needs_no_numpy():
    script = """import sys
from grundy.laws.known import Period, fraction_law, outcomes_of, periodic_law
assert fraction_law(2).at(21) == 5
assert outcomes_of(periodic_law(Period([0, 1], 0, 2), "values"), 0).formula() == "P iff n is even"
assert "numpy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
