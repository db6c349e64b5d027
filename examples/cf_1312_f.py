"""Attack a castle to kill x, y or z soldiers. The last two kinds may not follow themselves.

Count the winning first attacks.
"""

import grundy


@grundy.rule(valid=lambda soldiers, last: last < 3)
def castle(soldiers, last, *, x, y, z):
    if soldiers:
        for kind, killed in enumerate((x, y, z)):
            if kind == 0 or kind != last:
                yield grundy.move(kind, (max(0, soldiers - killed), kind))


def solve(x, y, z, castles):
    position = castle.using(x=x, y=y, z=z).at(*((soldiers, 0) for soldiers in castles))
    return grundy.solve(position).winning_move_count
