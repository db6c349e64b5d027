"""Mark a cell of a strip; three in a row win at once. List the winning cells.

Cells within two of a mark lose, so the runs of other cells are separate strips.
"""

import grundy


@grundy.rule(canonical=lambda first, last: (0, last - first))
def strip(first, last):
    for cell in range(first, last + 1):
        runs = (first, cell - 3), (cell + 3, last)
        yield grundy.move(cell, grundy.split(*[(a, b) for a, b in runs if a <= b]))


def solve(board):
    cells = [n for n, mark in enumerate(board, 1) if mark == "."]
    if wins := [n for n in cells if "XXX" in board[: n - 1] + "X" + board[n:]]:
        return wins
    safe = {n for n in cells if "X" not in board[max(0, n - 3) : n + 2]}
    starts, ends = (sorted(n for n in safe if n + side not in safe) for side in (-1, 1))
    moves = grundy.solve(strip.at(*zip(starts, ends, strict=True))).winning_moves()
    return [move.label for move in moves]
