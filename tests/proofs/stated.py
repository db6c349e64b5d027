"""Rules with their true laws, both as Python functions, and the claims that they make."""

from math import isqrt

from grundy import WIN, Budget, split
from grundy.core.allowance import Allowance
from grundy.ir.families import condition_of, moves_of, substitute, term_of
from grundy.ir.law_terms import Definition
from grundy.ir.lift import lift, lift_predicate
from grundy.ir.lift import lift_routine as lift_function
from grundy.ir.nodes import Input, Variable
from grundy.proofs.claim import ALWAYS, Claim


def allowance(seconds=30):
    return Allowance(Budget(), seconds * 1e9)


def claim_of(
    rule, law, of="values", *, valid=None, region=None, assuming=None, ended=0, **keywords
):
    """`law` is a term or a function. With `assuming`, the keywords are left as inputs.

    A function for `law` or `assuming` takes those after the coordinates.
    """
    count, symbolic = rule.__code__.co_argcount, keywords if assuming else ()
    moves = moves_of(lift(rule, keywords, count), symbolic)
    parameters = (*map(Variable, moves.coordinates), *map(Input, symbolic))

    def read(function, reader=condition_of):
        if function is None:
            return ALWAYS
        if reader is term_of:
            lifted = lift_function(function, ())
        else:
            lifted = lift_predicate(function, {}, function.__code__.co_argcount)
        names = map(Variable, lifted.program.parameters)
        return substitute(reader(lifted)[0], dict(zip(names, parameters, strict=False)))

    law = Definition(parameters, read(law, term_of) if callable(law) else law)
    return Claim(moves, read(valid), law, of, ended, read(region), read(assuming))


def take(n, *, lo, hi):
    return [n - k for k in range(lo, hi + 1) if k <= n]


def nim(n):
    yield range(n)


def stepper(n, m, *, k):
    return [(a, b) for a, b in ((n - 1, m), (n, m - 1), (n - k, m - k)) if min(a, b) >= 0]


def stepper_law(n, m, k):
    if min(n, m) % (k + 1) == k:
        return 1
    return (n + m + min(n, m) // (k + 1)) % 2


def no_repeat(n, last):
    return [(n - k, k) for k in (1, 2, 3) if k <= n and k != last]


def no_repeat_law(n, last):
    return 0 if n % 4 == 0 or (n % 4 == last and last != 2) else 1


def king(a, b):
    return [(a - x, b - y) for x, y in ((1, 0), (0, 1), (1, 1)) if a > x and b > y]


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


def end_nim(a, b, c):
    yield from ((x, b, c) for x in range(a))
    yield from ((a, b, z) for z in range(c))
    if a == 0 or c == 0:
        yield from ((a, y, c) for y in range(b))


def end_nim_law(a, b, c):
    if a == 0 or c == 0:
        return 0 if a + c == b else 1
    return 0 if a == c != b else 1


def greedy(a, b, c):
    top = max(a, b, c)
    for x in range(top):
        if a == top:
            yield x, b, c
        if b == top:
            yield a, x, c
        if c == top:
            yield a, b, x


def greedy_law(a, b, c):
    top = max(a, b, c)
    return 0 if top == 0 else ((a == top) + (b == top) + (c == top)) % 2


def powers(n):
    power = 1
    while power <= n:
        yield n - power
        power *= 2


def transfer(a, b):
    yield from ((a - 2 * i, b + i) for i in range(1, a // 2 + 1))
    yield from ((a + i, b - 2 * i) for i in range(1, b // 2 + 1))


def empty_and_divide(a, b):
    return [(k, box - k) for box in (a, b) for k in range(1, box)]


def staircase(a, b, c):
    yield from ((a - k, b, c) for k in range(1, a + 1))
    yield from ((a + k, b - k, c) for k in range(1, b + 1))
    yield from ((a, b + k, c - k) for k in range(1, c + 1))


def race_to_twenty(n):
    return [n + k for k in (1, 2) if n + k <= 20]


def halves(n):
    yield from (split(a, n - a) for a in range(1, n))


def cows(n, *, k):
    if n:
        yield n - 1
        if n % 2 == 0:
            yield split(*[n // 2] * k)


def last_three(n):
    if n <= 3:
        yield WIN
    yield from (n - k for k in (1, 2) if k <= n)
    if n > 3:
        yield split(n - 3, 1)


def euclid(a, b):
    if a and b:
        for left in range(max(a, b) - min(a, b), -1, -min(a, b)):
            yield min(a, b), left


def euclid_law(a, b):
    low, high = min(a, b), max(a, b)
    return 0 if low == 0 or low < high <= (low + isqrt(5 * low * low)) // 2 else 1


TRUE_LAWS = {
    "take 1 to 14": lambda: claim_of(take, lambda n: n % 15, lo=1, hi=14),
    "take 3 to 14": lambda: claim_of(take, lambda n: n % 17 // 3, lo=3, hi=14),
    "misère take": lambda: claim_of(take, lambda n: n % 4 != 1, "outcomes", ended=1, lo=1, hi=3),
    "nim": lambda: claim_of(nim, lambda n: n),
    "misère nim": lambda: claim_of(nim, lambda n: n if n > 1 else 1 - n, ended=1),
    "stepper": lambda: claim_of(
        stepper,
        lambda n, m: 1 if min(n, m) % 3 == 2 else (n + m + min(n, m) // 3) % 2,
        "outcomes",
        k=2,
    ),
    "no repeat": lambda: claim_of(no_repeat, no_repeat_law, "outcomes"),
    "king": lambda: claim_of(
        king, lambda a, b: 1 - a % 2 * (b % 2), "outcomes", valid=lambda a, b: a >= 1 and b >= 1
    ),
    "circular": lambda: claim_of(circular, lambda a, b, c, d: a != c or b != d, "outcomes"),
    "end nim": lambda: claim_of(end_nim, end_nim_law, "outcomes"),
    "greedy": lambda: claim_of(greedy, greedy_law, "outcomes"),
    "powers": lambda: claim_of(powers, lambda n: n % 3),
    "transfer": lambda: claim_of(transfer, lambda a, b: abs(a - b) > 1, "outcomes"),
    "empty and divide": lambda: claim_of(
        empty_and_divide,
        lambda a, b: a % 2 == 0 or b % 2 == 0,
        "outcomes",
        valid=lambda a, b: a >= 1 and b >= 1,
    ),
    "staircase": lambda: claim_of(staircase, lambda a, b, c: a != c, "outcomes"),
    "race": lambda: claim_of(race_to_twenty, lambda n: (20 - n) % 3 if n < 20 else 0),
    "halves": lambda: claim_of(halves, lambda n: (n + 1) % 2 if n else 0),
    "cows": lambda: claim_of(cows, lambda n: n if n < 3 else 1 - n % 2, k=2),
    "last three": lambda: claim_of(last_three, lambda n: -2 if n <= 3 else (n - 4) % 3),
}
