"""Subtraction games with many amounts, against the mex of their options."""

import random

import numpy as np
import pytest

import grundy
from grundy.core.thresholds import Thresholds
from grundy.engines.takes import dense


def by_mex(amounts, stop):
    values, taken = np.zeros(stop, int), np.array(amounts)
    for heap in range(stop):
        seen = np.bincount(values[heap - taken[taken <= heap]], minlength=stop + 1)
        values[heap] = seen.argmin()
    return values.tolist()


@pytest.mark.parametrize(
    ("is_amount", "stays"),
    [
        (lambda n, chance: n % 5 in (2, 3), True),
        (lambda n, chance: chance < (0.5 if n % 2 else 0.003), True),
        (lambda n, chance: chance < 0.999, False),
    ],
)
def test_bitmaps_give_the_mex_or_give_way(is_amount, stays, monkeypatch, budget_with):
    finished, fill = [], dense.fill
    monkeypatch.setattr(dense, "LEAST_AMOUNTS", 50)
    monkeypatch.setattr(dense, "_FUEL", 100_000)
    monkeypatch.setattr(dense, "fill", lambda *a: finished.append(fill(*a)) or finished[-1])
    budget, chance, stop = budget_with(), random.Random(1), 5001
    budget.policy = budget.policy._replace(engines=Thresholds(compiled_table_work=0))
    amounts = [n for n in range(1, stop) if is_amount(n, chance.random())]
    game = grundy.game("take:" + ",".join(map(str, amounts)))
    assert list(grundy.table(game, stop - 1, budget=budget)) == by_mex(amounts, stop)
    assert finished and finished[-1] == stays
