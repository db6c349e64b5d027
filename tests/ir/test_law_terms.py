"""A law's value, its Python and its C++ agree with the meaning of its term."""

import math
import operator
import random
import subprocess
import sys
from itertools import count, takewhile

import pytest

from grundy.core.errors import Infeasible
from grundy.ir import law_terms as t
from grundy.ir.cpp import to_cpp
from grundy.ir.law_terms import K, binary, compare, line, plus
from grundy.ir.lowering import lower
from grundy.ir.nodes import And, Binary, Choice, Compare, Constant, Input, Not, Or, Unary, Variable
from grundy.ir.python import imports, to_function, to_python
from grundy.ir.words import to_words

# Names that are keywords, or that generated code has its own use for.
X, Y = Variable("int"), Variable("total")
TOP = 2**63 - 1
BINARY = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv,
    "%": operator.mod, "**": pow, "<<": operator.lshift, ">>": operator.rshift,
    "&": operator.and_, "|": operator.or_, "^": operator.xor, "min": min, "max": max,
    "gcd": math.gcd, "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
UNARY = {
    "-": operator.neg, "~": operator.invert, "abs": abs, "isqrt": math.isqrt,
    "bit_length": int.bit_length, "bit_count": int.bit_count,
}  # fmt: skip


def meaning(term, at, k=None, law=None):
    """What the docstrings of the nodes say, done the slow way."""

    def of(part, index=k, position=at):
        return meaning(part, position, index, law or term)

    match term:
        case Constant(value):
            return value
        case Variable() | Input():
            return at[term]
        case t.Bound():
            return k
        case Unary(name, x):
            return UNARY[name](of(x))
        case Binary(name, x, y) | Compare(name, x, y):
            return BINARY[name](of(x), of(y))
        case Choice(condition, then, otherwise):
            return of(then if of(condition) else otherwise)
        case Not(x):
            return not of(x)
        case And(parts) | Or(parts):
            return (all if isinstance(term, And) else any)(map(of, parts))
        case t.Cases(cases, otherwise):
            return of(next((value for guard, value in cases if of(guard)), otherwise))
        case t.Except(general, subject, pairs):
            return dict(pairs)[of(subject)] if of(subject) in dict(pairs) else of(general)
        case t.Residues(subject, branches):
            (found,) = (of(x, of(subject) // m) for m, r, x in branches if of(subject) % m == r)
            return found
        case t.Lookup(entries, index):
            return entries[of(index)]
        case t.Recur(factor, argument, rest):
            return factor * of(law, position={X: of(argument)}) + of(rest)
        case t.Symmetric(body):
            return of(body, position=dict(zip(at, sorted(at.values()), strict=True)))
        case t.Repeats(steps, starts, saltus, base):
            earlier = {x: at[x] - step for x, step in zip(at, steps, strict=True)}
            if any(s and n < b for n, s, b in zip(earlier.values(), steps, starts, strict=True)):
                return of(base)
            cell = of(term, position=earlier)
            return cell + saltus * (cell >= 0)
        case t.Surd(whole, sign, square, divisor, factor):
            root = math.isqrt(square << 400)
            return ((whole << 200) + sign * root) * of(factor) // (divisor << 200)
        case t.Recurrent(seeds, weights, constant, index):
            terms = list(seeds)
            for _ in range(of(index)):
                terms.append(sum(map(operator.mul, weights, reversed(terms))) + constant)
            return terms[of(index)]
        case t.Rank(listed, rising, limit):
            below = (takewhile(of(limit).__gt__, (of(x, n) for n in count())) for x in rising)
            return sum(n < of(limit) for n in listed) + sum(len(list(found)) for found in below)
        case t.Trailing(bit, x):
            digits = f"{of(x):b}" if of(x) else ""
            return len(digits) - len(digits.rstrip(str(bit)))
        case t.Among(subjects, rows):
            return tuple(map(of, subjects)) in rows
        case t.Some(comparisons):
            reach = of(t.Rank((), (comparisons[-1].right,), comparisons[-1].left)) + 3
            return any(all(of(c, n) for c in comparisons) for n in range(reach))


class Terms:
    """Random terms that never fail, and stay well within 128 bits."""

    def __init__(self, seed):
        self.chance = random.Random(seed)

    def pick(self, *makers):
        return self.chance.choice(makers)()

    def small(self, depth, leaves, size=40):
        return Binary("%", self.number(depth, leaves), Constant(size))

    def surd(self, factor):
        slopes = (1, 1, 5, 2), (3, 1, 5, 2), (0, 1, 8, 2), (7, -1, 13, 2), (-2, 1, 28, 2)
        return t.Surd(*self.chance.choice(slopes), factor)

    def fast(self):
        draw = self.chance.randint
        return self.pick(
            lambda: line(draw(1, 9), binary(draw(2, 18), "**", K), draw(-1, 3)),
            lambda: t.Recurrent((1, draw(2, 4)), (draw(1, 3), 1), draw(0, 2), K),
        )

    def slow(self):
        draw = self.chance.randint
        return self.pick(
            lambda: plus(self.surd(plus(K, draw(0, 3))), draw(-2, 2)),
            lambda: binary(plus(binary(K, "**", draw(1, 3)), line(3, K, draw(0, 5))), "//", 2),
        )

    def number(self, depth, leaves):
        chance = self.chance
        if not depth:
            return chance.choice([*leaves, *leaves, Constant(chance.randint(-9, 9))])

        def inner():
            return self.number(depth - 1, leaves)

        def small(size=40):
            return self.small(depth - 1, leaves, size)

        def test():
            return self.condition(depth - 1, leaves)

        def residues():
            shape = chance.choice([[(3, 0), (3, 1), (3, 2)], [(2, 1), (4, 0), (8, 2), (8, 6)]])
            branches = ((m, r, self.number(depth - 1, [*leaves, K])) for m, r in shape)
            return t.Residues(Unary("abs", inner()), tuple(branches))

        return self.pick(
            lambda: Binary(
                chance.choice(["+", "-", "&", "|", "^", "min", "max", "gcd"]), inner(), inner()
            ),
            lambda: Binary("*", plus(small(), -20), inner()),
            lambda: Binary(chance.choice(["//", "%"]), inner(), Binary("|", inner(), Constant(1))),
            lambda: Binary(chance.choice(["<<", "**"]), plus(small(7), -3), small()),
            lambda: Binary(">>", inner(), small(200)),
            lambda: Binary("-", Constant(chance.choice([-1, 1]) << chance.randrange(70)), inner()),
            lambda: Unary(chance.choice(["-", "~", "abs", "bit_length", "bit_count"]), inner()),
            lambda: Unary("isqrt", Unary("abs", inner())),
            lambda: Choice(test(), inner(), inner()),
            lambda: t.Cases(((test(), inner()), (test(), inner())), inner()),
            lambda: t.Except(inner(), small(5), ((1, 7), (3, -1))),
            lambda: t.Lookup((5, -1, 70_000), small(3)),
            lambda: t.Trailing(chance.randrange(2), Unary("abs", inner())),
            lambda: self.surd(Unary("abs", inner())),
            lambda: t.Rank((0, 4), (self.fast(), self.fast()), chance.choice(leaves)),
            lambda: t.Rank((), (self.slow(),), plus(small(), -3)),
            residues,
        )

    def condition(self, depth, leaves):
        chance = self.chance
        relation = chance.choice(["==", "!=", "<", "<=", ">", ">="])
        if not depth:
            return Compare(relation, chance.choice(leaves), Constant(chance.randrange(9)))
        parts = tuple(self.condition(depth - 1, leaves) for _ in range(chance.randrange(3)))
        rising, x = self.fast(), Variable(X.name)
        return self.pick(
            lambda: Compare(relation, self.number(depth, leaves), chance.choice(leaves)),
            lambda: chance.choice([And, Or])(parts),
            lambda: Not(And(parts)),
            lambda: t.Among((self.small(0, leaves, 2), self.small(0, leaves, 3)), ((0, 1), (1, 2))),
            lambda: t.Some((compare(binary(x, "%", 60), "==", self.slow()),)),
            lambda: t.Some((compare(binary(rising, "//", 2), "<", x), compare(x, "<=", rising))),
        )

    def law(self):
        """A definition, and the largest coordinate at which `meaning` is quick."""
        draw = self.chance.randint

        def body():
            return self.number(3, [X, Y])

        def rewriting():
            odd = t.Recur(draw(-1, 1), K, self.small(1, [K], 5))
            even = t.Residues(X, ((2, 1, odd), (4, 0, K), (4, 2, t.Recur(2, K, Constant(1)))))
            return t.Definition((X,), t.Except(even, X, ((0, 3), (5, 1)))), TOP

        repeats = t.Repeats((draw(0, 3), draw(1, 3)), (draw(0, 3), 1), draw(0, 2), body())
        return self.pick(
            *[lambda: (t.Definition((X, Y), body()), TOP)] * 3,
            lambda: (t.Definition((X, Y), t.Symmetric(body())), TOP),
            lambda: (t.Definition((X, Y), repeats), 40),
            lambda: (t.Definition((Input("min"), X), self.number(2, [Input("min"), X])), TOP),
            rewriting,
        )


def test_values_python_and_cpp_agree_on_random_terms(tmp_path, tool):
    python, cpp, calls, expected = [], [], [], []
    for seed in range(150):
        terms = Terms(seed)
        law, top = terms.law()
        lowered, function = lower(law), to_function(law)
        python += [f"{name} = {list(items)}" for name, items in lowered.arrays.items()]
        python += [imports(lowered), to_python(lowered)]
        cpp.append(f"namespace law{seed} {{\n{to_cpp(lowered)}}}\n")
        for _ in range(12):
            sizes = terms.chance.choices([3, 12, 1000, top], k=len(law.parameters))
            position = [
                min(top, terms.chance.choice([n, terms.chance.randrange(n)])) for n in sizes
            ]
            value = meaning(law.body, dict(zip(law.parameters, position, strict=True)))
            assert function(*position) == value, (seed, position)
            arguments = ", ".join(map(str, position))
            python.append(f"print(*divmod(law({arguments}), 1 << 60))")
            calls.append(f"show(law{seed}::law({arguments}));")
            expected.append(f"{value >> 60} {value % (1 << 60)}")
    (tmp_path / "laws.py").write_text("\n".join(python))
    (tmp_path / "laws.cpp").write_text(
        "#include <cstdio>\n__extension__ typedef __int128 num;\n"
        'void show(num n) { printf("%lld %lld\\n", (long long)(n >> 60), '
        "(long long)(n & ((1LL << 60) - 1))); }\n"
        f"{''.join(cpp)}int main() {{ {' '.join(calls)} }}\n"
    )
    flags = "-std=c++11", "-Wall", "-Werror"
    subprocess.run([tool("g++"), *flags, "laws.cpp", "-o", "laws"], cwd=tmp_path, check=True)
    for command in [tmp_path / "laws"], [sys.executable, "-I", tmp_path / "laws.py"]:
        assert subprocess.check_output(command, text=True).splitlines() == expected


def test_cpp_refuses_a_number_that_it_cannot_hold():
    law = t.Definition((X,), binary(X, "%", 10**5000))
    assert to_function(law)(10**5000 + 3) == 3
    with pytest.raises(Infeasible, match="too large for C"):
        to_cpp(lower(law))


LO, HI = Input("lo"), Input("hi")
FIBONACCI = t.Some((compare(X, "==", t.Recurrent((1, 2), (1, 1), 0, K)),))


@pytest.mark.parametrize(
    ("term", "name", "words"),
    [
        (binary(binary(X, "%", plus(LO, HI)), "//", LO), "n", "g(n) = ⌊(n mod (lo + hi))/lo⌋"),
        (Binary("-", X, Binary("-", LO, HI)), "g", "G(g) = g - (lo - hi)"),
        (binary(2, "*", binary(X, "%", 3)), "n", "g(n) = 2(n mod 3)"),
        (line(2, X, 1), "heap", "g(heap) = 2·heap + 1"),
        (t.Residues(X, ((1, 0, t.Recur(-1, K, Constant(3))),)), "k", "g(j) = 3 - g(j)"),
        (
            t.losing_if(FIBONACCI),
            "x",
            "P iff x = y(k) for some k ≥ 0, where y(k) = y(k - 1) + y(k - 2) starts from 1, 2",
        ),
    ],
)
def test_words(term, name, words):
    assert to_words(t.Definition((LO, HI, X), term), words[0] == "P", [name]) == words
