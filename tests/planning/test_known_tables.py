"""The table of a rule that is an octal game comes from that game's kernel."""

import logging

import pytest

import grundy


@grundy.rule
def dawsons_kayles(n):
    for left in range(n - 1):
        yield grundy.split(left, n - 2 - left)


@grundy.rule
def officers(n):
    if n > 1:
        yield n - 1
    for a in range(1, n):
        for b in range(1, n):
            if a + b == n - 1:
                yield grundy.split(a, b)


@pytest.mark.parametrize(("rule", "code"), [(dawsons_kayles, "0.07"), (officers, "0.6")])
@pytest.mark.parametrize("of", ["values", "outcomes"])
def test_the_table_is_the_rules_own(rule, code, of, budget_with, caplog):
    with caplog.at_level(logging.INFO, "grundy"):
        found = grundy.table(rule, range(5, 90), of=of, budget=budget_with(compiled_rule_work=0))
    assert f"uses the table of the octal game {code}" in caplog.text
    assert found.tolist() == grundy.table(rule, range(5, 90), of=of).tolist()


def test_a_period_carries_the_table_far():
    """Dawson's Kayles has period 34 from heap 53 (Winning Ways, chapter 4)."""
    far, near = grundy.table(dawsons_kayles, 10**6), grundy.table(dawsons_kayles, 100)
    assert far[10**6] == near[53 + (10**6 - 53) % 34]


def test_either_table_goes_on_from_the_others_checkpoint(tmp_path, budget_with):
    for size, work in (30, 1e18), (60, 0), (70, 1e18), (80, 0):
        budget = budget_with(compiled_rule_work=work)
        found = grundy.table(officers, size, checkpoint=tmp_path, budget=budget)
        assert found.tolist() == grundy.table(officers, size).tolist()
