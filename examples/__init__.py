"""The cookbook: one short solution for each of the classic judge problems."""

import grundy


def winner(position, misere=False):
    """Which player wins, "first" or "second", by a proved answer."""
    solution = grundy.solve(position, misere=misere, of="outcomes", proved=True)
    return "first" if solution.outcome == "N" else "second"
