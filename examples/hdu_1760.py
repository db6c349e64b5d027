"""Put a 2x2 square on free cells (0) of a grid.

Placements that overlap are neighbours in Node Kayles.
"""

import grundy
from examples import winner


def solve(grid):
    free = {(r, c) for r, row in enumerate(grid) for c, mark in enumerate(row) if mark == "0"}
    corners = [(r, c) for r, c in free if {(r + 1, c), (r, c + 1), (r + 1, c + 1)} <= free]
    overlaps = {
        (r, c): [(x, y) for x, y in corners if abs(r - x) < 2 and abs(c - y) < 2]
        for r, c in corners
    }
    return winner(grundy.game("node-kayles").at(overlaps))
