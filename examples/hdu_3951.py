"""Remove 1..K adjacent coins from a ring of n. Gaps stay.

The first move leaves a row, which is a take-and-break code. The law of its outcomes is fitted to
the rows up to 2,000, so for K > 2 the answer is conjectured.
"""

import grundy


def solve(n, K):
    row = grundy.pattern(grundy.game("0." + "7" * K), of="outcomes", upto=2000)
    wins = any(row.predict(n - taken) == "P" for taken in range(1, min(n, K) + 1))
    return "first" if wins else "second"
