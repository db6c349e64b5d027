"""Terms as automata, against the same terms as they are evaluated."""

import random
from itertools import product

import pytest
from proofs.stated import allowance

from grundy.engines.automata.decider import Decider
from grundy.engines.automata.numeration import Numeration, for_root
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import K, binary, compare, plus
from grundy.ir.nodes import Binary, Choice, Constant, Unary, Variable
from grundy.ir.prime_terms import Multiplicity
from grundy.ir.python import to_function
from grundy.proofs.automata.pieces import Irregular, meets, related, variable
from grundy.proofs.automata.translation import Translation, scope_of

X, Y = Variable("x"), Variable("y")
BINARY = Numeration(2)
NEAR = [*product(range(9), repeat=2), *((x, x // 3) for x in range(9, 70)), (2**40, 2**40 - 1)]


def assert_same(term, numeration=BINARY, points=NEAR):
    """The automaton pairs each point with its value, and with no other."""
    work, function = allowance(), to_function(terms.Definition((X, Y), term))
    pieces = Translation(numeration, {}, work).pieces(term, scope_of("xy"))
    sides = variable("v"), variable("v").inverted()
    up, down = (meets(pieces, lambda x, side=side: related(x, "==", side)) for side in sides)
    decider = Decider(numeration, work)
    automata = [decider.automaton(side, "xyv") for side in (up, down)]
    for point in points:
        value = function(*point)
        for tried in {value - 1, value, value + 1, ~value, 0}:
            word = numeration.word([*point, max(tried, ~tried)])
            assert automata[tried < 0].accepts(word) == (tried == value), (term, point, tried)


def random_term(draw, depth, symbols):
    if not depth:
        return draw.choice([X, Y, X, Y, Constant(draw.randint(-9, 9))])
    left, right = (random_term(draw, d, symbols) for d in (depth - 1, draw.randrange(depth)))
    match draw.choice(symbols):
        case "*" | "//" | "%" as symbol:
            return Binary(symbol, left, Constant(draw.choice([-3, -2, -1, 2, 3, 4])))
        case "<<" | ">>" as symbol:
            return Binary(symbol, left, Constant(draw.randrange(3)))
        case "~" | "abs" as symbol:
            return Unary(symbol, left)
        case "<" | "!=" | ">=" as relation:
            return Choice(compare(left, relation, right), left, Y)
        case symbol:
            return Binary(symbol, left, right)


@pytest.mark.parametrize("numeration", [BINARY, Numeration(3), Numeration(1, 1)], ids=str)
def test_random_terms(numeration):
    symbols = ["+", "-", "-", "*", "//", "%", "min", "max", "~", "abs", "<", "!=", ">=", ">>"]
    symbols += ["<<", "&", "|", "^"] * 2 * (numeration == BINARY)
    draw = random.Random(3)
    for _ in range(40 if numeration == BINARY else 8):
        term = random_term(draw, 2 + (numeration == BINARY), symbols)
        assert_same(term, numeration, NEAR[::4])


@pytest.mark.parametrize(
    "surd", [(1, 1, 5, 2), (3, -1, 5, 2), (0, 1, 2, 1), (4, 1, 8, 2), (1, 1, 3, 1), (5, -1, 21, 2)]
)
def test_beatty_sequences(surd):
    points = [(x, 0) for x in [*range(120), *(7**i for i in range(20))]]
    assert_same(terms.Surd(*surd, X), for_root(surd[2]), points)


def power(base, exponent):
    return binary(base, "**", exponent)


def indicator(condition):
    return Choice(condition, Constant(1), Constant(0))


GAP = Binary("-", X, Y)
TERMS = {
    "trailing ones": power(2, terms.Trailing(1, Binary("|", X, Y))),
    "trailing zeros": power(2, plus(terms.Trailing(0, GAP), 1)),
    "their parity": binary(plus(terms.Trailing(0, X), -1), "%", 3),
    "their order": indicator(compare(terms.Trailing(0, X), "<", plus(terms.Trailing(1, Y), 2))),
    "bit length": binary(3, "<<", Unary("bit_length", GAP)),
    "bit parity": binary(Unary("bit_count", GAP), "&", 1),
    "rank in a line": terms.Rank((0, 4), (terms.line(3, K, 5), terms.line(3, K, 6)), X),
    "rank in powers": binary(terms.Rank((1,), (plus(power(4, plus(K, 1)), -1),), X), "%", 2),
    "runs": indicator(
        terms.Some((compare(power(4, K), "<", X), compare(X, "<=", binary(3, "*", power(4, K)))))
    ),
    "short table": terms.Lookup((3, -1, 3, 3, 0), binary(X, "%", 5)),
    "long table": terms.Lookup((5, -2, 7, 1, 0, 9, 7), binary(GAP, "%", 7)),
    "exceptions": terms.Except(Y, X, ((0, 4), (3, -1), (2**40, 6))),
    "rows": indicator(terms.Among((GAP, Y), ((-1, 2), (0, 0), (3, 1), (1, 2**40 - 1)))),
    "residues": terms.Residues(GAP, ((2, 0, K), (4, 1, Y), (4, 3, terms.line(-2, K, 1)))),
}


@pytest.mark.parametrize("name", TERMS)
def test_terms_of_laws(name):
    assert_same(TERMS[name])


def test_multiplicity():
    assert_same(power(3, Multiplicity(3, X)), Numeration(3))


@pytest.mark.parametrize("base", [2, 3, terms.FIBONACCI])
def test_stated_automata(base):
    draw, radix = random.Random(4), 2 if base == terms.FIBONACCI else base
    table = [[draw.randrange(4) for _ in range(radix**2)] for _ in range(4)]
    table[0][0] = 0
    term = terms.Automaton(base, tuple(map(tuple, table)), (1, 0, 5, 1), (Y, plus(X, 1)))
    assert_same(term, Numeration(1, 1) if base == terms.FIBONACCI else Numeration(base))


@pytest.mark.parametrize(
    "term",
    [
        Binary("*", X, Y),
        Binary("//", X, plus(Y, 1)),
        power(2, X),
        power(X, 2),
        Unary("isqrt", X),
        Unary("bit_count", X),
        plus(terms.Trailing(0, X), Y),
        terms.Surd(1, 1, 5, 2, X),
        indicator(terms.Some((compare(X, "==", power(3, K)),))),
        indicator(terms.Some((compare(Y, "==", K), compare(X, "==", power(2, K))))),
    ],
)
def test_terms_with_no_automaton(term):
    with pytest.raises(Irregular):
        assert_same(term)
