"""Remove a node and its subtree from the tree T(k), whose root has T(k - 1) and T(k - 2).

Whoever takes the root loses, so this is Hackenbush. Count the winning first moves.
"""

import grundy


def solve(k):
    edges = [(top, below) for top in range(2, k + 1) for below in (top - 1, top - 2) if below]
    return grundy.solve(grundy.game(f"hackenbush-tree:{k}").at(edges)).winning_move_count
