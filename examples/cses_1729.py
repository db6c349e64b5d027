"""Take an amount in the set S from one heap. Give W or L for each size 1..n."""

import grundy


def solve(n, S):
    outcomes = grundy.table(grundy.game(f"take:{S}"), range(1, n + 1), of="outcomes")
    return "".join("LW"[outcome] for outcome in outcomes)
