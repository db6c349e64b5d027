"""A fingerprint changes with a function's behaviour, and with nothing else."""

import json
import os
import subprocess
import sys

import pytest

import grundy
from grundy.core.fingerprint import can_reach, fingerprint, one_shot_iterators, snapshot

HEAD = """
import collections, dataclasses, enum, fractions, functools, operator, re, types, typing
import grundy
def module(name, **members):
    made = types.ModuleType(name)
    vars(made).update(members, __file__=f"/home/me/{name}.py")
    return made
"""
USE = "\ndef f(n): return X"
# Each defines f, and behaves differently as @ is 1 or 2.
SOURCES = [
    "class X:\n def __init__(self): self.k = @" + USE,
    "class B:\n k = @\nclass X(B): pass" + USE,
    "class M(type):\n k = @\nclass X(metaclass=M): pass" + USE,
    "class X:\n @property\n def k(self): return @" + USE,
    "class X:\n @functools.cached_property\n def k(self): return @" + USE,
    "class X:\n @staticmethod\n def k(): return @" + USE,
    "class X:\n @classmethod\n def k(cls): return @" + USE,
    "class C:\n __slots__ = 'k', 'unset'\nX = C(); X.k = @" + USE,
    "class C:\n def moves(self, n): return self.k\nc = C(); c.k = @; f = c.moves",
    "class C:\n def __call__(self, n): return @\nf = C()",
    "class C(int): pass\nX = C(@)" + USE,
    "class C(dict): pass\nX = C(a=@)" + USE,
    "class C(frozenset): pass\nX = C('ab@')" + USE,
    "class C(collections.defaultdict): pass\nX = C(lambda: @)" + USE,
    "f = functools.partial(lambda k, n: k, @)",
    "f = functools.partial(lambda n, k: k, k=@)",
    "@functools.cache\ndef X(): return @" + USE,
    "@functools.singledispatch\ndef X(n): pass\nX.register(int, lambda n: @)" + USE,
    "def g(n): pass\n@functools.wraps(operator.neg)\ndef f(n): return @",
    "class X(enum.Enum):\n A = @" + USE,
    "class E(enum.IntEnum):\n A = 1\n B = 2\nX = E(@)" + USE,
    "@dataclasses.dataclass\nclass X:\n k: int = @" + USE,
    "@dataclasses.dataclass(frozen=True)\nclass C:\n k: object\nX = {C('a'), C('b'), C(@)}" + USE,
    "X = collections.namedtuple('X', 'k', defaults=[@])" + USE,
    "class C(typing.NamedTuple):\n k: int\nX = C(@)" + USE,
    "X = collections.defaultdict(lambda: @)" + USE,
    "X = collections.deque([0], maxlen=@)" + USE,
    "X = collections.Counter(a=@)" + USE,
    "X = types.SimpleNamespace(k=lambda: @)" + USE,
    "X = types.MappingProxyType({0: @})" + USE,
    "X = {0: @}.get" + USE,
    "X = {0: @}.values()" + USE,
    "X = fractions.Fraction(@, 3), range(9)" + USE,
    "X = re.compile('a' * 300 + '@')" + USE,
    "X = operator.itemgetter(@)" + USE,
    "X = [1, True, 1.0][@]" + USE,
    "X = 10**5000 + @" + USE,
    "X = 'it is at 0x@'" + USE,
    "X = {'a', 'b', ('c', @), frozenset('de')}" + USE,
    "import numpy\nX = numpy.zeros(4).reshape(@, -1)" + USE,
    "import numpy\nX = numpy.zeros(4, ' iu'[@] + '4')" + USE,
    "import numpy\nX = numpy.array([{0: @}], object)" + USE,
    "m = module('m', k=@)\ndef f(n): return m.k",
    "m = module('m', inner=module('inner', k=@))\ndef f(n): return m.inner.k",
    "def make(m): return lambda n: m.k\nf = make(module('m', k=@))",
    "m = module('m', k=@)\ndef g(m): return m.k\ndef f(n): return g(m)",
    "m = module('m', k7=@)\ndef f(n): return getattr(m, f'k{n}')",
    "code = module('code', k=@)\ndef f(n): return code.k",
    "__name__ = 'random'; __file__ = '/home/me/random.py'\ndef f(n): return @",
    "k7 = @\ndef f(n): return globals()[f'k{n}']",
    "def f(n): return f.k\nf.k = @",
    "def f(n, *, k@): pass",
    "f = [0, lambda n, k: 0, lambda n, *, k: 0][@]",
    "def f(n, k=@): pass",
    "def f(n): return [k + @ for k in n if k in {'a', 'b', 'c'}]",
    "a, b = [0], [5]\nX = [a, b, [0, a, b][@]]" + USE,
    "X = [[]]; X[0].append([0, X, X[0]][@])" + USE,
    "X = None\nfor _ in range(3000): X = [X, @]" + USE,
    "X = grundy.rule(lambda n, *, k: [k]).using(k=@)" + USE,
    "X = grundy.rule(lambda n: [], valid=lambda n: n > @)" + USE,
    "X = grundy.game({0: [@]})" + USE,
    "X = grundy.game('take:@,5')" + USE,
    "X = grundy.game('nim').at(@)" + USE,
    "X = grundy.split(@, 3)" + USE,
    "X = grundy.Solver(misere=@ == 1)" + USE,
]


def load(source, name="rules"):
    names = {"__name__": name}
    exec(HEAD + source, names)
    return names["f"]


def variant(source, digit):
    return "".join(
        digit if c == "@" and not source[i + 1 : i + 2].isalpha() else c
        for i, c in enumerate(source)
    )


@pytest.mark.parametrize("source", SOURCES)
def test_a_change_of_behaviour_is_seen(source):
    one, two = load(variant(source, "1")), load(variant(source, "2"))
    assert fingerprint(one) != fingerprint(two)
    assert snapshot(one) != snapshot(two)
    assert snapshot(one) == snapshot(one)
    assert fingerprint(one) == fingerprint(load("\n# moved\n" + variant(source, "1"), "other"))


def test_every_process_gives_the_same_fingerprints():
    sources = [variant(source, "1") for source in SOURCES]
    script = """
import json, sys
from grundy.core.fingerprint import fingerprint
for source in json.load(sys.stdin):
    names = {"__name__": "elsewhere"}
    exec(source, names)
    print(fingerprint(names["f"]))
"""
    for seed in "1", "2":
        printed = subprocess.check_output(
            [sys.executable, "-c", script],
            input=json.dumps([HEAD + source for source in sources]),
            env=os.environ | {"PYTHONHASHSEED": seed},
            text=True,
        )
        assert printed.split() == [fingerprint(load(source)) for source in sources]


def test_an_exception_table_counts():
    f, g = (load("def f(n):\n try: return 1 // n\n except Exception: return 0") for _ in "fg")
    g.__code__ = g.__code__.replace(co_exceptiontable=b"")
    assert fingerprint(f) != fingerprint(g)


def test_a_module_imported_inside_counts(tmp_path, monkeypatch):
    (tmp_path / "steps_inside.py").write_text("K = 1\nUNUSED = 1")
    monkeypatch.syspath_prepend(tmp_path)
    f = load("def f(n):\n from steps_inside import K\n return K")
    before = fingerprint(f)
    module = sys.modules.pop("steps_inside")
    monkeypatch.setitem(sys.modules, "steps_inside", module)
    module.UNUSED = 2
    assert fingerprint(f) == before
    module.K = 2
    assert fingerprint(f) != before


def test_use_changes_nothing():
    f = load(
        "import logging, sys\nlog = logging.getLogger('rules')\n"
        "kayles, solver = grundy.game('kayles'), grundy.Solver()\n"
        "@functools.cache\ndef g(n): return solver.solve(kayles.at(n)).value\n"
        "@grundy.rule\ndef f(n):\n log.debug(sys.stderr, f)\n return range(min(n, g(n)))"
    )
    before = fingerprint(f)
    grundy.table(f, 30)
    assert fingerprint(f) == before


@pytest.mark.parametrize(
    ("source", "reaches"),
    [
        ("WIN = 21\ndef f(n): return grundy.split(WIN)", False),
        ("class C:\n WIN = 21\ndef f(n): return grundy.split(C.WIN)", False),
        ("from grundy import WIN\ndef f(n): return n", False),
        ("def h(): yield grundy.WIN\ndef f(n): yield from h()", True),
        ("from grundy import WIN as END\nX = {0: [END]}" + USE, True),
        ("def f(n):\n from grundy import WIN\n yield WIN", True),
        ("def f(n):\n import grundy as g\n yield g.WIN", True),
        ("def f(n): yield getattr(grundy, 'WIN')", True),
        ("X = grundy.move('out', grundy.WIN)" + USE, True),
        ("X = grundy.rule(lambda n: [grundy.WIN])" + USE, True),
    ],
)
def test_reaching_is_by_identity(source, reaches):
    assert can_reach(load(source), grundy.WIN) is reaches


def test_one_shot_iterators_are_named():
    f = load(
        "import sys\nA, UNUSED, FINE = map(int, '12'), iter(''), range(3)\n"
        "def make(b): return lambda n, c=iter([1]), *, d=zip(): (A, b, FINE, sys.stderr)\n"
        "f = make(k for k in [1])"
    )
    assert one_shot_iterators([f, {"e": iter([])}]) == ["A", "b", "c", "d", "e"]


@pytest.mark.skipif(sys.version_info < (3, 15), reason="older Pythons have no lazy import")
@pytest.mark.parametrize(
    "source",
    [
        "lazy from grundy import WIN\ndef f(n): return [WIN]",
        "lazy import grundy as g\ndef f(n): return [g.WIN]",
        "lazy import missing\nlazy from grundy import WIN\ndef f(n): return [n and missing or WIN]",
    ],
)
def test_a_lazy_import_counts_before_it_is_used(source):
    f = load(source)
    before = fingerprint(f)
    assert can_reach(f, grundy.WIN)
    assert f(0) == [grundy.WIN] and fingerprint(f) == before
