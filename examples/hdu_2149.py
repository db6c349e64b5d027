"""Raise a price from 0 by 1..N; whoever reaches M or more wins. List the winning first bids."""

import grundy


@grundy.rule
def bid(short, *, most):
    for amount in range(1, most + 1 if short else 0):
        yield grundy.move(amount, max(0, short - amount))


def solve(M, N):
    return [move.label for move in grundy.solve(bid.using(most=N).at(M)).winning_moves()]
