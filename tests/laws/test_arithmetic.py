"""Laws of prime factors, against SymPy and against the moves of two games."""

import subprocess
import sys
from functools import reduce
from math import gcd
from operator import xor

import pytest
from laws.planted import assert_predicts, by_mex, far_positions, random_tables, spoiled, table
from sympy import divisor_count, factorint, isprime, multiplicity, primepi

from grundy.core.errors import Infeasible
from grundy.core.factors import factorise, least_prime
from grundy.ir import law_terms as t
from grundy.ir import prime_terms
from grundy.ir.cpp import to_cpp
from grundy.ir.lowering import lower
from grundy.ir.prime_counts import prime_count
from grundy.ir.python import imports, to_function, to_python
from grundy.laws.arithmetic import find_arithmetic
from grundy.laws.law import N
from grundy.laws.recurrence import find_recurrence


def exponents(n):
    return list(factorint(n).values())


PLANTED = {
    "g(n) = Ω(n)": lambda n: sum(exponents(n)),
    "g(n) = Ω(n) mod 3": lambda n: sum(exponents(n)) % 3,
    "P iff ω(n) is even": lambda n: len(exponents(n)) % 2 == 0,
    "P iff Ω(n) = 1": isprime,
    "g(n) = (the number of divisors of n) - 1": lambda n: int(divisor_count(n)) - 1,
    "g(n) = the exponent of 3 in n": lambda n: multiplicity(3, n),
    "g(n) = the XOR of the exponents of the primes in n": lambda n: reduce(xor, exponents(n), 0),
    "g(n) = the XOR of k mod 3 over the exponents k of the primes in n": (
        lambda n: reduce(xor, (k % 3 for k in exponents(n)), 0)
    ),
    "g(n) = the greatest prime factor of n, except g(1) = 0": (
        lambda n: max(factorint(n), default=0)
    ),
}


@pytest.mark.parametrize("words", PLANTED)
def test_a_planted_law_is_recovered_and_a_late_exception_spoils_it(words):
    def cell(n):
        return PLANTED[words](n) if n else None

    cells, of = table(cell, 4200), "outcomes" if words[0] == "P" else "values"
    law = find_arithmetic(cells, of)
    assert law.formula() == words
    assert_predicts(law, cell, [(10**18,), *far_positions(1, 15)])
    assert find_arithmetic(spoiled(cells, 4000), of) is None


def test_moving_to_a_divisor():
    value = by_mex(lambda n: [(d,) for d in range(1, n) if n % d == 0])
    law = find_arithmetic(table(value, 600), "values")
    assert (law.formula(), law.at(10**18)) == ("g(n) = Ω(n), except g(0) = 0", 36)


def test_moving_to_a_coprime_number_is_silent_at_a_huge_prime():
    value = by_mex(lambda n: [(k,) for k in range(1, n) if gcd(k, n) == 1])
    law = find_arithmetic(table(value, 400), "values")
    assert law.formula().startswith("g(n) = the index of the least prime factor of n")
    assert [law.at(n) for n in (10**18, 999_983**3)] == [1, 78_498]
    assert law.at(2**61 - 1) is law.at(2**127 - 1) is None


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (lambda n: multiplicity(2, n) if n else None, "g(n) = the number of trailing zeros of n"),
        (lambda n: multiplicity(2, n + 1), "g(n) = the number of trailing ones of n"),
    ],
)
def test_a_recurrence_is_said_in_closed_form(cell, words):
    law = find_recurrence(table(cell, 5000), "values")
    assert law.formula() == words
    assert_predicts(law, cell, far_positions(1))


def test_random_tables_have_no_arithmetic_law():
    assert not any(find_arithmetic(cells, of) for cells, of in random_tables())


# Carmichael numbers, strong pseudoprimes to the first bases, and large squares and products.
HARD = [561, 3215031751, 341550071728321, 3825123056546413051, 4099**2, 4093 * 4099, 2**61 - 1]
HARD += [2**63 - 1, 2**63 - 25, 1_000_003**3, 100_000_007 * 90_000_000_019]


def test_factors_agree_with_sympy():
    for n in [*range(1, 300), *HARD, 10**100]:
        assert factorise(n) == factorint(n)
        assert least_prime(n) == min(factorint(n), default=1)
    assert [prime_count(n) for n in range(0, 5000, 499)] == [
        primepi(n) for n in range(0, 5000, 499)
    ]
    with pytest.raises(Infeasible, match="too large to factorise"):
        factorise(2**127 - 1)


def test_exported_programs_factorise_as_the_library_does(tmp_path, tool):
    least, heaps = prime_terms.PrimeFactor("least", N), [*range(130), *HARD]
    terms = [
        least,
        prime_terms.PrimeIndex(least),
        prime_terms.PrimeFactor("greatest", N),
        prime_terms.Multiplicity(3, N),
    ]
    terms += [
        prime_terms.OverPrimes("*", t.plus(t.K, 1), N),
        t.Automaton(t.FIBONACCI, ((0, 1), (1, 0)), (4, 7), (N,)),
    ]
    python, cpp, calls, expected = "", "", "", []
    for place, term in enumerate(terms):
        law = t.Definition((N,), term)
        lowered, function = lower(law), to_function(law)
        expected += [str(function(n)) for n in heaps]
        python += "".join(f"{name} = {list(items)}\n" for name, items in lowered.arrays.items())
        python += f"{imports(lowered)}{to_python(lowered)}print(*map(law, {heaps}))\n"
        cpp += f"namespace n{place} {{\n{to_cpp(lowered)}}}\n"
        calls += f'for (long long n : heaps) printf("%lld ", (long long)n{place}::law(n));\n'
    (tmp_path / "laws.cpp").write_text(
        f"#include <cstdio>\n__extension__ typedef __int128 num;\n{cpp}"
        f"int main() {{ long long heaps[] = {{{str(heaps)[1:-1]}}};\n{calls}}}\n"
    )
    flags = "-std=c++11", "-Wall", "-Werror"
    subprocess.run([tool("g++"), *flags, "laws.cpp", "-o", "laws"], cwd=tmp_path, check=True)
    for command in [tmp_path / "laws"], [sys.executable, "-IS", "-c", python]:
        assert subprocess.check_output(command, text=True).split() == expected
