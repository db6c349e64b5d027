"""count, sample and check."""

import random
import sys
from collections import Counter
from functools import reduce
from itertools import combinations_with_replacement, product
from operator import xor

import pytest
from published import NIM_ORDERED_TRIPLES, NIM_UNORDERED_TRIPLES

import grundy
from grundy.core.policy import Policy


@pytest.mark.parametrize("by_period", [False, True])
@pytest.mark.parametrize("name", ["nim", "kayles", "laskers", "0.f8", "take:2..5", "allbut:2,3,7"])
def test_counts_agree_with_listing(name, by_period, budget_with):
    budget = budget_with(tabulated_count_heaps=1 if by_period else 1000)
    game, chance = grundy.game(name), random.Random(name)
    values = grundy.table(game, 130).tolist()
    for heaps, unordered in product(range(5), (False, True)):
        first = chance.choice([0, 3, 90])
        span = range(first, first + chance.randint(2, 40 // max(heaps, 1)))
        choices = (
            combinations_with_replacement(span, heaps) if unordered else product(span, repeat=heaps)
        )
        tally = Counter(reduce(xor, (values[n] for n in choice), 0) > 0 for choice in choices)
        for modulus in None, 12:
            found = grundy.count(
                game, heaps, span, unordered=unordered, modulus=modulus, budget=budget
            )
            assert tuple(tally[wins] % (modulus or 10**9) for wins in (False, True)) == (
                found.P,
                found.N,
            )


def test_published_counts(cli):
    nim = grundy.game("nim")
    assert [grundy.count(nim, 3, n).P for n in range(47)] == NIM_ORDERED_TRIPLES
    assert [
        grundy.count(nim, 3, range(1, n + 2), unordered=True).P for n in range(55)
    ] == NIM_UNORDERED_TRIPLES
    squares = cli("count take:squares --heaps 3 --range 0..29 --unordered --json").json
    assert squares == {"P": 1160, "N": 3800, "certainty": "proved"}
    assert cli("count 0.07 --heaps 1 --range 1..1e6 --json").json["N"] == 852938


def test_huge_counts(cli):
    assert cli("count nim --heaps 1e12 --range 0..2^59-1 --mod 1000 --json").json["P"] == pow(
        2**59, 10**12 - 1, 1000
    )
    assert cli("count nim --heaps 2 --range 7..1e18 --json").json["P"] == 10**18 - 6
    assert cli("count nim --heaps 1e12 --range 0..9").status == 3


@pytest.mark.parametrize(
    ("name", "heaps", "span"),
    [
        ("nim", 5, "1..1e18"),
        ("nim", 2, "1000..1023"),
        ("kayles", 3, "1..1e9"),
        ("take:squares", 1, "1..500"),
        ("wythoff", 1, "1..1e9"),
        ("silver-dollar", 4, "1..30"),
    ],
)
def test_samples_are_half_p_and_repeat(cli, write, name, heaps, span):
    line = f"sample {name} --heaps {heaps} --range {span} --count 10 --seed 4"
    lines = cli(line).out
    assert lines == cli(line).out != cli(line + "1").out
    assert {len(row.replace(",", " ").split()) for row in lines.splitlines()} == {
        heaps + (name == "wythoff")
    }
    answers = cli(f"solve {name} --of outcomes --batch {write('in.txt', lines)}").out
    assert Counter(row[0] for row in answers.splitlines()) == {"P": 5, "N": 5}


def test_a_range_without_p_positions(cli):
    assert cli("sample nim --heaps 1 --range 1..9 --count 2").status == 3


GUESSES = """\
def right(n): return n % 3
def wins(n): return n % 3 != 0
def late(n): return n % 3 if n < 13 else 0
def crash(n): return 1 // (5 - n) * 0 + n % 3
def hang(n):
    import time; time.sleep(5)
"""


def test_check_against_a_function(cli, write):
    line = f"check take:1,2 --upto 50 --json --against {write('g.py', GUESSES)}:"
    assert (
        cli(line + "right").json
        == cli(line + "wins").json
        == {"agrees": True, "checked": 51, "counterexample": None, "certainty": "conjectured"}
    )
    late = cli(line + "late")
    assert (late.status, late.json["checked"]) == (1, 13)
    assert late.json["counterexample"] == {"position": 13, "expected": 1, "got": 0}
    assert "g.py, line 4: the guess at 5 raised ZeroDivisionError" in cli(line + "crash").err
    assert "hangs" in cli(line + "hang", policy=Policy(silent_seconds=0.2)).err


@pytest.mark.parametrize(
    ("program", "status", "said"),
    [
        ("for n in open(0): print('PNN'[int(n) % 3])", 0, "agrees at all 51"),
        ("for n in open(0): print(int(n) % 4)", 1, "differs at 3"),
        ("print(0)", 2, "printed too little"),
        ("1 / 0", 2, "crashed"),
        ("print('hello')", 2, "'hello'"),
        ("import time; time.sleep(60)", 3, "time limit"),
    ],
)
def test_check_a_program(cli, write, program, status, said):
    limit = 1 if status == 3 else 60
    result = cli(
        f"check take:1,2 --upto 50 --time-limit {limit} --run",
        f"{sys.executable} {write('p.py', program)}",
    )
    assert result.status == status and said in result.out + result.err
