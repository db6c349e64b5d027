"""Grundy values on a move graph, generalised to cycles by Smith's rule.

A graph is (starts, targets): the followers of u are `targets[starts[u]:starts[u + 1]]`. These
functions run on lists for a small graph, and are compiled by Numba for a large one.
"""

from typing import Any

OPEN = -1
INFINITE = -2


def group_edges(sources: Any, targets: Any, starts: Any, grouped: Any) -> None:
    """Sort edges by their source into `starts` and `grouped`. `starts` has two spare zeros."""
    for source in sources:
        starts[source + 2] += 1
    for vertex in range(2, len(starts)):
        starts[vertex] += starts[vertex - 1]
    for edge in range(len(sources)):
        grouped[starts[sources[edge] + 1]] = targets[edge]
        starts[sources[edge] + 1] += 1


def peel(graph: Any, values: Any, stack: Any, cursors: Any, stamps: Any) -> None:
    """Give the plain mex to every vertex that can't reach a cycle. The others are left OPEN."""
    starts, targets = graph
    for root in range(len(values)):
        if cursors[root]:
            continue
        depth, stack[0], cursors[root] = 0, root, starts[root] + 1
        while depth >= 0:
            vertex = stack[depth]
            edge, end = cursors[vertex] - 1, starts[vertex + 1]
            while edge < end and values[targets[edge]] >= 0:
                edge += 1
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


def label(
    level: int, graph: Any, reverse: Any, values: Any, depths: Any, work: Any, count: int
) -> int:
    """Give the value `level` to each OPEN vertex that earns it. Returns how many stay OPEN.

    A vertex earns it when no follower has it, and each follower without a finite value has a
    follower that does. `depths` counts the rounds that this took. The OPEN vertices are the first
    `count` of `work[0]`.
    """
    (starts, targets), (reverse_starts, sources) = graph, reverse
    active, looked, reaches, blockers, queue = work
    head = tail = 0
    for place in range(count):
        vertex = active[place]
        blockers[vertex] = 0
        for edge in range(starts[vertex] - 1, starts[vertex + 1]):
            other = vertex if edge < starts[vertex] else targets[edge]
            if values[other] >= 0:
                continue
            if looked[other] != level + 1:
                looked[other], reaches[other] = level + 1, 0
                for onward in range(starts[other], starts[other + 1]):
                    if values[targets[onward]] == level:
                        reaches[other] = 1
            if edge >= starts[vertex] and not reaches[other]:
                blockers[vertex] += 1
        if not blockers[vertex] and not reaches[vertex]:
            queue[tail], depths[vertex] = vertex, 1
            tail += 1
    while head < tail:
        vertex = queue[head]
        head += 1
        values[vertex] = level
        for edge in range(reverse_starts[vertex], reverse_starts[vertex + 1]):
            other = sources[edge]
            if values[other] >= 0 or looked[other] != level + 1 or reaches[other]:
                continue
            reaches[other] = 1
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
    return left
