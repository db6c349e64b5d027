"""Bite a cell and all beyond it; the corner is poison. List the winning bites."""

import grundy


def solve(rows, columns):
    moves = grundy.solve(grundy.game("chomp").at(f"{rows}x{columns}")).winning_moves()
    return sorted([int(n) for n in move.label.split()[1].split(",")] for move in moves)
