"""Take-and-break codes: values, periods, and moves at any size."""

import random
from functools import reduce
from itertools import islice
from operator import xor

import numpy as np
import pytest
from brute import assert_solves, code_options, valuer
from published import GRUNDYS_ZEROS, PERIODS, RECORDS, SEQUENCES

import grundy
from grundy.engines.offers import Tabulator


def random_code(chance):
    """A code's text, and its digits in the brute force's form."""

    def digit(first=False):
        counts = [
            n for n in range(2 * first, chance.choice([3, 3, 4, 5])) if chance.random() < 0.45
        ]
        modifier = chance.choice(["", "", "", "!", "?", "="])
        if counts and chance.random() < 0.15:
            return f"{{{','.join(map(str, counts))}+}}{modifier}", (
                [*counts, *range(counts[-1] + 1, 30)],
                modifier,
            )
        bits = sum(1 << n for n in counts)
        return chance.choice([np.base_repr(bits, 32), f"&{bits};"]) + modifier, (counts, modifier)

    digits = [digit(True)] + [digit() for _ in range(chance.randint(1, 3))]
    cycle = [digit() for _ in range(chance.choice([0, 0, 1, 2]))]
    text = digits[0][0] + "." + "".join(text for text, _ in digits[1:])
    text += f"[{''.join(text for text, _ in cycle)}]" * bool(cycle)
    listed = [meaning for _, meaning in digits + cycle * 40] + [([], "")] * 40
    return text, listed.__getitem__


@pytest.mark.parametrize("seed", range(60))
def test_random_codes_agree_with_brute_force(seed):
    chance = random.Random(seed)
    text, digit_at = random_code(chance)
    game, options = grundy.game(text), code_options(digit_at)
    value = valuer(options)
    assert grundy.table(game, 18).tolist() == list(map(value, range(19))), text
    assert_solves(game, [chance.randint(0, 18), chance.randint(0, 12)], options, value)
    listed = [tuple(sorted(move.to)) for move in game.at(13).moves()]
    assert sorted(listed) == sorted(options(13))


@pytest.mark.parametrize("code", [code for code in PERIODS if code not in RECORDS])
def test_published_periods_are_proved(code):
    found = grundy.pattern(grundy.game(code))
    assert (found.preperiod, found.period, found.saltus, found.certainty) == (
        *PERIODS[code],
        "proved",
    )


@pytest.mark.parametrize("name", SEQUENCES)
def test_published_sequences(name):
    first, terms = SEQUENCES[name]
    assert grundy.table(grundy.game(name), range(first, first + len(terms))).tolist() == terms


def test_zeros_of_grundys_game():
    assert (
        np.flatnonzero(grundy.table(grundy.game("grundys"), 30_000) == 0).tolist() == GRUNDYS_ZEROS
    )


@pytest.mark.parametrize(
    ("code", "upto"), [("0.4", 2), ("4!.0", 12), ("0.77", 166), ("0.f6", 1900), ("0.f6", 5000)]
)
def test_a_table_that_merely_repeats_is_not_proved(code, upto):
    assert grundy.pattern(grundy.game(code), upto=upto).certainty != "proved"


def test_the_window_is_exactly_long_enough():
    found = grundy.pattern(grundy.game("0.77"), upto=167)
    assert (found.certainty, found.checked_to) == ("proved", 167)


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_proved_goes_on_holding(seed):
    chance, proved = random.Random(seed), set()
    for _ in range(25):
        game = grundy.game(
            "0." + "".join(chance.choices("0123456789abcdef", k=chance.choice([1, 2, 2])))
        )
        found = grundy.pattern(game, upto=400)
        if found.certainty == "proved":
            table = game.offer(Tabulator).table(grundy.Budget())
            table.grow((2500,))
            assert list(map(found.predict, range(2500))) == table.array().tolist(), game
            proved.add(bool(found.saltus))
    assert proved == {False, True}


@pytest.mark.parametrize(
    "code", ["0.77", "0.137", "0.44", "4.3", "0.156", "laskers", "0.[3]", "0.31"]
)
def test_moves_from_a_period_agree_with_the_table(code, budget_with):
    budget = budget_with(scanned_split_total=100)
    game = grundy.game(code)
    value = grundy.table(game, 20_000).tolist().__getitem__
    for heap in (700, 701, 702, 703) if code != "0.156" else (19_000,):
        assert_solves(game, [heap], value=value, budget=budget)


@pytest.mark.parametrize("code", ["kayles", "0.16", "laskers", "0.28", "0.f8", "0.9c", "0.8"])
@pytest.mark.parametrize("heap", [10**18, 10**1000 + 1], ids=["1e18", "1e1000"])
def test_huge_heaps_have_sound_moves(code, heap):
    game, solver = grundy.game(code), grundy.Solver(proved=True)
    value = solver.solve(game.at(heap)).value
    for beside in {0, value // 2, max(value - 1, 0)} - {value}:
        moves = solver.solve(game.at(heap) + grundy.game("nim").at(beside)).winning_moves()
        move = next(moves)
        assert move.component == 0
        assert (
            game.code.digit(heap - sum(move.to)).allows(len(move.to))
            and min(move.to, default=1) > 0
        )
        assert reduce(xor, (solver.solve(game.at(part)).value for part in move.to), 0) == beside


def test_the_count_at_a_huge_heap_extends_the_count_at_small_ones():
    def count(heap):
        return grundy.solve(grundy.game("kayles").at(heap)).winning_move_count

    laps = 10**17
    assert count(1000 + 24 * laps) == count(1000) + laps * (count(1024) - count(1000))
    assert (
        len(list(islice(grundy.solve(grundy.game("kayles").at(10**18)).winning_moves(), 500)))
        == 500
    )


def test_spellings_of_one_code():
    tables = [
        grundy.table(grundy.game(text), 30).tolist() for text in ("0.3F", ".3f0", "0.{0,1}&15;")
    ]
    assert tables[0] == tables[1] == tables[2]
    assert grundy.solve(grundy.game("0.3[33]").at(10**18), proved=True).value == 10**18
