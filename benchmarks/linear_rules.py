"""Rules whose laws are linear conditions, and one that has no known law."""

from itertools import product


def greedy(a, b, c):
    top = max(a, b, c)
    for x in range(top):
        if a == top:
            yield x, b, c
        if b == top:
            yield a, x, c
        if c == top:
            yield a, b, x


def end_nim(a, b, c):
    yield from ((x, b, c) for x in range(a))
    yield from ((a, b, x) for x in range(c))
    if not a or not c:
        yield from ((a, x, c) for x in range(b))


def circle_of_five(a, b, c, d, e):
    heaps = a, b, c, d, e
    for turn in range(5):
        first, second, *rest = heaps[turn:] + heaps[:turn]
        for x, y in product(range(first + 1), range(second + 1)):
            if (x, y) != (first, second):
                row = x, y, *rest
                yield row[5 - turn :] + row[: 5 - turn]


def stepper(n, m):
    return [(a, b) for a, b in ((n - 1, m), (n, m - 1), (n - 2, m - 2)) if min(a, b) >= 0]


def castles(n, last):
    return [(max(0, n - k), kind) for kind, k in enumerate((1, 3, 4)) if n and not 0 < kind == last]


def squares_in_two(a, b):
    yield from ((a - k * k, b) for k in range(1, a + 1) if k * k <= a)
    yield from ((a, b - k * k) for k in range(1, b + 1) if k * k <= b)


RULES = {
    "greedy": "outcomes",
    "end_nim": "outcomes",
    "circle_of_five": "outcomes",
    "stepper": "outcomes",
    "castles": "values",
    "squares_in_two": "outcomes",
}
