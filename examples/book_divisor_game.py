"""Erase one of the numbers 1..n with its divisors. List the winning first picks."""

import grundy


@grundy.rule
def erase(numbers):
    for pick in numbers:
        yield grundy.move(pick, frozenset(n for n in numbers if pick % n))


def solve(n):
    solution = grundy.solve(erase.at(frozenset(range(1, n + 1))))
    return sorted(move.label for move in solution.winning_moves())
