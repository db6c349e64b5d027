"""Canonical forms, against their definition: equal exactly when no sum tells them apart."""

import random
from functools import cache
from itertools import compress, product

from grundy.engines.misere.forms import ONE, ZERO, Forms
from grundy.engines.misere.genus import Genera


def subsets(items):
    return (set(compress(items, chosen)) for chosen in product((0, 1), repeat=len(items)))


def born_by(day, forms):
    games = [ZERO]
    for _ in range(day):
        games = sorted({forms.with_options(options) for options in subsets(games)})
    return games


@cache
def wins(*trees):
    """A tree is the frozenset of its options."""
    after = [(*trees[:n], x, *trees[n + 1 :]) for n, tree in enumerate(trees) for x in tree]
    return not after or not all(wins(*option) for option in after)


def tree_of(form, forms):
    return frozenset(tree_of(option, forms) for option in forms.options[form])


def random_tree(chance, depth):
    count = chance.randint(0, 3) if depth else 0
    return frozenset(random_tree(chance, chance.randrange(depth)) for _ in range(count))


def form_of(tree, forms):
    return forms.with_options({form_of(option, forms) for option in tree})


def test_the_games_born_by_each_day():
    """Conway, On Numbers and Games, chapter 12."""
    assert [len(born_by(day, Forms())) for day in range(5)] == [1, 2, 3, 5, 22]


def test_different_forms_are_told_apart_by_some_sum():
    forms = Forms()
    trees = [tree_of(form, forms) for form in born_by(4, forms)]
    chance, probes = random.Random(4), list(trees)
    for _ in range(3000):
        probes.append(
            frozenset(chance.sample(probes[: chance.choice([60, 3000])], chance.randint(1, 6)))
        )
    assert len({tuple(wins(tree, probe) for probe in probes) for tree in trees}) == 22


def test_a_game_plays_as_its_form_and_a_sum_as_the_form_of_the_sum():
    chance, forms = random.Random(18), Forms()
    probes = [tree_of(form, forms) for form in born_by(4, forms)]
    for _ in range(150):
        left, right = random_tree(chance, 6), random_tree(chance, 5)
        total = tree_of(forms.plus(form_of(left, forms), form_of(right, forms)), forms)
        assert all(wins(left, right, probe) == wins(total, probe) for probe in probes[::3])


def test_the_genus_is_the_misere_value_beside_heaps_of_two():
    chance, forms = random.Random(12), Forms()
    genera, heaps = Genera(forms), [frozenset()]
    while len(heaps) < 8:
        heaps.append(frozenset(heaps))
    games = [*born_by(4, forms), *(form_of(random_tree(chance, 7), forms) for _ in range(30))]
    for form in games:
        tree, symbol = tree_of(form, forms), genera.of(form)
        for twos in range(4):
            assert not wins(tree, *[heaps[2]] * twos, heaps[symbol.exponent(twos)])
    assert {genera.of(form).tame for form in games} == {True, False}


def test_forms_as_text():
    forms = Forms()
    two = forms.with_options({ZERO, ONE})
    texts = map(forms.text, (forms.plus(ONE, ONE), forms.plus(two, ONE), forms.plus(two, two)))
    assert list(texts) == ["*0", "*3", "{*2, *3}"]
