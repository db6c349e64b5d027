"""From the corner of an n x m board, step right, down, or k cells along the diagonal."""

import grundy


@grundy.rule
def step(down, right, *, k):
    for a, b in ((down - 1, right), (down, right - 1), (down - k, right - k)):
        if a >= 0 and b >= 0:
            yield a, b


def solve(k, boards):
    game, solver = step.using(k=k), grundy.Solver(of="outcomes")
    outcomes = (solver.solve(game.at((n - 1, m - 1))).outcome for n, m in boards)
    return ["first" if outcome == "N" else "second" for outcome in outcomes]
