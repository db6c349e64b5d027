"""Every way of counting agrees with a plain listing."""

import random
from collections import Counter
from functools import reduce
from itertools import combinations_with_replacement, product
from math import gcd, isqrt
from operator import xor

import numpy as np
import pytest

import grundy
from grundy.core.errors import Infeasible
from grundy.core.period import Period
from grundy.core.policy import Policy
from grundy.ir import law_terms as terms
from grundy.ir.arithmetic import TRUE
from grundy.ir.expression import read_condition, read_term
from grundy.ir.law_terms import K, binary, compare, fold, plus
from grundy.ir.nodes import Constant
from grundy.ir.prime_terms import Multiplicity, OverPrimes, PrimeFactor, PrimeIndex
from grundy.laws.known import fraction_law, periodic_law
from grundy.laws.law import Law, N, coordinates
from grundy.laws.runs import find_runs
from grundy.laws.sparse import find_sparse
from grundy.questions.counting.automata import Digits
from grundy.questions.counting.listing import Evaluated
from grundy.questions.counting.periods import Periods, Searched
from grundy.questions.counting.polynomial_runs import PolynomialRuns
from grundy.questions.counting.regions import Laps, Regions
from grundy.questions.counting.selection import Selection

A, B = coordinates(2)
PRIME = 10**9 + 7
FUNCTIONS = {"gcd": gcd, "isqrt": isqrt, "xor": xor}
ONE_HEAP = [
    (None, None),
    ("n % 3 != 1 and not 20 < n <= 70", "n**2 - 5*n"),
    ("n // 4 % 2 == 0 or abs(n - 90) < 11", "max(n, 50) - n % 7"),
]
TWO_HEAPS = [
    (None, "a*b + a"),
    ("a < b <= 2*a + 3", "a + b"),
    ("(a + b) % 2 == 0 or not (min(a, b) > 9 and a + b != 31)", "abs(a - b) - a // 2"),
]


def listed(cell_at, box, where, addend):
    """P, N and the sum, with the texts read by Python."""
    names, found = [x.name for x in coordinates(len(box))], [0, 0, 0]
    where, addend = (compile(text, "", "eval") for text in (where or "True", addend or "0"))
    for place in product(*box):
        scope, cell = dict(zip(names, place, strict=True)) | FUNCTIONS, cell_at(place)
        if cell != -1 and eval(where, scope):
            found[bool(cell)] += 1
            found[2] += 0 if cell else eval(addend, scope)
    return tuple(found)


def selection(box, where, addend):
    names = {x.name: x for x in coordinates(len(box))}
    condition = read_condition(where, names) if where else TRUE
    return Selection(box, condition, addend and read_term(addend, names))


def assert_counts(make, law, questions, size):
    chance = random.Random(0)
    for where, addend in questions:
        firsts = [chance.choice([0, 1, 7]) for _ in law.variables]
        box = tuple(range(first, chance.randint(size // 2, size)) for first in firsts)
        assert make().tally(selection(box, where, addend)) == listed(law.at, box, where, addend)
    if law.of == "values":
        assert +make().counts(box) == Counter(map(law.at, product(*box)))


@pytest.mark.parametrize("saltus", [0, 3])
def test_periods(saltus):
    law = periodic_law(Period([-1, 2, 0, -2, 0, 1, -1, 0, 2], 4, 5, saltus), "values")
    box, budget = (range(200),), grundy.Budget()
    for where, addend in [*ONE_HEAP, ("(n - 30) * (n - 99) * (n - 150) <= 0", "n**3 // 2")]:
        source = Periods([(0, law.period, box[0])], TRUE, "values", budget)
        assert source.tally(selection(box, where, addend)) == listed(law.at, box, where, addend)


def test_a_law_that_can_be_searched():
    law = fraction_law(3)
    assert_counts(lambda: Searched(law, TRUE, grundy.Budget()), law, ONE_HEAP, 200)


@pytest.mark.parametrize(
    ("find", "of", "cell"),
    [
        (find_runs, "outcomes", lambda n: isqrt(n) % 2),
        (find_runs, "values", lambda n: (isqrt(8 * n + 1) - 1) // 2 % 3),
        (find_sparse, "outcomes", lambda n: int(isqrt(8 * n + 1) ** 2 != 8 * n + 1)),
    ],
)
def test_polynomial_runs(find, of, cell):
    law, box = find(np.array(list(map(cell, range(4000)))), of), (range(3, 25_000),)
    for where, addend in (None, "n"), ("n % 2 == 1 and n != 901", None):
        found = PolynomialRuns(law, TRUE, grundy.Budget()).tally(selection(box, where, addend))
        assert found == listed(lambda place: cell(*place), box, where, addend)


def test_a_long_modulus():
    law = Law("", "outcomes", terms.losing_if(compare(binary(N, "%", 101), "<", 40)))
    questions = [*ONE_HEAP[:1], ("n % 2 == 0 and n // 101 != 2", "n*n + n % 101")]
    assert_counts(lambda: Laps(law, TRUE, grundy.Budget()), law, questions, 900)
    found = grundy.count(grundy.game("take:1..10^12"), 1, 10**18)
    assert (found.P, found.certainty) == (10**18 // (10**12 + 1) + 1, "proved")


def pairs(gain, lead=0):
    surds = (terms.Surd(2 + sign * gain, 1, gain**2 + 4, 2, plus(K, lead)) for sign in (-1, 1))
    holds = terms.Some(tuple(compare(x, "==", t) for x, t in zip((A, B), surds, strict=True)))
    return Law("Beatty pairs", "outcomes", terms.Symmetric(terms.losing_if(holds)), (A, B))


def cone(*slope):
    inside = terms.all_of([compare(A, "<", B), compare(B, "<=", terms.Surd(*slope, A))])
    return Law("cones", "outcomes", terms.Symmetric(terms.losing_if(inside)), (A, B))


@pytest.mark.parametrize(
    "law",
    [
        pairs(1),
        pairs(2, 1),
        cone(1, 1, 5, 2),
        cone(12, -1, 46, 3),
        Law("lattice", "values", binary(plus(A, binary(2, "*", B)), "%", 3), (A, B)),
    ],
)
def test_floor_sums(law):
    assert_counts(lambda: Regions(law, TRUE, grundy.Budget()), law, TWO_HEAPS, 50)


@pytest.mark.parametrize(
    ("law", "questions", "size"),
    [
        (Law("", "values", terms.Trailing(0, N)), ONE_HEAP, 300),
        (Law("", "values", binary(N, "^", binary(N, "//", 2))), ONE_HEAP[:2], 300),
        (Law("", "values", fold("^", [A, plus(B, 1)]), (A, B)), TWO_HEAPS, 40),
        (pairs(1), TWO_HEAPS[:2], 40),
    ],
)
def test_digits(law, questions, size):
    assert_counts(lambda: Digits(law, TRUE, grundy.Budget()), law, questions, size)


@pytest.mark.parametrize(
    "measure",
    [
        *(OverPrimes(symbol, plus(K, 1), N) for symbol in ("+", "*", "^", "max", "gcd")),
        PrimeFactor("least", N),
        PrimeIndex(PrimeFactor("greatest", N)),
        binary(Multiplicity(3, N), "+", terms.Trailing(0, N)),
    ],
)
def test_the_sieve(measure):
    law = Law("arithmetic", "values", terms.Except(binary(measure, "%", 3), N, ((2, 5),)))
    questions = [(None, None), ("gcd(n, 10) == 1 or isqrt(n) % 2 == 0", "n**9")]
    assert_counts(lambda: Evaluated(law, None, grundy.Budget()), law, questions, 1500)
    far = (range(3**9 * 2**5 - 40, 3**9 * 2**5 + 40),)
    assert Evaluated(law, None, grundy.Budget()).counts(far) == Counter(map(law.at, far[0]))


def test_a_silent_law_counts_nothing():
    law = Law("", "values", terms.cases([(compare(N, "<", 50), Constant(0))], terms.SILENT))
    for source in Digits(law, TRUE, grundy.Budget()), Evaluated(law, None, grundy.Budget()):
        assert source.tally(Selection((range(50),))).P == 50
        with pytest.raises(Infeasible, match="does not cover"):
            source.tally(Selection((range(51),)))


@grundy.rule
def thirds(n):
    if n > 2:
        yield n // 3
        yield n - n // 3


@grundy.rule(valid=lambda low, high: low < high)
def two_coins(low, high):
    for square in range(low):
        yield square, high
    for square in range(low + 1, high):
        yield low, square


@grundy.rule
def sudden(n):
    yield from range(max(0, n - 2), n)
    if n == 4:
        yield grundy.WIN


def test_runs_come_from_the_rule(budget_with):
    values, budget = grundy.table(thirds, 400).tolist(), budget_with(tabulated_count_heaps=1)
    for where, addend in ONE_HEAP[1:]:
        found = grundy.count(thirds, 1, range(5, 400), where=where, sum=addend, budget=budget)
        truth = listed(lambda place: values[place[0]], [range(5, 400)], where, addend)
        assert (found.P, found.N, found.sum) == truth
    found = grundy.count(thirds, 1000, range(1, 10**9 + 1), modulus=PRIME)
    assert (found.P, found.certainty) == (309382758, "proved")


def test_only_positions_are_counted_and_by_their_own_names(budget_with):
    cells = grundy.table(two_coins, (30, 30))
    truth = listed(cells.__getitem__, [range(31)] * 2, "a % 3 != 1", "a*b")
    for budget in None, budget_with(tabulated_count_heaps=1):
        settings = {"where": "low % 3 != 1", "sum": "low*high", "budget": budget}
        found = grundy.count(two_coins, 1, (30, 30), **settings)
        assert (found.P, found.N, found.sum, found.certainty) == (*truth, "proved")


def choices(items, heaps, unordered):
    for count in heaps:
        yield from (
            combinations_with_replacement(items, count)
            if unordered
            else product(items, repeat=count)
        )


@pytest.mark.parametrize("game", [grundy.game("nim"), grundy.game("kayles"), sudden])
def test_sums_of_heaps(game):
    chance = random.Random(game.name)
    values = [grundy.solve(game.at(n)).value for n in range(12)]
    for _ in range(40):
        heaps = range(first := chance.randrange(4), first + chance.randint(1, 5 - first))
        span = range(low := chance.randrange(4), low + chance.randint(1, 7))
        sizes = chance.choice([None, chance.sample(range(12), 4)])
        total, unordered = chance.choice([None, chance.randrange(16)]), chance.random() < 0.3
        modulus = chance.choice([None, 12])
        truth = Counter(
            any(not isinstance(values[n], int) for n in row)
            or reduce(xor, (values[n] for n in row), 0) > 0
            for row in choices(sizes or span, heaps, unordered)
            if total in (None, sum(row))
        )
        settings = {"sizes": sizes, "total": total, "unordered": unordered, "modulus": modulus}
        found = grundy.count(game, heaps, None if sizes else span, **settings)
        assert [truth[wins] % (modulus or PRIME) for wins in (False, True)] == [found.P, found.N]


@pytest.mark.parametrize(("total", "unordered"), [(None, False), (25, True)])
def test_a_few_heaps_are_read_together(total, unordered):
    law = periodic_law(Period([0, 2], 0, 2, 3), "values")
    rows = [row for row in choices(range(2, 20), [3], unordered) if total in (None, sum(row))]
    losing = sum(not reduce(xor, map(law.at, row)) for row in rows)
    found = Digits(law, TRUE, grundy.Budget()).sums((range(2, 20),), 3, total, unordered)
    assert found[:2] == (losing, len(rows) - losing)


@pytest.mark.parametrize("name", ["staircase", "moore:2", "moore:3"])
def test_rows(name):
    game, chance, solver = grundy.game(name), random.Random(name), grundy.Solver(of="outcomes")

    def truth(rows, total):
        kept = (row for row in rows if total in (None, sum(row)))
        tally = Counter(solver.solve(game.at(row)).outcome for row in kept)
        return tally["P"], tally["N"]

    for total in None, 5, 9, 12:
        span = range(low := chance.randrange(3), low + chance.randint(2, 4))
        found = grundy.count(game, range(2, 5), span, total=total)
        assert truth(choices(span, range(2, 5), False), total) == (found.P, found.N)
        box = tuple(range(low := chance.randrange(4), low + chance.randint(1, 5)) for _ in "abcd")
        found = grundy.count(game, 1, box, total=total)
        assert truth(product(*box), total) == (found.P, found.N)
    found = grundy.count(game, 3, sizes=[1, 2, 3, 5], total=6, unordered=name != "staircase")
    assert truth(choices([1, 2, 3, 5], [3], name != "staircase"), 6) == (found.P, found.N)


@pytest.mark.parametrize("span", [range(46), range(1, 301), range(5, 21)])
def test_columns_and_series_agree_on_long_rows(span):
    nim = grundy.game("nim")
    by_series = grundy.count(nim, 20, sizes=span, total=300, modulus=PRIME)
    assert grundy.count(nim, 20, span, total=300, modulus=PRIME) == by_series


def test_a_sieve_of_many_segments_finds_the_primes():
    law = Law("arithmetic", "values", PrimeIndex(PrimeFactor("least", N)))
    counts = Evaluated(law, None, grundy.Budget()).counts((range(2, 200_000),))
    assert set(counts) == set(range(1, 17_985)) and counts[1] == 99_999


def test_the_command(cli, write):
    assert cli("count nim --heaps 1..100 --sizes 3,5,7 --mod 998244353 --json").json == {
        "P": (sum(3**k for k in range(1, 101)) - 112184936) % 998244353,
        "N": 112184936,
        "certainty": "proved",
    }
    found = cli("count take:1,2 --range 1..10^18 --json --sum n --where", "n % 2 = 0").json
    sixes = 10**18 // 6
    assert (found["P"], found["sum"]) == (sixes, 3 * sixes * (sixes + 1))
    sizes = write("sizes.txt", "# allowed\n1 2;3\n\n6..7, 10^18\n")
    assert cli(f"count take:1,2 --sizes @{sizes} --sum n").out == "P: 2\nN: 4\nsum: 9\nproved\n"


def test_a_conjecture_is_called_one():
    rule = "def f(n):\n    return [n // 2] * bool(int(str(n)) % 2 == 0 < n)"
    exec(rule, scope := {})
    found = grundy.count(grundy.rule(scope["f"]), 1, range(1, 2**50))
    assert (found.P, found.certainty) == (sum(2**k for k in range(49, 0, -2)), "conjectured")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nim"], "--range"),
        (["nim --range 9 --sizes 1"], "not both"),
        (["wythoff --sizes 1,2"], "2 coordinates"),
        (["nim --heaps 3..2 --range 9"], "empty"),
        (["nim --heaps 2 --range 9 --sum n"], "one component"),
        (["staircase --heaps 3 --total 4 --unordered"], "in order"),
        (["nim --sizes 1,000"], "thousands"),
        (["nim --sizes 3-7"], "3..7"),
        (["nim --range 9 --where n"], "comparison is missing"),
        (["nim --range 9 --where x<1"], "not one of the coordinates (n)"),
        (["nim --range 9 --where 1//n>0"], "division by zero"),
        (["nim --range 9 --sum n%0"], "divides by zero"),
        (["nim --range 9 --sum n<1"], "not expected"),
        (["nim --range 9 --sum", "print(n)"], "'print' is not"),
        (["wythoff --range 9,9 --where a^b==0"], "xor"),
    ],
)
def test_what_makes_no_sense(cli, arguments, said):
    result = cli(f"count {arguments[0]}", *arguments[1:])
    assert result.status == 2 and said in result.err


@pytest.mark.parametrize("text", ['3,"1,200"', "3;1 200", "3\n#DIV/0!", "3\n-4", "# none"])
def test_an_unclear_file_of_sizes(cli, write, text):
    result = cli(f"count nim --sizes @{write('sizes.csv', text)}")
    assert result.status == 2 and "sizes.csv" in result.err


def test_one_range_serves_for_every_coordinate():
    wythoff = grundy.game("wythoff")
    assert grundy.count(wythoff, 1, 20) == grundy.count(wythoff, 1, (20, 20))


def test_no_advice_names_an_option_of_another_command(cli):
    policy = Policy(search_work=1e6, optional_work=1e6, question_work=1e6)
    result = cli("count moore:2 --heaps 2 --range 900..901,900..901,900..901", policy=policy)
    assert result.status == 3 and "out of reach" in result.err and "--of" not in result.err
