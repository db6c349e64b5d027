"""A lifted rule means exactly what its Python means, and any other rule is opaque."""

import os
import subprocess
import sys
from functools import partial
from itertools import product
from textwrap import dedent, indent

import numpy as np
import pytest

from grundy.ir import nodes as ir
from grundy.ir.interpreter import Escaped, Failed, Interpreter, OutOfFuel
from grundy.ir.lift import Opaque, lift, lift_predicate
from tests.ir import evaluators as by

PRELUDE = """
import grundy, math
from functools import partial
from itertools import *
from grundy import WIN, move, split
MANY = list(range(70, 0, -1))
NEXT, JUMPS = {0: [], 1: [0], 3: {9, 1, 2}, 4: (0, 3)}, [[(0, 1)], [], [(1, 1), (2, 0)]]
def same(x):
    return x
BANS, START, MODE, LOG = {3: 1, 10**30: 2}, (1, 2), "slow", []
NAMED = (("up", 0, 1), ("left", 1, 0))
def listed(n):
    found = []
    for k in range(n):
        found.append(6 // (3 - k))
    return found
def lazy(n):
    return (6 // (3 - k) for k in range(n))
def down(n, by):
    yield n - by
    yield n - by - 1
def noisy(n):
    LOG.append(n)
    return n
def deep(n):
    return n and deep(n - 1)
by_two = partial(down, by=2)
"""


def rule_of(body):
    return by.module_of(f"{PRELUDE}def game(a, b):\n{indent(dedent(body), '    ')}\n")["game"]


@pytest.mark.parametrize(
    "body",
    [
        "t = a, b\nfor i, h in enumerate(t):\n for s in range(h): yield (*t[:i], s, *t[i + 1 :])",
        "t = a, b\nfor i in range(len(t)): yield t[:i] + (0,) + t[i + 1 :]",
        "yield tuple(sorted((a, b - 1)))\nyield tuple(x // 2 for x in reversed((a, b)))",
        "if len(set((a, b, 2))) < 3: yield grundy.WIN",
        "for x, y in BANS.items(): yield x, y\nyield BANS[a], BANS.get(b, 0)",
        "if (a, b) != START: yield START",
        "for name, x, y in NAMED: yield move(name, (a - x, b - y))",
        "yield (a, 0) if MODE == 'slow' and LOG is not None else str(a)",
        "yield split(*[(a, b)] * (a - 2), (0, 0))",
        "return {(x, b) for x in range(a)}",
        "found = set()\nfound.add((a, 0))\nif b: return found\nfound.add((0, 0))\nreturn found",
        "if not a: return []\nfound = [(0, b)]\nfound += [(a, 0)]\nreturn found",
        "for x in by_two(a): yield x, math.gcd(a, b, 12)",
        "yield from product(range(a), (b, 2))\nyield from product(range(a, b), repeat=2)",
        "for x, y in product(range(a), range(b)):\n a += 1\n yield x + a, y\n if x + y > 3: break",
        "yield from product((), (6 // k for k in (a, b)))",
        "yield from combinations(range(a, -1, b - 3), 2)\nyield from combinations((a, b, 7), r=2)",
        "yield from combinations_with_replacement(range(a, 9, b + 1), 2)",
        "yield from permutations((a, b))\nyield from permutations(range(a), 2)",
        "for x, y in combinations(MANY, 2):\n if x + y < a + b: yield x, y",
        "for r in range(3):\n for c in combinations((a, b, 1), r): yield sum(c), len(c)",
        "t = [a, b]\nt[a - 3] = t[1] + 1\nt[0] -= 1\nyield tuple(t)",
        "t = [a % 3, b % 2]\nt[t[0]], t[0] = 1, t[1]\nyield tuple(t)\nt.reverse()\nyield *t,",
        "for i in range(2):\n t = list((a, b))\n t[i] //= 2\n t.sort()\n yield tuple(t)",
        "t = [a, b]\nu = t[:]\nu[0] = 9\nyield t[0], u[0]",
        "for i in range(3):\n if i == 0 or a > i: x = i\nyield x, 0",
        "yield split(*[(x, 6 // y) for x, y in ((a, b), (b, a)) if x < y], (0, 0))",
        "if isinstance(a, int) and not isinstance((a, b), (list, str)): yield 0, 0",
        "for i, x in enumerate(NEXT[a]): yield x, i\nif b in NEXT[a]: yield len(NEXT[b]), 0",
        "for x, y in JUMPS[a - 2]:\n a += 1\n yield a - x, b - y",
        "for row in JUMPS:\n for x, y in row: yield a - x, b - y",
        "yield bin(a - 3).count('1'), max((k for k in range(a) if k > b), default=6 // b)",
        "yield from zip((a, b), (1, 2), strict=True)\nif a: yield from zip((a,), (), strict=True)",
        # A list is made whole before it is used, and a generator only as far as it is read.
        "if any(listed(a)): yield 0, 0",
        "if any(lazy(a)): yield 0, 0",
        "for x in [6 // (3 - k) for k in range(a)]:\n yield x, 0\n break",
        # What is left out is still evaluated.
        "yield (1 // a, b)[1], len((a % b,))",
        "yield move(f'{1 // a:>3}', (0, 0))",
        # A generator expression reads variables late, and a call reads its arguments at once.
        "for x in (a + k for k in range(3)):\n a += 5\n yield x, a",
        "for x in down(a, b):\n a += 5\n yield x, a",
        "for x in (a, a + 1):\n a += 5\n yield x, a",
        "a, b = b, a + b\nyield a, b",
        "for k in range(a): k += 1\nyield k, 0",
        "for a in range(a): pass\nyield a, sum(a for a in range(a)) + a",
        "if a > 2: x = 1\nif b > 2: yield x, 0",
    ],
)
def test_a_lifted_rule_does_what_python_does(body):
    game = rule_of(body)
    interpreter = Interpreter(*lift(game, {}, 2))
    for position in product(range(6), repeat=2):
        assert by.by_interpreter(interpreter, position) == by.by_python(game, position), position


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("yield noisy(a), 0", "it uses `LOG.append"),
        ("global START\nSTART = a\nyield 0, 0", "it uses `global START`"),
        ("LOG[0] = a\nyield 0, 0", "it assigns to `LOG"),
        # A list that is changed in place must have no other name, and no loop over it.
        ("t = [a, b]\nu = t\nt[0] = 1\nyield tuple(u)", "it assigns to `t"),
        ("t = [a, b]\nu = t\nu[0] = 1\nyield tuple(t)", "it assigns to `u"),
        ("t = [a, b]\nu = same(t)\nt[0] = 1\nyield tuple(u)", "it assigns to `t"),
        ("t = u = [a, b]\nt[0] = 1\nyield tuple(u)", "it assigns to `t"),
        ("t = [a, b]\nfor x in t:\n t[1] = 0\n yield x, 0", "it assigns to `t"),
        ("t = [a, b]\nfor u in (t,):\n t[1] = 0\n yield tuple(u)", "it assigns to `t"),
        ("list = same\nt = [a, b]\nu = list(t)\nt[0] = 1\nyield tuple(u)", "it assigns to `t"),
        ("yield from combinations(range(a), b)", "needs a fixed number of items"),
        ("yield split(*[(x, 0) for x in range(a)])", "needs a fixed number of items"),
        ("yield deep(a), 0", "deep is recursive"),
        ("yield a / 2, 0", "not a position"),
        ("yield int(a * 0.5), 0", "it computes with a float"),
        ("yield missing, 0", "missing is not defined"),
        ("yield move([a], (0, 0))", "a list"),
        ("g = down(a, 1)\nyield from g\nyield from g", "it keeps the generator down"),
        ("for x in [a + k for k in range(3)]:\n a += 1\n yield x, 0", "changes what its own list"),
        ("for x in {a, b}: yield x, 0", "it takes a set apart"),
        ("yield from zip((1,), (1 // k for k in (1, 0)))", "it uses `zip"),
        ("x = 1\nif a: x = a, b\nyield x", "x holds both"),
        ("yield " + "+".join("a" * 600) + ", 0", "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_an_opaque_rule_says_why(body, reason):
    with pytest.raises(Opaque, match=reason):
        lift(rule_of(body), {}, 2)


def test_an_opaque_rule_says_where():
    with pytest.raises(Opaque) as caught:
        lift(rule_of("yield 0, 0\nyield len(str(a)), 0"), {}, 2)
    assert caught.value.line == PRELUDE.count("\n") + 3


def test_numpy_arrays_are_opaque_unless_asked_for():
    def take(n, *, steps):
        return [n - k for k in steps if k <= n]

    with pytest.raises(Opaque, match="ndarray"):
        lift(take, {"steps": np.array([1, 3])}, 1)
    lifted = lift(take, {"steps": np.array([1, 3])}, 1, numpy_arrays=True)
    assert lifted.arrays == {"steps": (1, 3)}


@pytest.mark.parametrize(
    ("expression", "exact", "inexact"),
    [("int(a ** 0.5)", 2**50 - 1, 2**60 - 1), ("int(a / 3)", 2**52 - 1, 2**60), ("2 ** a", 0, -1)],
)
def test_the_program_does_not_claim_to_know_floats(expression, exact, inexact):
    game = rule_of(f"yield {expression}, 0")
    interpreter = Interpreter(*lift(game, {}, 2))
    assert interpreter.options((exact, 0), 100) == list(game(exact, 0))
    with pytest.raises(Escaped):
        interpreter.options((inexact, 0), 100)


def banning(bans, most):
    def banned(n, *, least=1):
        for k in range(least, min(n, most) + 1):
            if n - k not in bans:
                yield n - k

    return banned


def test_parameters_and_collections_stay_outside_the_program():
    one, other = (
        lift(banning({5}, 3), {}, 1),
        lift(partial(banning({9, 2}, 10**40), least=2), {}, 1),
    )
    assert one.program == other.program and hash(one.program) == hash(other.program)
    assert (other.inputs, other.arrays) == ({"least": 2, "most": 10**40}, {"sorted(bans)": (2, 9)})
    assert [type(node) for node in one.program.body] == [ir.For]


def test_an_observer_is_told_of_each_test_and_its_line():
    told = []

    def observe(node, source, operands, result):
        told.append((source.line - banning.__code__.co_firstlineno, source.text, operands, result))

    far = 10**30
    interpreter = Interpreter(*lift(banning({far - 2}, 2), {}, 1), observer=observe)
    assert interpreter.options([far], 100) == [far - 1]
    assert told == [
        (2, "min(n, most)", (far, 2), 2),
        (3, "n - k not in bans", (far - 1,), False),
        (3, "n - k not in bans", (far - 2,), True),
    ]


@pytest.mark.parametrize("body", ["while True: yield 0, 0", "yield 9**a, 0"])
def test_the_interpreter_keeps_to_its_fuel(body):
    with pytest.raises(OutOfFuel):
        Interpreter(*lift(rule_of(body), {}, 2)).options((10**18, 0), 1000)


def test_a_failure_names_its_line():
    with pytest.raises(Failed) as caught:
        Interpreter(*lift(rule_of("yield 0, 0\nyield a % b, 0"), {}, 2)).options((1, 0), 10)
    assert caught.value.source.text == "yield a % b, 0"


def test_the_interpreter_calls_functions():
    n = ir.Variable("n")
    rest = ir.Call("bits", (ir.Binary(">>", n, ir.Constant(1)),))
    count = ir.Choice(ir.Compare("==", n, ir.Constant(0)), n, ir.Binary("+", rest, ir.Constant(1)))
    bits = ir.Function("bits", ("n",), (ir.Return(count),))
    main = ir.Function("main", ("n",), (ir.Return(ir.Call("bits", (n,))),))
    assert Interpreter(main, functions=[bits]).value([1000], 100) == 10


def test_runs_and_copies_of_parts_are_not_listed():
    game = by.module_of(f"{PRELUDE}def f(n): yield split(*range(n), *[n // 2] * 10**9)")["f"]
    (option,) = (node for node in ir.walk(lift(game, {}, 1).program) if type(node) is ir.Parts)
    assert [type(part) for part in option.parts] == [ir.Each, ir.Copies]


def test_a_win_is_seen_under_any_name():
    assert lift(rule_of("over = grundy.WIN\nif a > 10**9: yield move('x', over)"), {}, 2).can_win
    assert not lift(rule_of("WIN = 0, 0\nyield WIN"), {}, 2).can_win


def test_predicates_on_one_line_are_told_apart():
    tests = lambda a, b: a < b < 9, lambda a, b: a % 2 and b
    for test, position in product(tests, product(range(4), repeat=2)):
        assert Interpreter(*lift_predicate(test, {}, 2)).value(position, 9) == bool(test(*position))


def test_a_file_that_has_changed_is_not_believed(tmp_path):
    path = tmp_path / "changed.py"
    path.write_text("def f(n):\n    yield n - 2\n")
    exec(compile("def f(n):\n    yield n - 1\n", str(path), "exec"), module := {})
    with pytest.raises(Opaque, match="source of f can't be found"):
        lift(module["f"], {}, 1)


TYPED = """\
import math
from grundy.ir.lift import lift
from grundy.ir.interpreter import Interpreter
def root(n): return math.isqrt(n)

def game(n): return [n - k for k in range(1, root(n) + 1) if k in {1, 3, 4}]

print("found", Interpreter(*lift(game, {}, 1)).options([10], 99))
"""


def typed(arguments, text, home):
    settings = os.environ | {"IPYTHONDIR": str(home), "PYTHON_HISTORY": str(home / "history")}
    command = [sys.executable, *arguments]
    run = subprocess.run(command, input=text, capture_output=True, text=True, env=settings)
    return run.stdout + run.stderr


def test_a_rule_from_a_cell_of_ipython_is_lifted(tmp_path):
    shell = (
        "from IPython import InteractiveShell as Shell; Shell.instance().run_cell(open(0).read())"
    )
    assert "found [9, 7]" in typed(["-c", shell], TYPED, tmp_path)


@pytest.mark.skipif(sys.version_info < (3, 13), reason="older prompts keep no source")
def test_a_rule_typed_at_the_prompt_is_lifted(tmp_path):
    assert "found [9, 7]" in typed(["-i"], TYPED, tmp_path)
