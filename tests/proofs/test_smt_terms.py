"""Terms mean what Python means, both when folded and when Z3 reads them."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from proofs.stated import allowance

from grundy.ir import law_terms as law
from grundy.ir import nodes as ir
from grundy.ir.law_terms import K, binary, compare, line
from grundy.ir.logic import Moves
from grundy.ir.python import to_function
from grundy.proofs.claim import ALWAYS, Claim
from grundy.proofs.obligations import Cell
from grundy.proofs.smt.projection import generalise
from grundy.proofs.smt.solver import Query, Solver
from grundy.proofs.smt.translation import Translation
from grundy.proofs.smt.window import NoWindow, Window

A, B = ir.Variable("a"), ir.Variable("b")
RELATIONS = ["==", "!=", "<", "<=", ">", ">="]


@pytest.fixture
def solver():
    with ThreadPoolExecutor(1) as thread:
        yield Solver(allowance(), thread)


def translated(solver, body):
    claim = Claim(Moves(("a", "b"), (), (), {}), ALWAYS, law.Definition((A, B), body), "values")
    reader = Translation(solver.terms, claim)
    return reader.number(Cell((A, B)), reader.scope), list(reader.scope.values())


def assert_faithful(solver, body, points, asked):
    t, (term, variables) = solver.terms, translated(solver, body)
    function, wrong = to_function(law.Definition((A, B), body)), []
    for point in points:
        values = dict(zip(variables, map(t.number, point), strict=True))
        expected = t.number(function(*point))
        assert t.substitution(values)(term) is expected, (body, point)
        there = (t.equal(x, value) for x, value in values.items())
        wrong.append(t.all([*there, t.negation(t.equal(term, expected))]))
    for formula in wrong[:: len(wrong) // asked]:
        assert Query(solver, formula).model() is None, body


def expression(chance, depth):
    def inner():
        return expression(chance, depth - 1)

    def constant():
        return ir.Constant(chance.choice([-7, -4, -2, -1, 1, 2, 3, 4, 6, 7]))

    if not depth:
        return chance.choice([A, B, A, B, constant()])
    match chance.randrange(9):
        case 0 | 1:
            return ir.Binary(chance.choice(["+", "-", "min", "max"]), inner(), inner())
        case 2 | 3:
            return ir.Binary(chance.choice(["*", "//", "%"]), inner(), constant())
        case 4:
            odd = line(2, inner(), 1)
            return ir.Binary(chance.choice(["*", "//", "%"]), inner(), odd)
        case 5:
            bounded = chance.choice([constant(), ir.Binary("%", inner(), constant())])
            return ir.Binary(chance.choice("&|^"), inner(), bounded)
        case 6:
            return ir.Unary(chance.choice(["-", "~", "abs"]), inner())
    test = compare(inner(), chance.choice(RELATIONS), chance.choice([inner(), constant()]))
    return ir.Choice(test, inner(), inner())


def test_random_expressions(solver):
    chance = random.Random(0)
    for _ in range(100):
        points = [(chance.randint(-20, 20), chance.randint(-9, 9)) for _ in range(12)]
        assert_faithful(solver, expression(chance, 3), points, asked=2)


TABLE = tuple(random.Random(1).choices(range(-1, 3), k=35))
LAWS = [
    law.Except(binary(A, "%", 3), B, ((1, 7), (4, 0))),
    law.Residues(A, ((2, 0, K), (4, 1, line(3, K, 1)), (4, 3, B))),
    law.Repeats(
        (3, 0), (4, 0), 2, law.Lookup(TABLE, binary(line(5, A, 0), "+", binary(B, "%", 5)))
    ),
    law.Repeats((2, 3), (1, 2), 0, binary(line(5, A, 0), "+", B)),
    law.Symmetric(binary(line(3, A, 0), "-", B)),
    law.losing_if(law.Among((A, B), ((0, 1), (5, 2)))),
    law.losing_if(
        law.Some((compare(A, "==", K), compare(B, "==", binary(line(3, K, 1), "//", 2))))
    ),
    law.losing_if(law.Some((compare(line(4, K, 0), "<", A), compare(A, "<", line(4, K, 3))))),
    law.Rank((1, 4), (line(3, K, 5), line(2, K, -1)), A),
    law.Surd(1, 1, 5, 2, A),
    law.Surd(3, -1, 2, 1, A),
    *(
        law.losing_if(compare(B, relation, law.Surd(whole, sign, 5, 2, binary(A, "min", 7))))
        for relation, whole, sign in [("<=", 1, 1), (">=", -1, 1), ("<", 5, -1)]
    ),
    law.losing_if(compare(B, "<", ir.Unary("isqrt", binary(4, "*", binary(A, "*", A))))),
    binary(binary(A, "//", line(1, B, 1)), "*", line(1, B, 1)),
    binary(binary(binary(2, "**", A), "%", 12), "+", binary(B, "<<", 2)),
    binary(binary(B, "**", 2), ">>", A),
]


@pytest.mark.parametrize("body", LAWS, ids=lambda body: type(body).__name__)
def test_the_terms_of_laws(solver, body):
    assert_faithful(solver, body, list(product(range(13), range(9))), asked=7)


def test_a_generalised_move_works_at_its_example(solver):
    chance, t = random.Random(2), solver.terms
    for _ in range(200):
        term, (a, b) = translated(solver, expression(chance, 3))
        example = {x: t.number(chance.randint(-20, 20)) for x in (a, b)}
        formula = t.equal(term, t.substitution(example)(term))
        witness = generalise(t, formula, [b], example, t.true)
        assert b not in witness[b].free
        assert t.substitution(example)(t.substitution(witness)(formula)) is t.true


def test_a_window_agrees_with_z3(solver):
    chance, t, answers = random.Random(3), solver.terms, []
    variables = [t.variable(name) for name in "xy"]

    def test():
        x, y = chance.sample(variables, 2)
        mixed = t.sum([(x, chance.randint(1, 3)), (y, chance.randint(-1, 1))], chance.randrange(9))
        residue = t.remainder(mixed, t.number(chance.randint(2, 6)))
        side = chance.choice([residue, t.sum([(x, chance.choice([-3, -1, 1, 2])), (residue, 2)])])
        limit = chance.randrange(4) if side is residue else chance.randint(-30, 30)
        side = chance.choices([side, t.minus(x, y), t.quotient(x, t.number(4))], [12, 1, 1])[0]
        found = chance.choice([t.equal, t.at_most, t.at_most])(side, t.number(limit))
        return chance.choice([found, t.negation(found)])

    for _ in range(300):
        formulas = [t.any(test() for _ in range(chance.choice([1, 1, 2]))) for _ in range(5)]
        try:
            model = Window(t, solver.spend).model(formulas)
        except NoWindow:
            continue
        answers.append(model is None)
        if model is None:
            assert Query(solver, *formulas).model() is None
        else:
            assert t.substitution(model)(t.all(formulas)) is t.true
    assert 40 < sum(answers) < len(answers) - 40
