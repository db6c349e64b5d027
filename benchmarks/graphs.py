"""Reading and solving a move graph, beside NetworkX."""

import tempfile
from pathlib import Path

import networkx as nx
import numpy as np

import grundy
from benchmarks.timing import GRUNDY, best, header, measured_process, row, timed


def _with_networkx(path):
    graph, values = nx.read_edgelist(path, create_using=nx.DiGraph), {}
    for vertex in reversed(list(nx.topological_sort(graph))):
        seen, value = {values[other] for other in graph[vertex]}, 0
        while value in seen:
            value += 1
        values[vertex] = value
    return sum(values.values())


def main():
    header("edges", "grundy, s", "NetworkX, s", "times as fast", "grundy's peak MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "moves.txt")
        for edges, rounds in (10**6, 3), (10**7, 1):
            ends = np.sort(np.random.default_rng(0).integers(edges // 5, size=(edges, 2)))
            path.write_text("".join(f"{b + 1} {a}\n" for a, b in ends.tolist()))
            ours = timed(lambda: int(grundy.table(grundy.game(f"graph:{path}")).sum()))
            (seconds, total), (theirs, expected) = best(
                ours, timed(lambda: _with_networkx(path)), rounds=rounds
            )
            assert total == expected
            peak = measured_process(*GRUNDY, "solve", f"graph:{path}", "1")[1]
            row(f"{edges:,}", seconds, theirs, theirs / seconds, peak / 1e6)
