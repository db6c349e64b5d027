"""Count the winning moves in Nim."""

import grundy


def solve(heaps):
    return grundy.solve(grundy.game("nim").at(*heaps)).winning_move_count
