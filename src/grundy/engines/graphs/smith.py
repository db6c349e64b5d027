"""Grundy values on a move graph, generalised to cycles by Smith's rule.

These functions run in Python for a small graph, and are compiled by Numba for a large one. Each
follows about `fuel` edges, keeps its place in `at`, which starts as zeros, and returns whether it
has finished.
"""

from array import array
from typing import NamedTuple, TypeAlias

Integers: TypeAlias = "array[int]"

OPEN = -1
INFINITE = -2


class Adjacency(NamedTuple):
    """The followers of u are `targets[starts[u]:starts[u + 1]]`."""

    starts: Integers
    targets: Integers


class Scratch(NamedTuple):
    """A number for each vertex, for `label`."""

    active: Integers  # the vertices that are still OPEN
    looked: Integers  # one more than the latest level at which `reaches` was set
    reaches: Integers  # whether a follower has the level as its value
    blockers: Integers  # how many followers without a finite value have no such follower
    queue: Integers


def group_edges(
    sources: Integers, targets: Integers, graph: Adjacency, at: Integers, fuel: int
) -> bool:
    """Sort edges by their source into `graph`, whose `starts` has two spare zeros."""
    starts, grouped = graph
    counted, placed = at[0], at[1]
    if counted < len(sources):
        at[0] = min(len(sources), counted + fuel)
        for edge in range(counted, at[0]):
            starts[sources[edge] + 2] += 1
        return False
    for vertex in range(2, 0 if placed else len(starts)):
        starts[vertex] += starts[vertex - 1]
    at[1] = min(len(sources), placed + fuel)
    for edge in range(placed, at[1]):
        grouped[starts[sources[edge] + 1]] = targets[edge]
        starts[sources[edge] + 1] += 1
    return at[1] == len(sources)


def peel(
    graph: Adjacency,
    values: Integers,
    stack: Integers,
    cursors: Integers,
    stamps: Integers,
    at: Integers,
    fuel: int,
) -> bool:
    """Give the plain mex to every vertex that can't reach a cycle. The others are left OPEN."""
    starts, targets = graph
    depth = at[1] - 1
    for root in range(at[0], len(values)):
        if depth < 0 and not cursors[root]:
            depth, stack[0], cursors[root] = 0, root, starts[root] + 1
        while depth >= 0:
            if fuel < 0:
                at[0], at[1] = root, depth + 1
                return False
            vertex = stack[depth]
            edge, end = cursors[vertex] - 1, starts[vertex + 1]
            while edge < end and values[targets[edge]] >= 0:
                edge += 1
            fuel -= edge + 2 - cursors[vertex]
            cursors[vertex] = edge + 1
            if edge < end and not cursors[targets[edge]]:
                depth += 1
                stack[depth] = targets[edge]
                cursors[targets[edge]] = starts[targets[edge]] + 1
                continue
            depth -= 1
            if edge == end:
                for edge in range(starts[vertex], end):
                    stamps[values[targets[edge]]] = vertex + 1
                value = 0
                while stamps[value] == vertex + 1:
                    value += 1
                values[vertex] = value
    return True


def label(
    level: int,
    count: int,
    graph: Adjacency,
    reverse: Adjacency,
    values: Integers,
    depths: Integers,
    scratch: Scratch,
    at: Integers,
    fuel: int,
) -> bool:
    """Give the value `level` to each OPEN vertex that earns it, and count the rest in `at[0]`.

    A vertex earns it when no follower has it, and each follower without a finite value has a
    follower that does. `depths` counts the rounds that this took. After level 0, the OPEN
    vertices are the first `count` of `scratch.active`.
    """
    (starts, targets), (reverse_starts, sources) = graph, reverse
    active, looked, reaches, blockers, queue = scratch
    head, tail = at[1], at[2]
    for place in range(at[0], count):
        if fuel < 0:
            at[0], at[2] = place, tail
            return False
        vertex = active[place] = active[place] if level else place
        if values[vertex] != OPEN:
            continue
        fuel -= 1 + starts[vertex + 1] - starts[vertex]
        blockers[vertex] = 0
        for edge in range(starts[vertex] - 1, starts[vertex + 1]):
            other = vertex if edge < starts[vertex] else targets[edge]
            if values[other] >= 0:
                continue
            if looked[other] != level + 1:
                looked[other], reaches[other] = level + 1, 0
                fuel -= starts[other + 1] - starts[other]
                for onward in range(starts[other], starts[other + 1]):
                    if values[targets[onward]] == level:
                        reaches[other] = 1
            if edge >= starts[vertex] and not reaches[other]:
                blockers[vertex] += 1
        if not blockers[vertex] and not reaches[vertex]:
            queue[tail], depths[vertex] = vertex, 1
            tail += 1
    while head < tail:
        if fuel < 0:
            at[0], at[1], at[2] = count, head, tail
            return False
        vertex = queue[head]
        fuel -= 1 + reverse_starts[vertex + 1] - reverse_starts[vertex]
        head += 1
        values[vertex] = level
        for edge in range(reverse_starts[vertex], reverse_starts[vertex + 1]):
            other = sources[edge]
            if values[other] >= 0 or looked[other] != level + 1 or reaches[other]:
                continue
            reaches[other] = 1
            fuel -= reverse_starts[other + 1] - reverse_starts[other]
            for back in range(reverse_starts[other], reverse_starts[other + 1]):
                earlier = sources[back]
                if values[earlier] == OPEN:
                    blockers[earlier] -= 1
                    if not blockers[earlier] and not reaches[earlier]:
                        queue[tail], depths[earlier] = earlier, depths[vertex] + 1
                        tail += 1
    left = 0
    for place in range(count):
        vertex = active[place]
        if values[vertex] == OPEN and reaches[vertex]:
            active[left] = vertex
            left += 1
        elif values[vertex] == OPEN:
            values[vertex] = INFINITE
    at[0] = left
    return True
