"""Each example on its cases, and each reduction that an example relies on against literal play."""

import random
from functools import cache
from importlib import import_module
from itertools import combinations, product
from pathlib import Path

import pytest
from cookbook_cases import COMPUTED, SAMPLES

CASES = SAMPLES | COMPUTED


def solver(name):
    return import_module(f"examples.{name}").solve


@pytest.mark.parametrize("name", CASES)
def test_cases(name):
    for *arguments, answer in CASES[name]:
        assert solver(name)(*arguments) == answer, arguments


def test_every_example_has_cases():
    folder = Path(__file__).parents[2] / "examples"
    assert {path.stem for path in folder.glob("[a-z]*.py")} == set(CASES)


def winner_by(options, misere=False):
    """A move to None wins at once."""

    @cache
    def wins(state):
        after = list(options(state))
        return any(other is None or not wins(other) for other in after) if after else misere

    return lambda state: "first" if wins(state) else "second"


def climbs(state):
    king, cells = state
    for place, cell in enumerate(cells):
        for target in range(cells[place - 1] + 1 if place else 0, cell):
            if target:
                yield king, (*cells[:place], target, *cells[place + 1 :])
            else:
                yield None if king == 1 else (king - 1, cells[1:])


def test_climbing_the_hill():
    winner = winner_by(climbs)
    for size in range(1, 5):
        for cells, king in product(combinations(range(1, 8), size), range(1, size + 1)):
            assert solver("hdu_4315")(king, cells) == winner((king, cells)), (king, cells)


def test_boxes_are_nim_heaps():
    room = import_module("examples.hdu_1729").room
    for capacity in range(1, 200):
        values = {}
        for content in range(capacity, -1, -1):
            seen = {values[c] for c in range(content + 1, min(capacity, content + content**2) + 1)}
            values[content] = min(set(range(len(seen) + 1)) - seen)
            assert room(capacity, content) == values[content], (capacity, content)


def test_euclid_in_every_game_at_once():
    def options(games):
        each = [[tuple(sorted((a, left))) for left in range(b - a, -1, -a)] for a, b in games if a]
        return product(*each) if each else ()

    winner, chance = winner_by(options), random.Random(0)
    for _ in range(150):
        games = tuple(
            tuple(sorted(chance.choices(range(1, 25), k=2))) for _ in range(chance.randint(1, 3))
        )
        assert solver("hdu_3595")(games) == winner(games)


def test_forced_takes_and_rings():
    for p, q in combinations(range(1, 7), 2):
        winner = winner_by(
            lambda n, p=p, q=q: [0] if 0 < n < p else range(max(0, n - q), n - p + 1), misere=True
        )
        assert all(solver("hdu_2897")(n, p, q) == winner(n) for n in range(1, 30))
    for n, most in product(range(1, 11), range(1, 5)):
        runs = [
            frozenset((at + i) % n for i in range(k)) for at in range(n) for k in range(1, most + 1)
        ]
        winner = winner_by(lambda left, runs=runs: [left - run for run in runs if run <= left])
        assert solver("hdu_3951")(n, most) == winner(frozenset(range(n)))


def test_passing_stones_and_boxes_of_cards():
    def passes(heaps):
        for place, heap in enumerate(heaps):
            others = heaps[:place] + heaps[place + 1 :]
            for kept, *gifts in product(range(heap), repeat=len(heaps)):
                if kept + sum(gifts) < heap:
                    yield tuple(sorted(filter(None, [kept, *map(int.__add__, others, gifts)])))

    def cards(boxes):
        for b, a in combinations(range(len(boxes)), 2):
            for moved in range(1, boxes[a] + 1) if (a + b + 2) % 6 == 3 else ():
                yield tuple(n + moved * ((box == b) - (box == a)) for box, n in enumerate(boxes))

    chance, by_passes, by_cards = random.Random(0), winner_by(passes), winner_by(cards)
    for _ in range(40):
        heaps = tuple(chance.choices(range(1, 4), k=chance.randint(1, 4)))
        boxes = tuple(chance.choices([0, 0, 1, 2], k=8))
        assert solver("poj_1740")(heaps) == by_passes(heaps)
        assert solver("hdu_3389")(boxes) == by_cards(boxes)


def test_the_walk_on_a_grid():
    def steps(state):
        (r, c), free = state
        return [
            (cell, free - {cell})
            for cell in {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)} & free
        ]

    for n in range(1, 5):
        start = (0, 0), frozenset(product(range(n), repeat=2)) - {(0, 0)}
        assert solver("hdu_1564")(n) == winner_by(steps)(start)
