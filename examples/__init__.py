"""The cookbook: one short solution for each of the classic judge problems."""

import grundy


def winner(position, misere=False, *, proved=True, compound="disjunctive"):
    """Which player wins, "first" or "second". The answer is proved, unless that is waived."""
    solution = grundy.solve(
        position, misere=misere, compound=compound, of="outcomes", proved=proved
    )
    return "first" if solution.outcome == "N" else "second"
