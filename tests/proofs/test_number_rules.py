"""The provers accept the law of a compound's numbers, and no law that differs from it."""

import pytest

import grundy
from grundy.core.allowance import Allowance
from grundy.core.compounds import COMPOUNDS
from grundy.core.period import Period
from grundy.laws.known import periodic_law
from grundy.planning.proving import LawProofs
from grundy.planning.queries import LawQuery, Request
from grundy.planning.viewpoint import compound_viewpoint
from grundy.proofs.claim import Proved


@grundy.rule
def chipping(n):
    if n > 1:
        yield n - 2
    if n > 4:
        yield grundy.split(4, n - 5)
    if n == 6:
        yield grundy.split()


@pytest.mark.slow
@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("compound", COMPOUNDS, ids=lambda compound: compound.name)
def test_only_the_true_law_is_proved(compound, misere):
    budget, view = grundy.Budget(), compound_viewpoint(chipping, compound.convention(misere))

    def is_proved(period):
        proofs = LawProofs(view.game, periodic_law(period, "values"), 0)
        return isinstance(proofs.everywhere(Allowance(budget, 2e9)), Proved)

    true = view.planner(Request(budget)).laws(LawQuery("values")).laws[0].period
    assert is_proved(true)
    start = true.preperiod + 8
    values = [true.at(heap) for heap in range(start + true.length)]
    for heap, change in (3, 1), (start, -1), (start + true.length - 1, 2):
        changed = [value + change * (n == heap) for n, value in enumerate(values)]
        assert not is_proved(Period(changed, start, true.length, true.saltus))
