"""A law that fits the whole table may still be wrong where the rule's own numbers come in."""

import pytest

import grundy

LATE = 10**9


def take_up_to(n, *, k):
    for amount in range(1, min(n, k) + 1):
        yield n - amount


def two_heaps(a, b):
    yield from ((left, b) for left in take_up_to(a, k=2000))
    yield from ((a, left) for left in take_up_to(b, k=2000))


def stops_late(n):
    if n and n != LATE + 1:
        yield n - 1


@pytest.mark.parametrize(
    ("game", "position"),
    [
        (grundy.rule(take_up_to).using(k=5000), 5001 * 10**6),
        (grundy.rule(take_up_to).using(k=10**6), 10**6 + 1),
        (grundy.rule(two_heaps), (2001, 4002)),
        (grundy.rule(stops_late), 10**18 + 1),
        (grundy.game("take:1..min(n,10^9)"), 10**9 + 1),
    ],
)
def test_a_law_is_tried_at_the_rules_own_numbers(game, position):
    """Each is a P-position, which the law of a small table would call N."""
    with pytest.raises(grundy.OutOfReach, match="be confirmed further out"):
        grundy.solve(game.at(position), upto=40)


def test_a_law_that_holds_there_is_kept():
    solution = grundy.solve(grundy.game("take:1,2,10^9").at(3 * 10**17), upto=100)
    assert (solution.outcome, solution.certainty) == ("P", "conjectured")


def test_a_sample_may_rest_on_a_law_and_says_so(cli):
    result = cli("sample take:powers(2) --heaps 1 --range 1..1e18 --count 4")
    assert [int(heap) % 3 for heap in result.out.split()].count(0) == 2
    assert "conjectured" in result.err


@pytest.mark.parametrize("form", ["5001e6", "5001e6 --json", "--batch heaps.txt"])
def test_a_win_without_a_winning_move_is_refused(cli, write, form):
    write("heaps.txt", "5001e6")
    write(
        "hidden.py", "def take(n):\n    return [n - k for k in range(1, min(n, int('5000')) + 1)]\n"
    )
    result = cli(f"solve hidden.py:take {form} --upto 40")
    assert (result.status, "no move wins" in result.out + result.err) == (3, True)
