"""Families give exactly the interpreter's options, and every failure meets a hazard."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from grundy.ir import nodes as ir
from grundy.ir.families import Opaque, condition_of, fold, moves_of, substitute, term_of
from grundy.ir.interpreter import Interpreter, Stopped
from grundy.ir.lift import lift, lift_predicate
from grundy.ir.logic import Exists, ForAll
from tests.ir.enumeration import Enumeration, spelled
from tests.ir.evaluators import module_of
from tests.ir.random_rules import RuleWriter, indented

PRELUDE = "from math import isqrt\nfrom grundy import WIN\nD = {2: 1, 5: 3}\n"


def looping_rule(seed):
    """Loops that carry variables and leave early, in which every number stays small."""
    pick = random.Random(seed).choice

    def number(names):
        a, b, c = pick(names), pick(names), pick([1, 2, 3])
        return pick([
            a, a, a, f"{c}", f"{a} - {b}", f"{a} + {c}", f"{a} * {b}", f"{a} // {c}", f"{a} % {c}",
            f"min({a}, {b})", f"max({a}, {c})", f"isqrt(abs({a}))", f"{c} - {a}", f"{a} ** {c}",
            f"({a} >> {c})", f"D.get({a}, 0)", pick([f"n // {a}", f"D[{a}]", f"({a} & {b})", a]),
        ])  # fmt: skip

    def test(names):
        one, two = (
            f"{number(names)} {pick(['<', '<=', '>', '>=', '==', '!='])} {number(names)}"
            for _ in range(2)
        )
        return pick([one, one, one, f"{one} and {two}", f"{one} or {two}"])

    def block(names, depth, in_loop):
        return [line for _ in range(pick([1, 2, 3])) for line in statement(names, depth, in_loop)]

    def statement(names, depth, in_loop):
        kind = pick(["give", "give", "leave", "set", *["if", "for", "while"] * (depth > 0)])
        k = f"k{depth}"
        if kind == "give":
            return [f"yield {number(names)}, {pick(names)}"]
        if kind == "leave":
            return [f"if {test(names)}: {pick(['return', *['break', 'continue'] * 2 * in_loop])}"]
        if kind == "set":
            return [pick(["x += 2", "x *= 2", "x //= 2", "x = 1", "x -= m", "x <<= 1", "x = m"])]
        if kind == "if":
            return [f"if {test(names)}:", *indented(block(names, depth - 1, in_loop))]
        body = indented(block([*names, k, k], depth - 1, True))
        if kind == "for":
            span = pick(
                ["n", "1, n + 1", "m, n, 2", "n, m, -1", "n, 0, -3", "1, n, m", "3", "m, 7"]
            )
            tail = ["else:", "    yield x, 9"] * pick([0, 0, 1])
            return [f"for {k} in range({span}):", *body, *tail]
        start, condition, change = pick([
            ("1", "K <= n", "K *= 2"), ("m", "K < n", "K += 2"), ("0", "K * K <= n", "K += 1"),
            ("n", "K > m", "K -= 1"), ("n", "K > 0", "K //= 2"), ("0", "K < n", "K += m"),
            ("0", "K != n", "K += 2"), ("m", "K < n", "K *= 3"), ("-2", "K * K >= m", "K += 1"),
        ])  # fmt: skip
        step = [f"    {change}"]
        lines = [f"K = {start}", f"while {condition}:", *pick([body + step, step + body])]
        return [line.replace("K", k) for line in lines]

    body = ["x = 1", *block(["n", "m", "x"], 2, False), "yield n, m"]
    return "\n".join([PRELUDE, "def game(n, m):", *indented(body), ""])


def compare(text, coordinates, positions, seen):
    try:
        lifted = lift(module_of(text)["game"], {}, coordinates)
        moves = moves_of(lifted)
    except Opaque:
        seen["opaque"] += 1
        return
    enumeration = Enumeration(moves.arrays, range(-4, 12))
    for position in positions:
        met = enumeration.hazards(
            moves.hazards, dict(zip(moves.coordinates, position, strict=True))
        )
        try:
            options = spelled(Interpreter(*lifted).options(position, 2000))
        except Stopped:
            assert met, (position, text)
            seen["stopped"] += 1
        else:
            seen["wary" if met else "same"] += 1
            assert met or enumeration.options(moves, position) == options, (position, text)


def test_rules_with_loops():
    seen = Counter()
    for seed in range(150):
        compare(looping_rule(seed), 2, [(0, 0), (1, 2), (4, 0), (5, 1), (7, 2)], seen)
    assert seen["same"] > 400 and seen["stopped"] > 40 > seen["wary"]


def test_rules_of_every_kind():
    seen = Counter()
    for seed in range(40):
        compare(RuleWriter(seed, 1).source(), 1, [(0,), (3,), (8,)], seen)
    assert seen["same"] > 20 and seen["stopped"] > 5


def test_a_predicate_is_its_condition():
    checked = 0
    for seed in range(40):
        with suppress(Opaque):
            lifted = lift_predicate(module_of(RuleWriter(seed, 2).source())["test"], {}, 2)
            condition, hazards = condition_of(lifted)
            enumeration = Enumeration(lifted.arrays, range(-4, 12))
            for position in (0, 3), (-2, 1), (6, 5):
                at = dict(zip(lifted.program.parameters, position, strict=True))
                if not enumeration.hazards(hazards, at):
                    assert enumeration.value(condition, at) == Interpreter(*lifted).value(
                        position, 1e5
                    )
                    checked += 1
    assert checked > 50


def moves_in(body, symbolic=(), **keywords):
    text = f"{PRELUDE}def game(n, *, k=0):\n" + "\n".join(indented(body.split("\n")))
    return moves_of(lift(module_of(text)["game"], keywords, 1), symbolic)


@pytest.mark.parametrize(
    "body",
    [
        "p = 1\nwhile p <= n:\n yield n - p\n p *= 2",
        "y = 0\nwhile y * y <= n:\n yield y\n y += 1",
        "t = 1\nwhile t * (t + 1) // 2 <= n:\n yield n - t\n t += 1",
        "for t in range(1, 1000):\n if t > n: break\n yield n - t",
        "for t in range(1, 24):\n if t <= n: yield n // t",
        "if n in D: yield D[n]",
    ],
)
def test_plain_loops_leave_one_family_and_no_quantifier_or_hazard(body):
    moves = moves_in(body)
    assert len(moves.families) == 1 and not moves.hazards
    assert not any(isinstance(node, Exists | ForAll) for node in ir.walk(moves.families))


def test_a_hazard_has_its_line_and_a_symbolic_input_stays():
    assert not moves_in("yield 0\nyield n // k", k=2).hazards
    (hazard,) = moves_in("yield 0\nyield n // k", ["k"], k=2).hazards
    assert hazard.guard == ir.Compare("==", ir.Input("k"), ir.Constant(0))
    assert hazard.source.text == "yield n // k"


def test_a_variable_with_no_formula_is_opaque():
    with pytest.raises(Opaque, match="x has no formula") as caught:
        moves_in("x = 2\nfor t in range(n):\n x = x * x % 7\nyield x")
    assert caught.value.line == 7


def test_a_search_is_a_quantifier():
    text = "def test(n): return all(n % d for d in range(2, n))"
    term, hazards = term_of(lift_predicate(module_of(text)["test"], {}, 1))
    values = [Enumeration({}, range(12)).value(term, {"n": n}) for n in range(2, 10)]
    assert values == [1, 1, 0, 1, 0, 1, 0, 0] and not hazards


def test_substitution_is_not_captured():
    n, k = ir.Variable("n"), ir.Variable("k")
    even = Exists(("k",), ir.Compare("==", n, ir.Binary("+", k, k)))
    moved = fold(substitute(even, {n: k}))
    assert [Enumeration({}, range(4)).value(moved, {"k": i}) for i in (1, 2)] == [False, True]
