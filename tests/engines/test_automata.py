"""The automata of formulas, against the formulas themselves."""

import random
from itertools import product

import pytest

from grundy import Budget
from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.engines.automata import formulas, relations
from grundy.engines.automata.automaton import TooLarge
from grundy.engines.automata.decider import Decider
from grundy.engines.automata.formulas import conjunction, disjunction, exists, linear, negation
from grundy.engines.automata.learning import learn
from grundy.engines.automata.numeration import Numeration, for_root

NUMERATIONS = [Numeration(*pair) for pair in [(2, 0), (3, 0), (1, 1), (2, 1), (3, -1), (4, -1)]]
each_numeration = pytest.mark.parametrize("numeration", NUMERATIONS, ids=str)


def decider(numeration, work=1e11):
    return Decider(numeration, Allowance(Budget(), work))


def random_formula(draw, names, depth):
    """A formula, and a function that evaluates it."""
    kind = draw.choice(["and", "or", "not", "some"] if depth else ["linear"] * 4 + ["rows"])
    if kind == "linear":
        weights = {name: draw.randint(-2, 2) for name in draw.sample(names, 2)}
        equal, bound = draw.random() < 0.3, draw.randint(-6, 9)

        def compare(at):
            total = sum(weight * at[name] for name, weight in weights.items())
            return total == bound if equal else total <= bound

        return linear(weights, equal, bound), compare
    if kind == "rows":
        pair = tuple(draw.choices(names, k=2))
        rows = tuple((draw.randrange(5), draw.randrange(5)) for _ in range(9))
        return formulas.Rows(pair, rows), lambda at: (at[pair[0]], at[pair[1]]) in rows
    if kind == "some":
        name, top = f"z{depth}", draw.choice(names)
        body, inner = random_formula(draw, [*names, name], depth - 1)
        found = exists([name], linear({name: 1, top: -1}, False, 3), body)
        return found, lambda at: any(inner(at | {name: z}) for z in range(at[top] + 4))
    (left, first), (right, second) = (random_formula(draw, names, depth - 1) for _ in range(2))
    return {
        "and": (conjunction(left, right), lambda at: first(at) and second(at)),
        "or": (disjunction([left, right]), lambda at: first(at) or second(at)),
        "not": (negation(left), lambda at: not first(at)),
    }[kind]


@each_numeration
def test_random_formulas(numeration):
    draw, automata = random.Random(1), decider(numeration)
    for _ in range(10):
        formula, truth = random_formula(draw, ["x", "y"], 3)
        automaton = automata.automaton(formula, ["y", "x"])
        for x, y in product([*range(8), 13, 29], repeat=2):
            word = [0] * draw.randrange(3) + numeration.word([y, x])
            assert automaton.accepts(word) == truth({"x": x, "y": y}), (formula, x, y)


@each_numeration
def test_each_number_has_one_word(numeration):
    words = product(range(numeration.radix), repeat=5)
    numbers = list(map(numeration.number, filter(relations.greedy(numeration).accepts, words)))
    assert numbers == list(range(numeration.places(6)[-1]))
    assert all(numeration.number(numeration.digits(n)) == n for n in [*numbers, 10**30])


@each_numeration
def test_the_adder_is_addition(numeration):
    """By induction: x + 0 = x, and adding 1 to y takes the one sum to the next number in order."""
    automata = decider(numeration)

    def add(x, y, z):
        return linear({x: 1, y: 1, z: -1}, True, 0)

    def less(x, y):
        return linear({x: 1, y: -1}, False, -1)

    def follows(x, y):
        return conjunction(less(x, y), negation(exists("m", less(x, "m"), less("m", y))))

    zero = negation(exists("m", less("m", "y")))
    for wrong in [
        conjunction(
            zero, negation(exists("z", add("x", "y", "z"), linear({"x": 1, "z": -1}, True, 0)))
        ),
        exists("x", exists("y", add("x", "y", "z"), add("x", "y", "w")), less("z", "w")),
        exists(
            "xyzvw",
            add("x", "y", "z"),
            follows("y", "v"),
            follows("z", "w"),
            negation(add("x", "v", "w")),
        ),
    ]:
        assert automata.automaton(wrong).empty
    draw, sums = random.Random(2), automata.automaton(add("x", "y", "z"))
    for _ in range(50):
        x, y, slip = draw.getrandbits(70), draw.getrandbits(70), draw.choice([0, 0, 1, -1, 2**40])
        assert sums.accepts(numeration.word([x, y, x + y + slip])) == (not slip)


@each_numeration
def test_a_witness_may_be_longer_than_the_free_numbers(numeration):
    larger = exists("y", linear({"x": 5, "y": -1}, True, -(10**12)))
    assert decider(numeration).automaton(negation(larger)).empty


@each_numeration
def test_least_solution(numeration):
    multiple = exists("k", linear({"x": 1, "k": -7}, True, 0))
    far = conjunction(multiple, linear({"x": -1}, False, -(10**15)))
    assert decider(numeration).least(far, "x") == (10**15 + 1,)
    assert decider(numeration).least(conjunction(far, negation(multiple)), "x") is None


def test_numerations_for_roots():
    found = [for_root(square) for square in (5, 20, 2, 8, 13, 3, 21, 94)]
    assert found == [(1, 1), (1, 1), (2, 1), (2, 1), (3, 1), (4, -1), (5, -1), None]


def test_work_and_size_are_bounded():
    with pytest.raises(Infeasible, match="more work"):
        decider(Numeration(2), 1e6).automaton(linear({"x": 1, "y": -9999}, True, 0))
    with pytest.raises(TooLarge):
        decider(Numeration(2)).automaton(linear({"x": 1, "y": -(10**9)}, True, 0))
    with pytest.raises(TooLarge):
        decider(Numeration(2)).automaton(linear(dict.fromkeys(map(str, range(30)), 1), True, 1))


def test_learning():
    base = Numeration(2)

    def learned(test):
        def wrong(guess):
            words = map(base.digits, range(2000))
            return next((w for w in words if guess.accepts(w) != test(base.number(w))), None)

        return learn(2, 1, lambda w: test(base.number(w)), wrong, 20, Allowance(Budget(), 1e10))

    assert len(learned(lambda n: n % 7 == 3).table) == 7
    assert learned(lambda n: n**0.5 % 1 == 0) is None
