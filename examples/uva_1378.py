"""Pick i < j <= k; take a stone from heap i, and add one each to j and k.

Each stone is a game of its own. Two on one heap cancel, so up to two are kept.
"""

import grundy


@grundy.rule
def stone(i, *, size):
    for j in range(i + 1, size):
        for k in range(j, size):
            yield grundy.move((i, j, k), grundy.split(j, k))


def solve(heaps):
    stones = [i for i, heap in enumerate(heaps) for _ in range(min(heap, 2 - heap % 2))]
    solution = grundy.solve(stone.using(size=len(heaps)).at(*stones))
    moves = {move.label for move in solution.winning_moves()}
    return {"first_move": list(min(moves)) if moves else None, "count": len(moves)}
