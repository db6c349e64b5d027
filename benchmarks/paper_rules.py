"""Games from papers and judges whose laws are known, as plain rules."""

from math import gcd, isqrt

import grundy


def cows(n, *, k):
    """Codeforces 603C: take one, or turn an even heap into k heaps of half its size."""
    if n > 0:
        yield n - 1
    if n > 0 and n % 2 == 0:
        yield grundy.split(*[n // 2] * k)


def castles(n, last, *, x, y, z):
    """Codeforces 1312F: three attacks, of which the last two can't be repeated."""
    if n > 0:
        yield max(n - x, 0), 0
        if last != 1:
            yield max(n - y, 0), 1
        if last != 2:
            yield max(n - z, 0), 2


def stepper(n, m, *, k):
    """Codeforces 36D: one step along either axis, or k along both."""
    for down, across in (1, 0), (0, 1), (k, k):
        if n >= down and m >= across:
            yield n - down, m - across


@grundy.rule(valid=lambda a, b, c: a != b and b != c and c != a)
def welter(a, b, c):
    """Move one of three coins to any lower free square."""
    yield from ((x, b, c) for x in range(a) if x not in (b, c))
    yield from ((a, x, c) for x in range(b) if x not in (a, c))
    yield from ((a, b, x) for x in range(c) if x not in (a, b))


def cn42(a, b, c, d):
    """Circular Nim: lower one or both of two neighbouring heaps out of four."""
    yield from ((x, y, c, d) for x in range(a + 1) for y in range(b + 1) if x + y < a + b)
    yield from ((a, x, y, d) for x in range(b + 1) for y in range(c + 1) if x + y < b + c)
    yield from ((a, b, x, y) for x in range(c + 1) for y in range(d + 1) if x + y < c + d)
    yield from ((y, b, c, x) for x in range(d + 1) for y in range(a + 1) if x + y < d + a)


def greedy(a, b, c):
    """Lower a largest heap."""
    yield from ((x, b, c) for x in range(a) if a >= max(b, c))
    yield from ((a, x, c) for x in range(b) if b >= max(a, c))
    yield from ((a, b, x) for x in range(c) if c >= max(a, b))


def end_nim(a, b, c):
    """Lower a heap at either end of the row."""
    yield from ((x, b, c) for x in range(a))
    yield from ((a, x, c) for x in range(b) if a * c == 0)
    yield from ((a, b, x) for x in range(c))


def take_between(n, *, lo, hi):
    for amount in range(lo, min(hi, n) + 1):
        yield n - amount


def few_digits(n, *, k):
    yield from take_between(n, lo=1, hi=10**k - 1)


def octal_127(n):
    if n == 1:
        yield 0
    if n > 2:
        yield n - 2
    for left in range(n - 2):
        yield grundy.split(left, n - 3 - left)


def to_divisor(n):
    for d in range(1, isqrt(n) + 1):
        if n % d == 0:
            yield from (e for e in (d, n // d) if e < n)


def to_coprime(n):
    return [k for k in range(1, n) if gcd(n, k) == 1]


def i_mark(n):
    """Take one, or divide exactly by 2 or 3."""
    if n > 0:
        yield n - 1
        yield from (n // d for d in (2, 3) if n % d == 0)


def max_nim_sqrt(n):
    yield range(n - isqrt(n), n)


BANNED = {10**6: 5, 10**15: 3}


def banned(n):
    """AtCoder ABC255 G: Nim, except that one amount may not be taken from some heaps."""
    if n not in BANNED:
        yield range(n)
    else:
        yield range(n - BANNED[n])
        yield range(n - BANNED[n] + 1, n)


TRAPS = set(range(10**9, 202 * 10**9, 10**9))


def traps(n):
    return [n - k for k in (1, 2, 3) if n >= k and n - k not in TRAPS]
