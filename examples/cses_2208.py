"""Take one coin from each of any heaps, at least one.

Where a move may use any set of games, the position is lost only if each game is.
"""

import grundy


def solve(heaps):
    law = grundy.pattern(grundy.game("take:1"), of="outcomes")
    return "first" if any(law.predict(heap) == "N" for heap in heaps) else "second"
