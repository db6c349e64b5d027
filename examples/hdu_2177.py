"""List every position that a winning move leaves in Wythoff's game."""

import grundy


def solve(a, b):
    moves = grundy.solve(grundy.game("wythoff").at((a, b)), of="outcomes").winning_moves()
    return [list(pair) for pair in sorted({tuple(sorted(move.to[0])) for move in moves})]
