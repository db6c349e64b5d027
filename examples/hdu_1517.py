"""Starting from 1, multiply by 2 to 9. Whoever reaches n or more wins."""

import grundy
from examples import winner


@grundy.rule
def multiply(product, *, n):
    return [product * k for k in range(2, 10) if product < n]


def solve(n):
    return winner(multiply.using(n=n).at(1))
