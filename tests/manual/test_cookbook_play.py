"""The examples that rest on laws, long sums and counts, against literal play at small sizes."""

import random
from functools import cache, reduce
from importlib import import_module
from itertools import combinations, count, product
from operator import xor


def solver(name):
    return import_module(f"examples.{name}").solve


def values_by(options):
    """Each option is a list of components."""

    @cache
    def value(position):
        seen = {reduce(xor, map(value, parts), 0) for parts in options(position)}
        return next(n for n in count() if n not in seen)

    return value


def winning_moves(options, positions):
    value = values_by(options)
    total = reduce(xor, map(value, positions), 0)
    after = (reduce(xor, map(value, parts), value(p)) for p in positions for parts in options(p))
    return sum(change == total for change in after)


def winner(options, positions):
    return "first" if winning_moves(options, positions) else "second"


def won(options, sums):
    value = values_by(options)
    return sum(reduce(xor, map(value, heaps)) != 0 for heaps in sums)


def nim(n):
    return [[left] for left in range(n)]


def test_attacks_on_castles():
    chance = random.Random(0)
    for _ in range(20):
        kills, castles = chance.choices(range(1, 6), k=3), chance.choices(range(1, 90), k=4)

        def attacks(castle, kills=kills):
            kinds = [kind for kind in range(3) if castle[0] and (kind == 0 or kind != castle[1])]
            return [[(max(0, castle[0] - kills[kind]), kind)] for kind in kinds]

        expected = winning_moves(attacks, [(n, 0) for n in castles])
        assert solver("cf_1312_f")(*kills, castles) == expected


def test_cows_quarries_and_roots():
    def roots(x):
        return [[y] for y in range(min(x, 40)) if y * y <= x <= y**4]

    chance = random.Random(0)
    for k in [1, 2, 3, 4] * 5:

        def cows(n, k=k):
            return [[n - 1], *[[n // 2] * k] * (n % 2 == 0)] if n else []

        piles, large = chance.choices(range(1, 70), k=2), chance.choices(range(1, 1500), k=2)
        quarries = [(x, chance.randint(1, 4)) for x in piles[:k]]
        heaps = [x + step for x, m in quarries for step in range(m)]
        assert solver("cf_603_c")(k, piles) == winner(cows, piles)
        assert solver("cf_15_c")(quarries) == winner(nim, heaps)
        assert solver("cf_255_e")(large) == winner(roots, large)


def test_steps_on_a_board():
    boards = list(product(range(1, 16), repeat=2))
    for k in (1, 2, 3):

        def steps(cell, k=k):
            cells = ((cell[0] - a, cell[1] - b) for a, b in ((1, 0), (0, 1), (k, k)))
            return [[after] for after in cells if min(after) > 0]

        value = values_by(steps)
        assert solver("cf_36_d")(k, boards) == ["first" if value(b) else "second" for b in boards]


def test_counts_of_won_heaps():
    def thirds(d):
        return [[d // 3], [d - d // 3]] * (d > 2)

    def divisors(n):
        return [[n - d] for d in range(1, n) if n % d == 0]

    rows = (row for size in range(1, 6) for row in product([1, 2, 3, 6], repeat=size))
    assert solver("abc212_h")(5, [1, 2, 3, 6]) == won(nim, rows)
    assert solver("cf_273_e")(3, 25) == won(thirds, product(range(1, 26), repeat=3))
    assert solver("pe_509")(25) == won(divisors, product(range(1, 26), repeat=3))


def test_placements_of_coins():
    def slides(coins):
        for place, cell in enumerate(coins):
            for left in range(coins[place - 1] + 1 if place else 0, cell):
                yield [(*coins[:place], left, *coins[place + 1 :])]

    for n, m in product([6, 11], range(1, 6)):
        assert solver("luogu_5363")(n, m) == won(slides, zip(combinations(range(n), m)))


def test_unequal_heaps():
    def lowerings(heaps):
        return [[heaps - {heap} | {x}] for heap in heaps for x in range(heap) if x not in heaps]

    value = values_by(lowerings)
    lost = (heaps for heaps in combinations(range(1, 19), 3) if not value(frozenset(heaps)))
    assert solver("pe_488")(19) == sum(map(sum, lost))


def test_flips_of_rectangles():
    def flips(corner):
        for width, height in product([1, 4, 9], [1, 3, 6, 10]):
            x, y = corner
            if width <= x and height <= y:
                yield list(product(range(x, x - width, -1), range(y, y - height, -1)))[1:]

    for size in range(1, 12):
        board = list(product(range(1, size + 1), repeat=2))
        assert solver("pe_459")(size) == winning_moves(flips, board)


def test_fibonacci_trees():
    def nodes(k, path=""):
        return [path, *nodes(k - 1, path + "L"), *nodes(k - 2, path + "R")] if k > 0 else []

    def cuts(tree):
        return [[frozenset(n for n in tree if not n.startswith(cut))] for cut in tree if cut]

    for k in range(2, 7):
        assert solver("pe_400")(k) == winning_moves(cuts, [frozenset(nodes(k))])


def test_coins_from_any_heaps():
    @cache
    def wins(heaps):
        after = list(product(*(range(heap, max(heap - 2, -1), -1) for heap in heaps)))[1:]
        return not all(map(wins, after))

    for heaps in product(range(1, 5), repeat=3):
        assert solver("cses_2208")(heaps) == ("first" if wins(heaps) else "second")
