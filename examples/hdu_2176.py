"""List every winning move in Nim, as the heap before and after."""

import grundy


def solve(heaps):
    moves = grundy.solve(grundy.game("nim").at(*heaps)).winning_moves()
    return [[move.source, *move.to] for move in moves]
