"""One rule for each kind of law, written as a user would write it."""

from math import isqrt

import grundy


@grundy.rule
def powers(n):
    power = 1
    while power <= n:
        yield n - power
        power *= 2


@grundy.rule
def laskers(n):
    yield range(n)
    for a in range(1, n // 2 + 1):
        yield grundy.split(a, n - a)


@grundy.rule
def half(n):
    yield range(n - n // 2, n)


@grundy.rule
def proper_divisors(n):
    for d in range(1, isqrt(n) + 1):
        if n % d == 0 and d < n:
            yield n - d
            if d > 1:
                yield n - n // d


@grundy.rule
def mock_turtles(n):
    yield grundy.split()
    for a in range(n):
        yield a
        for b in range(a):
            yield grundy.split(a, b)


@grundy.rule(valid=lambda n: n >= 1)
def boxes(n):
    yield range((n + 1) // 2, n)


@grundy.rule
def multiply(n):
    return [-(-n // k) for k in range(2, 10) if n >= 2]


@grundy.rule
def no_repeat(n, last):
    return [(n - k, k) for k in (1, 2, 3) if k <= n and k != last]


@grundy.rule(valid=lambda a, b: a >= 1 and b >= 1)
def king(a, b):
    return [(a - x, b - y) for x, y in ((1, 0), (0, 1), (1, 1)) if a > x and b > y]


@grundy.rule
def euclid(a, b):
    if a and b:
        for left in range(max(a, b) - min(a, b), -1, -min(a, b)):
            yield min(a, b), left


@grundy.rule
def wythoff(a, b):
    for k in range(1, max(a, b) + 1):
        if k <= a:
            yield a - k, b
        if k <= b:
            yield a, b - k
        if k <= min(a, b):
            yield a - k, b - k


@grundy.rule
def staircase(a, b, c, d):
    yield from ((a - k, b, c, d) for k in range(1, a + 1))
    yield from ((a + k, b - k, c, d) for k in range(1, b + 1))
    yield from ((a, b + k, c - k, d) for k in range(1, c + 1))
    yield from ((a, b, c + k, d - k) for k in range(1, d + 1))


@grundy.rule(valid=lambda a, b, c, d: 0 < a < b < c < d)
def silver_dollar(a, b, c, d):
    yield from ((x, b, c, d) for x in range(1, a))
    yield from ((a, x, c, d) for x in range(a + 1, b))
    yield from ((a, b, x, d) for x in range(b + 1, c))
    yield from ((a, b, c, x) for x in range(c + 1, d))


@grundy.rule
def ferguson(a, b):
    return [(k, box - k) for box in (a, b) for k in range(1, box)]


_OUTCOMES = boxes, multiply, no_repeat, king, euclid, wythoff
_VALUES = powers, laskers, half, proper_divisors, mock_turtles, staircase, silver_dollar, ferguson
RULES = {
    rule.name: (rule, "outcomes" if rule in _OUTCOMES else "values") for rule in _VALUES + _OUTCOMES
}
