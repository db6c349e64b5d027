"""One rule for each kind of law, with what it has a law of."""

import grundy


@grundy.rule
def powers(n):
    return [n - (1 << e) for e in range(64) if n >> e]


@grundy.rule
def laskers(n):
    for part in range(1, n // 2 + 1):
        yield grundy.split(n - part, part)
    yield range(n)


@grundy.rule
def half(n):
    yield range((n + 1) // 2, n)


@grundy.rule
def proper_divisors(n):
    d = 1
    while d * d <= n and n > 1:
        if not n % d:
            yield n - d
            if d != 1:
                yield n - n // d
        d += 1


@grundy.rule
def mock_turtles(n):
    yield grundy.split()
    yield range(n)
    for right in range(1, n):
        for left in range(right):
            yield grundy.split(left, right)


@grundy.rule(valid=lambda n: n > 0)
def boxes(n):
    yield range(n - n // 2, n)


@grundy.rule
def multiply(n):
    if n > 1:
        for factor in range(2, 10):
            yield (n + factor - 1) // factor


@grundy.rule
def no_repeat(n, last):
    for take in range(1, min(n, 3) + 1):
        if take != last:
            yield n - take, take


@grundy.rule(valid=lambda a, b: min(a, b) > 0)
def king(a, b):
    if a > 1:
        yield a - 1, b
    if b > 1:
        yield a, b - 1
    if min(a, b) > 1:
        yield a - 1, b - 1


@grundy.rule
def euclid(a, b):
    small, large = min(a, b), max(a, b)
    while 0 < small <= large:
        large -= small
        yield small, large


@grundy.rule
def wythoff(a, b):
    for take in range(1, max(a, b) + 1):
        for x, y in (a - take, b), (a, b - take), (a - take, b - take):
            if x >= 0 and y >= 0:
                yield x, y


@grundy.rule
def staircase(a, b, c, d):
    for left in range(a):
        yield left, b, c, d
    for left in range(b):
        yield a + b - left, left, c, d
    for left in range(c):
        yield a, b + c - left, left, d
    for left in range(d):
        yield a, b, c + d - left, left


@grundy.rule(valid=lambda a, b, c, d: 1 <= a < b < c < d)
def silver_dollar(a, b, c, d):
    for step in range(1, a):
        yield a - step, b, c, d
    for step in range(1, b - a):
        yield a, b - step, c, d
    for step in range(1, c - b):
        yield a, b, c - step, d
    for step in range(1, d - c):
        yield a, b, c, d - step


@grundy.rule
def ferguson(a, b):
    for kept in a, b:
        for moved in range(1, kept):
            yield kept - moved, moved


_OUTCOMES = boxes, multiply, no_repeat, king, euclid, wythoff
_VALUES = powers, laskers, half, proper_divisors, mock_turtles, staircase, silver_dollar, ferguson
RULES = {
    rule.name: (rule, "outcomes" if rule in _OUTCOMES else "values") for rule in _VALUES + _OUTCOMES
}
