"""Brendan McKay's graph6 format, as nauty and NetworkX write it."""

import re
from math import isqrt

from grundy.core.errors import BadInput
from grundy.engines.graphs.edge_list import EdgeList


def read_graph6(text: str, path: str) -> EdgeList:
    lines = text.strip().removeprefix(">>graph6<<").split()
    if len(lines) != 1:
        raise BadInput(
            f"{path} holds {len(lines)} graphs; a position is one, so give each its file"
        )
    if stray := re.search("[^?-~]", lines[0]):
        raise BadInput(f"{path} is not graph6: character {stray.end()} is {stray[0]!r}")
    numbers = [ord(character) - 63 for character in lines[0]]
    start, end = (0, 1) if numbers[0] < 63 else (1, 4) if numbers[1:2] != [63] else (2, 8)
    size = int("0" + "".join(f"{number:06b}" for number in numbers[start:end]), 2)
    pairs = size * (size - 1) // 2
    if len(numbers) != end + (pairs + 5) // 6:
        raise BadInput(f"{path} is not graph6: its length does not suit {size} vertices")
    edges = []
    for place, number in enumerate(numbers[end:]):
        for pair in (6 * place + bit for bit in range(6) if number >> 5 - bit & 1):
            later = (1 + isqrt(1 + 8 * pair)) // 2
            if pair < pairs:
                edges.append((pair - later * (later - 1) // 2, later))
    return EdgeList.from_pairs(range(size), edges)
