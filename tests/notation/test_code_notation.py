"""CGSuite's notation in full: a condition for each number of heaps, and digits that add tokens."""

import random
from functools import cache

import pytest
from brute import assert_solves, code_options, valuer

import grundy
from grundy.engines.codes.code_sets import CodeSets

MOST_PARTS = 24


def options_of(moves):
    """`moves` maps each amount taken, which may be negative, to {number of parts: condition}."""

    @cache
    def leaving(count, modifier):
        return code_options(lambda take: ([] if take else [count], modifier))

    return cache(
        lambda heap: [
            parts
            for take, counts in moves.items()
            for count, modifier in counts.items()
            if count <= heap - take
            for parts in leaving(count, modifier)(heap - take)
        ]
    )


def random_digit(chance, least):
    counts = {
        n: chance.choice(["", "", "!", "?", "="])
        for n in range(least, least + 4)
        if chance.random() < 0.6
    }
    if not counts:
        return "0", {}
    more = chance.random() < 0.25
    text = "{" + ",".join(f"{n}{modifier}" for n, modifier in counts.items()) + "+" * more + "}"
    last = max(counts)
    return text, counts | dict.fromkeys(range(last, MOST_PARTS * more), counts[last])


@pytest.mark.parametrize("seed", range(40))
def test_random_codes_agree_with_brute_force(seed):
    chance = random.Random(seed)
    takes = range(-chance.choice([0, 0, 1, 2]), 3)
    digits = {take: random_digit(chance, 0 if take > 0 else 2 - take) for take in takes}
    text = "".join(digit + "." * (take == 0) for take, (digit, _) in digits.items())
    game, options = grundy.game(text), options_of({take: d[1] for take, d in digits.items()})
    value = valuer(options)
    assert grundy.table(game, 14).tolist() == list(map(value, range(15))), text
    assert_solves(game, [chance.randint(0, 14), chance.randint(0, 9)], options, value)
    assert sorted(tuple(sorted(move.to)) for move in game.at(11).moves()) == sorted(options(11))


MEANINGS = {
    "80.0": {-1: {3: ""}},
    "80.37": {-1: {3: ""}, 1: {0: "", 1: ""}, 2: {0: "", 1: "", 2: ""}},
    "G04.3": {-2: {4: ""}, 0: {2: ""}, 1: {0: "", 1: ""}},
    "8!00.1": {-2: {3: "!"}, 1: {0: ""}},
    "G=00000.3": {-5: {4: "="}, 1: {0: "", 1: ""}},
    "0.{0,2!,3}7": {1: {0: "", 2: "!", 3: ""}, 2: {0: "", 1: "", 2: ""}},
    "0.{1,2,3=}": {1: {1: "", 2: "", 3: "="}},
}


@pytest.mark.parametrize("code", MEANINGS)
def test_values_and_misere_outcomes(code):
    game, options = grundy.game(code), options_of(MEANINGS[code])
    assert grundy.table(game, 24).tolist() == list(map(valuer(options), range(25)))

    @cache
    def wins(heaps):
        after = {
            tuple(sorted((*heaps[:place], *parts, *heaps[place + 1 :])))
            for place, heap in enumerate(heaps)
            for parts in options(heap)
        }
        return not after or not all(map(wins, after))

    for heaps in [(n,) for n in range(10)] + [(4, 7), (5, 6)]:
        assert grundy.solve(game.at(*heaps), misere=True).outcome == "PN"[wins(heaps)]


@pytest.mark.parametrize("code", ["80.0", "80.3", "80.1", "84.0", "G00.02"])
def test_a_period_that_is_proved_with_added_tokens_goes_on(code):
    game = grundy.game(code)
    found, sets = grundy.pattern(game, upto=60), CodeSets(game.code, game.added)
    values = [sets.next_value() for _ in range(150)]
    assert (found.certainty == "proved") == (list(map(found.predict, range(150))) == values)


def test_a_move_that_adds_at_any_size():
    # Each move of 80.0 lowers the total of (heap - 1) by one.
    solution = grundy.solve(grundy.game("80.0").at(10**18))
    move = next(solution.winning_moves())
    assert (solution.value, solution.certainty) == (1, "proved")
    assert sum(move.to) == 10**18 + 1 and move.label.startswith("add 1, leave")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("04.30", "4.3"),
        ("004.00[00]", "4.0"),
        ("0.{1,2!}", "0.6!"),
        ("0.{0!,2?,4?+}", "0.{0,2,4+}?"),
        ("0.{0!,1=}", "0.3"),
        ("090.0", "{3}0.0"),
    ],
)
def test_two_spellings_are_one_game(text, same):
    assert grundy.game(text) == grundy.game(same) != grundy.game("0.{0,2!,3}")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("20.017", "might never end"),
        ("40.0", "adding 1 token and leaving 2 heaps"),
        ("800.0", "adding 2 tokens and leaving 3 heaps"),
        ("4=0.0", "might never end"),
        ("*0.0", "might never end"),
        ("0.{2!}=", "inside its braces and after"),
        ("0.{2!,2}", "two conditions"),
        ("0.{4!,2+}", "must be the largest"),
        ("0.{!2}", "not a list"),
        ("p4.s6", "graph:p4.s6"),
    ],
)
def test_what_is_no_game_is_refused(text, said):
    with pytest.raises(grundy.BadInput, match=said):
        grundy.game(text)


def test_bars_between_the_rows_of_cram(cli):
    # CGSuite's tests give this board the value 4.
    assert cli("solve cram .........|##.###### --json").json["value"] == 4
