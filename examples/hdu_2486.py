"""Take at most k times the last take. Find the least winning opening."""

import grundy


def solve(n, k):
    moves = grundy.solve(grundy.game(f"fibonacci-nim:{k}").at(n), of="outcomes").winning_moves()
    return min((n - move.to[0][0] for move in moves), default=None)
