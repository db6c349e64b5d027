"""The rules of the checkpoints beside this file. An edit to their code changes their identity."""

import grundy

STEPS = [1, 4, 9]


def smaller(n, step):
    return n - step


def steps(n, *, extra):
    for step in [*STEPS, extra]:
        if step <= n:
            yield smaller(n, step)


def cut(w, h):
    for a in range(2, w - 1):
        yield grundy.split((a, h), (w - a, h))
    for b in range(2, h - 1):
        yield grundy.split((w, b), (w, h - b))
