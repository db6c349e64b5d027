"""Nim with three heaps, no two ever equal. Add up a + b + c over the lost 0 < a < b < c < N."""

import grundy


@grundy.rule(valid=lambda a, b, c: a != b and b != c and a != c)
def unequal(a, b, c):
    heaps = a, b, c
    for place, heap in enumerate(heaps):
        for smaller in range(heap):
            if smaller not in heaps:
                yield (*heaps[:place], smaller, *heaps[place + 1 :])


def solve(N):
    return grundy.count(unequal, 1, (range(1, N),) * 3, where="a < b < c", sum="a + b + c").sum
