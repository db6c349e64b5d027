"""Verifies a quotient from its JSON, as docs/misere.md says. It shares no code with the solver."""

import numpy as np


def octal_options(code, answer):
    """The set of classes of the options of each heap, from the digits of an octal code."""
    table, classes, found = np.array(answer["table"]), np.array(answer["pretending"]), []
    for heap in range(len(classes)):
        seen = np.zeros(len(table), bool)
        for take, digit in enumerate(map(int, code.replace(".", "")[: heap + 1])):
            rest = heap - take
            seen[0] |= bool(digit & 1 and not rest)
            seen[classes[rest]] |= bool(digit & 2 and rest)
            if digit & 4 and rest > 1:
                seen[table[classes[1:rest], classes[rest - 1 : 0 : -1]]] = True
        found.append(frozenset(np.flatnonzero(seen).tolist()))
    return found


def verify(answer, options):
    """`options` has the set of classes of the options of each entry of `pretending`."""
    table, losing, classes = answer["table"], set(answer["P"]), answer["pretending"]
    square, elements = np.array(table), range(answer["order"])
    assert len(table) == answer["order"] and len(losing) == answer["p_count"]
    assert table[0] == [*elements] and (square == square.T).all() and 0 not in losing
    assert all((square[square[g]] == square[g][square]).all() for g in set(classes))
    is_p = np.isin(square, answer["P"])
    assert len({row.tobytes() for row in is_p}) == len(table), "two elements are alike"
    stuck = {}  # for each class, the contexts in which some component of it is stuck
    for x, moves in set(zip(classes, options, strict=True)):
        wins = is_p[[*moves]].any(axis=0)
        assert moves or x == 0
        assert not (is_p[x] & wins).any(), "a move leads from P to P"
        stuck[x] = stuck.get(x, False) | (~is_p[x] & ~wins & bool(moves))
    # The pairs (x, z) where a sum of class x has no winning move beside z, though x·z is not in P.
    reached = dict(stuck)
    pending = set(reached)
    while pending:
        x = pending.pop()
        assert not reached[x][0], "an N-position has no move to P"
        for y, row in stuck.items():
            product, more = table[x][y], reached[x][square[y]] & row[square[x]]
            if product not in reached or (more & ~reached[product]).any():
                reached[product] = reached.get(product, False) | more
                pending.add(product)
    assert {0, *reached} == set(elements), "some element is the class of no sum"


def verify_octal(code, answer):
    classes, start, period = answer["pretending"], answer["preperiod"], answer["period"]
    assert len(classes) == answer["checked_to"] + 1
    verify(answer, octal_options(code, answer))
    if period is not None:
        last = 2 * (start + period) + len(code.partition(".")[2].rstrip("0"))
        assert start >= 1 and answer["checked_to"] >= last
        assert classes[start + period : last] == classes[start : last - period]
