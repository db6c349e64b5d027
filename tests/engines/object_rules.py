"""Seeded random rules on strings, tuples and sets, as source text. Most of their moves shrink."""

import random
import re

PRELUDE = """\
from itertools import combinations, pairwise
from grundy import WIN, move, split
NEAR = [frozenset({k, (k + 1) % 9, k * k % 9}) for k in range(9)]
WORDS, ROWS, EVEN = ["", "a1", "b", "11a"], [(), (1,), (2, 0), (0, 0, 3)], {0, 2, 4, 6}
def apart(members, k):
    for member in members:
        if member == k + 1:
            return False
    return True
"""
# A word in capitals stands for one of its forms. The first two of each have no such word.
_SHARED = {
    "N": ["i", "1", "i", "i", "0", "2", "-1", "(N + 1)", "(N - 2)", "len(X)", "(N % 3)", "(-N)"],
    "C": ["i % 2", "i != 1", "N < N", "N == N", "(C and C)", "(C or C)", "(not C)", "X", "X == X"],
}
_SEQUENCES = {
    "X": [
        "p", "p[i:]", "X[N:]", "X[:N]", "X[N:N]", "X[::-1]", "X[N::2]", "(X + X)",
        "(X * (N % 3))", "(X if C else X)", "(X or X)",
    ],
    "C": ["X < X", "X >= X", "X != X", "ITEM in X", "ITEM == ITEM", "any(v == ITEM for v in X)"],
    "N": [
        "X.count(ITEM)", "sum(u == v for u, v in pairwise(X))", "X.index(ITEM)",
        "sum(u < v for u, v in zip(X, X))",
    ],
    "CHANGE": [
        "w[i] = ITEM", "w.reverse()", "w.append(ITEM)", "w.insert(N, ITEM)", "w.pop(N)", "w.pop()",
        "del w[N]", "del w[N:N]", "w[N:N] = list(X)", "w.sort()", "w.sort(reverse=True)",
        "w.extend(X)", "u, *t = X; w.extend(t)", "*t, u = X; w.append(u)",
        "w += [ITEM]", "w.remove(ITEM)", "w[0], w[N] = w[N], w[0]",
    ],
}  # fmt: skip
FORMS = {
    "text": {
        "X": [
            "'a'", "'b1'", "ITEM", "WORDS[N % 4]", "str(N + 8)", 'f"{p[i]}{i - 2}"',
            "X.strip('a1')", "X.lstrip('b')", "X.rstrip(X)", "X.replace('a', X)",
            "X.replace(X, 'b', N)", "''.join(sorted(X))", "''.join(v for v in X if v != ITEM)",
            "''.join(reversed(X))",
        ],
        "ITEM": ["p[i]", "'b'", "'1'", "X[N]", "chr(ord(p[i]) ^ 3)", "'€'"],
        "C": ["X in X", "X.startswith(X)", "X.endswith('a')", "ITEM in 'ab'", "ITEM < 'b'"],
        "N": ["X.find(X)", "X.count(X)", "int('1' + X.strip('ab'))", "ord(ITEM) % 5"],
        "COPY": ["list(p)"] * 2, "BACK": ["''.join(w)"] * 2,
        "MANY": ["X.split('a')", "[q for q in X.split(X or 'b') if q]"],
    },
    "row": {
        "X": [
            "(ITEM,)", "()", "(*X, ITEM)", "ROWS[N % 4]", "tuple(sorted(X))",
            "tuple(v - 1 for v in X if v > N)", "tuple(map(abs, X))", "tuple(reversed(X))",
            "tuple(range(N % 4))", "tuple(u + v for u, v in combinations(X, 2))",
        ],
        "ITEM": ["p[i]", "0", "N", "X[N]", "p[i] // 2", "p[i] * 2**40"],
        "N": ["sum(X)", "max(X)", "len(set(X))"],
        "COPY": ["list(p)"] * 2, "BACK": ["tuple(w)"] * 2,
        "MANY": ["[(v,) for v in X]", "(X, X, X)"],
    },
    "frozenset": {
        "X": [
            "p", "NEAR[i]", "(X - X)", "(X | X)", "(X & X)", "(X ^ X)", "(X - {N, N})",
            "(X | {N % 9})", "(X & EVEN)", "frozenset(v for v in X if v % (i + 1))",
            "frozenset(v for v in X if v != N if C)", "frozenset({v // 2 for v in X})",
            "X.difference(range(N % 4))", "X.union(X, (1,))", "(X - {i, *X})",
            "frozenset(sorted(X)[:N])",
            "frozenset(v for v in X if 6 // v > i)", "(X if C else frozenset())",
        ],
        "C": [
            "N in X", "X <= X", "X > X", "X.isdisjoint(X)", "X.issubset(range(5))",
            "X.issuperset(X)", "apart(X, N)", "all(v > N for v in X)", "any(6 // v for v in X)",
        ],
        "N": ["sum(X)", "min(X)", "max(X)", "min(v % 4 for v in X)", "sum(1 for v in X if v > N)"],
        "CHANGE": [
            "w.discard(i)", "w.add(i // 2)", "w.remove(N)", "w.update(X)", "w -= X",
            "w.difference_update(X)", "w &= X",
        ],
        "COPY": ["set(p)"] * 2, "BACK": ["frozenset(w)"] * 2,
        "MANY": ["[frozenset({v}) for v in X]", "[q for q in (X, X) if q]"],
    },
}  # fmt: skip
_HEADERS = {
    "text": ["range(len(p))"], "row": ["range(len(p))"], "frozenset": ["p", "sorted(p)"],
}  # fmt: skip
_OPTIONS = ["q", "q", "q", "move(f'{i} {q}', q)", "split(q, small(X, p))", "WIN if i == 4 else q"]
_OPTIONS += ["split(*[small(X, p)] * (N % 5))"]
_SMALL = "def small(q, p):\n    return q if len(q) < len(p) else {}\n"


def rule_source(seed, kind):
    """A module whose function `game` is the rule."""
    chance = random.Random(seed)
    tables = [_SHARED, *[_SEQUENCES] * (kind != "frozenset"), FORMS[kind]]

    def fill(template, depth=2):
        def form(match):
            if match[0] in ("WIN", "NEAR", "WORDS", "ROWS", "EVEN"):
                return match[0]
            forms = [text for table in tables for text in table.get(match[0], ())]
            return fill(chance.choice(forms if depth > 0 else forms[:2]), depth - 1)

        return re.sub(r"\b[A-Z]+\b", form, template)

    empty = {"text": "''", "row": "()", "frozenset": "frozenset()"}[kind]
    lines = ["def game(p):", f"    for i in {chance.choice(_HEADERS[kind])}:"]
    for _ in range(2):
        made = (
            ["q = X"]
            if chance.random() < 0.6
            else ["w = COPY", "CHANGE", "if C: CHANGE", "q = BACK"]
        )
        option = chance.choice([*_OPTIONS, "split(*(small(r, p) for r in MANY))"])
        test = chance.choice(["len(q) < len(p)", "len(q) < len(p) and C", "len(q) <= len(p) < 3"])
        lines += [f"        {fill(line)}" for line in [*made, f"if {test}: yield {option}"]]
    return "\n".join([PRELUDE, _SMALL.format(empty), *lines, ""])


def positions(seed, kind):
    chance = random.Random(seed)
    for size in 0, 1, 2, 3, 3, 4, 5, 6:
        if kind == "text":
            yield "".join(chance.choices("aab1", k=size))
        elif kind == "row":
            yield tuple(chance.choices([0, 1, 1, 2, 3, 70], k=size))
        else:
            yield frozenset(chance.sample(range(9), size))
