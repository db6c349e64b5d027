"""Rules as users write them. Each has its literal loop in cpp/tables.cpp."""

from math import gcd, isqrt

import grundy


@grundy.rule
def wythoff(a, b):
    for k in range(1, a + 1):
        yield a - k, b
    for k in range(1, b + 1):
        yield a, b - k
    for k in range(1, min(a, b) + 1):
        yield a - k, b - k


@grundy.rule
def half(n):
    for k in range(1, n // 2 + 1):
        yield n - k


@grundy.rule
def odd_amounts(n):
    for k in range(1, n + 1):
        if k % 2 or k == 6:
            yield n - k


@grundy.rule
def short_queen(a, b):
    for k in range(1, 201):
        if k <= a:
            yield a - k, b
        if k <= b:
            yield a, b - k
        if k <= min(a, b):
            yield a - k, b - k


@grundy.rule
def quotients(n):
    for m in range(2, n + 1):
        yield n // m


@grundy.rule
def near_equal_parts(n):
    for m in range(2, n + 1):
        yield grundy.split(*[n // m] * (m - n % m), *[n // m + 1] * (n % m))


@grundy.rule
def take_a_divisor(n):
    for d in range(1, isqrt(n) + 1):
        if n % d == 0 and d < n:
            yield n - d
            if d > 1:
                yield n - n // d


@grundy.rule
def square_runs(n):
    for side in range(1, isqrt(n) + 1):
        yield grundy.split(*range(n - side * side + 1, n))


@grundy.rule
def two_squares(n):
    for a in range(1, n):
        for b in range(1, n):
            if a * a + b * b == n:
                yield grundy.split(a, b)


@grundy.rule(valid=lambda p, q, r: p >= q >= r and p >= 1)
def chomp_three(p, q, r):
    for x in range(1, p):
        yield x, min(q, x), min(r, x)
    for x in range(q):
        yield p, x, min(r, x)
    for x in range(r):
        yield p, q, x


@grundy.rule(valid=lambda a, b, c: a != b and b != c and a != c)
def welter(a, b, c):
    for x in range(a):
        if x != b and x != c:
            yield x, b, c
    for x in range(b):
        if x != a and x != c:
            yield a, x, c
    for x in range(c):
        if x != a and x != b:
            yield a, b, x


@grundy.rule
def circular(a, b, c, d):
    for x in range(a + 1):
        for y in range(b + 1):
            if x < a or y < b:
                yield x, y, c, d
    for x in range(b + 1):
        for y in range(c + 1):
            if x < b or y < c:
                yield a, x, y, d
    for x in range(c + 1):
        for y in range(d + 1):
            if x < c or y < d:
                yield a, b, x, y
    for x in range(d + 1):
        for y in range(a + 1):
            if x < d or y < a:
                yield y, b, c, x


@grundy.rule
def laskers(n):
    for a in range(n):
        yield a
    for a in range(1, n // 2 + 1):
        yield grundy.split(a, n - a)


@grundy.rule
def paper(w, h):
    for a in range(2, w - 1):
        yield grundy.split((a, h), (w - a, h))
    for b in range(2, h - 1):
        yield grundy.split((w, b), (w, h - b))


@grundy.rule
def squares(n):
    k = 1
    while k * k <= n:
        yield n - k * k
        k += 1


@grundy.rule
def unequal_split(n):
    for a in range(1, (n + 1) // 2):
        yield grundy.split(a, n - a)


@grundy.rule
def to_coprime(n):
    for k in range(1, n):
        if gcd(k, n) == 1:
            yield k


@grundy.rule
def i_mark(n):
    if n:
        yield n - 1
        for d in (2, 3):
            if n % d == 0:
                yield n // d


@grundy.rule
def stepper(n, m):
    return [(a, b) for a, b in ((n - 1, m), (n, m - 1), (n - 3, m - 3)) if min(a, b) >= 0]


@grundy.rule
def euclid(a, b):
    if a and b:
        for k in range(1, a // b + 1):
            yield a - k * b, b
        for k in range(1, b // a + 1):
            yield a, b - k * a


@grundy.rule
def take_a_digit(n):
    rest = n
    while rest:
        if rest % 10:
            yield n - rest % 10
        rest //= 10


def three_way_wythoff(a, b, c):
    for k in range(1, max(a, b, c) + 1):
        for mask in range(1, 8):
            x, y, z = a - k * (mask & 1), b - k * (mask >> 1 & 1), c - k * (mask >> 2)
            if x >= 0 and y >= 0 and z >= 0:
                yield x, y, z


def greedy(a, b, c):
    top = max(a, b, c)
    for x in range(top):
        if a == top:
            yield x, b, c
        if b == top:
            yield a, x, c
        if c == top:
            yield a, b, x
