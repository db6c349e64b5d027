"""A user's formula, put to the proof for all values of a rule's parameters."""

import pytest

import grundy

# A global that is named like a parameter, and is not it.
k = 10**9


@grundy.rule
def up_to(n, *, k):
    yield range(max(0, n - k), n)


@grundy.rule(valid=lambda n, lo, hi: lo <= hi)
def between(n, *, lo, hi):
    for amount in range(lo, min(n, hi) + 1):
        yield n - amount


@grundy.rule(valid=lambda n: n <= k)
def rarely_all(n, *, k):
    yield range(max(0, n - k), n)
    if n > k and n % 1000003 == 1000002:
        yield 0


def residue(n, *, k):
    return n % (k + 1)


def test_a_guess_is_given_the_parameters_that_it_needs():
    game = up_to.using(k=4)
    assert grundy.check(game, residue).certainty == "proved"
    assert grundy.check(game, lambda n, k: n % (k + 1), 50)
    assert not grundy.check(game, lambda n, k=3: n % (k + 1), 50)
    assert grundy.check(game, lambda k: k % 5, 50)


def test_a_formula_is_proved_for_all_values():
    found = grundy.check(up_to, residue, vary="k")
    assert found.certainty == "proved" and "(check-sat)" in found.certificate()
    misere = grundy.check(up_to, lambda n, k: n % (k + 1) != 1, vary="k", misere=True)
    assert misere.certainty == "proved"


def test_valid_states_the_hypothesis():
    def guess(n, *, lo, hi):
        return n % (lo + hi) >= lo

    assert grundy.check(between, guess, vary=["lo", "hi"]).certainty == "proved"
    wrong = grundy.check(grundy.rule(between.given), guess, vary=["lo", "hi"])
    assert not wrong and wrong.parameters["lo"] > wrong.parameters["hi"]


@pytest.mark.parametrize("odd_one", [3, 1000, 10**15])
def test_the_value_at_which_a_formula_fails_is_named(odd_one):
    def guess(n, *, k):
        return n % (k + 1 + (k == odd_one))

    wrong = grundy.check(up_to, guess, vary="k")
    assert not wrong and wrong.parameters == {"k": odd_one}
    position = wrong.counterexample.position
    assert wrong.counterexample.got != residue(position, k=odd_one)


@pytest.mark.slow
def test_a_global_of_valid_is_not_taken_for_the_parameter():
    assert grundy.pattern(rarely_all, vary="k").certainty != "proved"
    wrong = grundy.check(rarely_all, residue, vary="k")
    assert wrong.counterexample.position % 1000003 == 1000002


def test_what_can_not_be_varied_or_proved_is_said():
    with pytest.raises(grundy.BadInput, match=r"def guess\(n, \*, k\)"):
        grundy.check(up_to, lambda n: n % (k + 1), vary="k")
    with pytest.raises(grundy.BadInput, match="no size"):
        grundy.check(up_to, residue, 50, vary="k")
    with pytest.raises(grundy.BadInput, match=r"with k = 2: .*line \d+: .*ZeroDivisionError"):
        grundy.check(up_to, lambda n, k: n % (k + 1) + 0 // (k - 2), vary="k")
    with pytest.raises(grundy.OutOfReach, match="k from 1 to 16, but is not proved"):
        grundy.check(up_to, lambda n, k: int(str(n)) % (k + 1), vary="k")


def test_the_command_names_the_parameters(cli, write):
    rule = "def take(n, *, k): return range(max(0, n - k), n)"
    write("r.py", f"{rule}\ndef sg(n, *, k): return n % 2\n")
    line = "check r.py:take --against r.py:sg --vary k"
    assert "at 2 with k = 2: expected 2, got 0" in cli(line).out
    assert cli(f"{line} --json").json["counterexample"]["parameters"] == {"k": 2}
