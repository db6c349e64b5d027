"""Each theorem against brute force from the game's literal options."""

import random
from collections import Counter
from itertools import islice, product
from math import isqrt

import networkx as nx
import numpy as np
import pytest
from brute import assert_solves, literal, valuer
from published import NIM_PRODUCT_ANTIDIAGONALS, WYTHOFF_ANTIDIAGONALS

import grundy
from grundy import Nimber
from grundy.games import tartan


def pair(limit, least=0):
    return lambda chance: (chance.randint(least, limit), chance.randint(least, limit))


def row(limit):
    return lambda chance: tuple(chance.choices(range(limit), k=chance.randint(1, 4)))


def coin(limit):
    return lambda chance: chance.randint(1, limit)


POSITIONS = {
    "wythoff": pair(20), "wythoff:3": pair(16), "euclid": pair(60), "ferguson": pair(40, 1),
    "fibonacci-nim": coin(50), "fibonacci-nim:1": pair(40), "fibonacci-nim:3": pair(40),
    "staircase": row(5), "moore:1": row(7), "moore:2": row(6), "moore:3": row(5),
    "silver-dollar": lambda chance: tuple(sorted({*row(12)(chance), 12} - {0})),
    "turning-turtles": coin(40), "twins": coin(40), "mock-turtles": coin(25), "ruler": coin(50),
    "turnips": coin(90), "grunt": coin(60), "treblecross": coin(60), "laskers": coin(50),
    "tartan:twins,twins": pair(8, 1), "tartan:ruler,mock-turtles": pair(6, 1),
    "tartan:grunt,turnips": pair(12, 1),
}  # fmt: skip


@pytest.mark.parametrize("name", POSITIONS)
def test_theorems_agree_with_literal_play(name):
    game, chance = grundy.game(name), random.Random(name)
    options = literal(game)
    value = valuer(options)
    for _ in range(12):
        position = POSITIONS[name](chance)
        assert_solves(game, [position], options, value)
        alone = grundy.solve(game.at(position), of="outcomes")
        winning = Counter(
            parts for parts in options(position) if len(parts) == 1 and not value(*parts)
        )
        assert alone.outcome == "PN"[value(position) > 0]
        assert Counter(move.to for move in alone.winning_moves() if len(move.to) == 1) == winning


@pytest.mark.parametrize(
    ("name", "position", "expected"),
    [
        ("wythoff:2", (1, 2), [(0, 2), (1, 0), (1, 1), (0, 1), (0, 0)]),
        ("euclid", (3, 7), [(3, 4), (3, 1)]),
        ("ferguson", (2, 3), [(1, 1), (1, 2), (2, 1)]),
        ("fibonacci-nim", 3, [(2, 2), (1, 4)]),
        ("staircase", (1, 0, 2), [(1, 1, 1), (1, 2, 0)]),
        ("silver-dollar", (2, 5), [(1, 5), (2, 4), (2, 3)]),
        ("moore:2", (1, 1, 1), [(0, 1, 1), (1, 0, 1), (1, 1, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)]),
    ],
)
def test_the_literal_options_are_the_rules(name, position, expected):
    assert sorted(move.to[0] for move in grundy.game(name).at(position).moves()) == sorted(expected)


def antidiagonals(cell, count):
    return list(
        islice((cell(a, total - a) for total in range(99) for a in range(total + 1)), count)
    )


def test_wythoff():
    table = grundy.table(grundy.game("wythoff"), (12, 12))
    assert (
        antidiagonals(lambda a, b: table[a, b], len(WYTHOFF_ANTIDIAGONALS)) == WYTHOFF_ANTIDIAGONALS
    )
    wythoff, k = grundy.game("wythoff"), 10**100
    assert grundy.solve(wythoff.at((165580140, 267914295))).outcome == "P"
    a = (k + isqrt(5 * k * k)) // 2
    solution = grundy.solve(wythoff.at((a + 7, a + k + 7)))
    assert (solution.outcome, solution.value, solution.certainty) == ("N", None, "proved")
    assert ((a, a + k),) in [move.to for move in solution.winning_moves()]
    with pytest.raises(grundy.OutOfReach, match="needs the value"):
        grundy.solve(solution.position + grundy.game("nim").at(1))


def test_treblecross_is_a_shifted_octal_game():
    assert (
        grundy.table(grundy.game("treblecross"), 200) == grundy.table(grundy.game("0.007"), 202)[2:]
    ).all()


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("euclid", (10**18, 10**9 + 7)), ("ferguson", (10**18, 2**59)), ("fibonacci-nim:5", 10**18),
        ("moore:2", (10**18, 3 * 10**17, 12345, 10**17)), ("mock-turtles", 10**18),
        ("turnips", 10**18), ("ruler", 10**18 + 8), ("tartan:twins,twins", (2**33 + 5, 2**34 + 9)),
        ("silver-dollar", (5, 10**17, 10**18)),
    ],
)  # fmt: skip
def test_moves_are_constructed_at_huge_sizes(name, position):
    solution = grundy.solve(grundy.game(name).at(position))
    assert (solution.outcome, solution.certainty) == ("N", "proved")
    assert grundy.solve(next(solution.winning_moves()).after).outcome == "P"


def test_far_tartan_moves_are_the_lowering_ones():
    for x, y, target in product((5, 23, 40), (3, 17, 61), (1, 77, 200)):
        found = set(tartan._lowerings(x, y, target, grundy.Budget()))
        lowering = product((x ^ a for a in range(x)), (y ^ b for b in range(y)))
        assert found == {(u, v) for u, v in lowering if Nimber(u) * v == target}


@pytest.mark.parametrize("seed", range(40))
def test_hackenbush_on_random_graphs(seed):
    chance = random.Random(seed)
    edges = [(0, 1)] + [
        (chance.randrange(6), chance.randrange(7)) for _ in range(chance.randint(0, 8))
    ]
    game = grundy.game("hackenbush:0")

    def cuts(edges):
        for place in range(len(edges)):
            left = edges[:place] + edges[place + 1 :]
            standing = nx.node_connected_component(nx.Graph([(0, 0), *left]), 0)
            yield (tuple(edge for edge in left if edge[0] in standing),)

    grounded = nx.node_connected_component(nx.Graph(edges), 0)
    position = game.at(edges)
    assert grundy.solve(position).value == valuer(cuts)(tuple(e for e in edges if e[0] in grounded))
    assert_solves(game, [position[0][1]])


def test_hackenbush_names_the_edge():
    tree = [(0, 1), (1, 2), (1, 3), (3, 4), (0, 5), (5, 6)]
    solution = grundy.solve(grundy.game("hackenbush:0").at(tree))
    assert (solution.value, [move.label for move in solution.winning_moves()]) == (6, ["cut 1-3"])


def test_the_nim_product_is_the_published_one():
    products = antidiagonals(
        lambda a, b: int(Nimber(a) * Nimber(b)), len(NIM_PRODUCT_ANTIDIAGONALS)
    )
    assert products == NIM_PRODUCT_ANTIDIAGONALS


@pytest.mark.parametrize("bits", [1, 3, 8, 17, 64, 130, 300])
def test_nimbers_are_a_field(bits):
    chance = random.Random(bits)
    for _ in range(5):
        a, b, c = (Nimber(chance.getrandbits(bits) or 1) for _ in range(3))
        assert (a * b) * c == a * (b * c) and a * (b + c) == a * b - c * a
        assert a / b * b == a and a**-2 * a**5 == a * a * a and a.sqrt() ** 2 == a
    with pytest.raises(grundy.GrundyError, match="no inverse"):
        Nimber(1) / 0


def test_array_products():
    words = np.random.default_rng(0).integers(0, 2**64, (2, 400), np.uint64)
    words >>= np.random.default_rng(1).integers(0, 65, words.shape, np.uint64)
    expected = [int(Nimber(a) * Nimber(b)) for a, b in words.T]
    assert grundy.nim_product(*words).tolist() == expected
    assert grundy.nim_product([2**64 - 1, 2], 1).tolist() == [2**64 - 1, 2]
    with pytest.raises(ValueError, match="from 0 to"):
        grundy.nim_product([-1], [1])


@pytest.mark.parametrize("name", ["staircase", "wythoff", "moore:2"])
def test_a_row_is_not_taken_for_a_sum(name):
    with pytest.raises(grundy.BadInput, match=r"\.at\(\(3, 5\)\)"):
        grundy.game(name).at(3, 5)


def test_heaps_that_may_carry_a_second_number_still_add():
    game = grundy.game("fibonacci-nim")
    assert list(game.at(13, 5)) == list(game.at(13) + game.at(5))
