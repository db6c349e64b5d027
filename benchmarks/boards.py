"""Cram and Chomp, value only, beside Piotr Beling's igs; and Node Kayles beside plain Python."""

import shutil
import tempfile
from functools import cache
from itertools import count

import networkx as nx

import grundy
from benchmarks import ogsolve
from benchmarks.timing import best, header, process, row, timed

# Seconds that igs took where `ogsolve 0.007 -n 131072 -m naive` took YARDSTICK.
IGS = {"cram 5x8": 3.4, "cram 4x11": 9.8, "cram 5x9": 49, "chomp 12x12": 3.6, "chomp 13x13": 27}
YARDSTICK = 4.5


def solving(case, threads=1, checkpoint=None):
    name, board = case.split()
    position = grundy.game(name).at(board)

    def value():
        budget = grundy.Budget(threads=threads, time_limit=1800)
        return grundy.solve(position, checkpoint=checkpoint, budget=budget).value

    return timed(value)


def _igs(case):
    """The program itself, or else its recorded time scaled to this machine."""
    name, board = case.split()
    if path := shutil.which("igsolve"):
        return process(path, name, *board.split("x"))
    naive = (
        ogsolve.contestant("0.007", 131072, "naive") if ogsolve.PATH else lambda: (YARDSTICK, None)
    )
    return lambda: (IGS[case] * naive()[0] / YARDSTICK, None)


def _caterpillar(spine, gap):
    graph = nx.path_graph(spine)
    graph.add_edges_from((n, spine + n) for n in range(1, spine, gap))
    return graph


SPARSE = {
    "random, 200 vertices and 90 edges": nx.gnm_random_graph(200, 90, seed=1),
    "path": nx.path_graph(130),
    "caterpillar": _caterpillar(104, 4),
    "ladder": nx.ladder_graph(65),
}


def memoised(graph):
    """Node Kayles as one would write it: bit sets, connected pieces, and a cache."""
    graph = nx.convert_node_labels_to_integers(graph)
    near = {1 << v: sum(1 << n for n in {v, *graph[v]}) for v in graph}

    def total(left):
        found = 0
        while left:
            piece = fresh = left & -left
            while fresh:
                vertex = fresh & -fresh
                new = near[vertex] & left & ~piece
                piece, fresh = piece | new, fresh ^ vertex | new
            found, left = found ^ value(piece), left ^ piece
        return found

    @cache
    def value(piece):
        options = {total(piece & ~taken) for vertex, taken in near.items() if vertex & piece}
        return next(n for n in count() if n not in options)

    return total((1 << len(graph)) - 1)


def sparse_graphs():
    def ours(graph):
        return timed(lambda: grundy.solve(grundy.game("node-kayles").at(graph)).value)

    ours(SPARSE["ladder"])()
    header("Node Kayles", "vertices", "value", "grundy, s", "plain Python, s", "times as fast")
    for name, graph in SPARSE.items():
        seconds, value = ours(graph)()
        theirs, expected = timed(lambda graph=graph: memoised(graph))()
        assert value == expected, name
        row(name, len(graph), value, seconds, theirs, theirs / seconds)


def saving(case):
    def run():
        with tempfile.TemporaryDirectory() as folder:
            return solving(case, checkpoint=folder)()

    return run


def main():
    for case in "cram 5x6", "chomp 9x9":
        solving(case)()
    source = "measured" if shutil.which("igsolve") else "scaled" if ogsolve.PATH else "unscaled"
    header("board", "value", "grundy, s", f"igs ({source}), s", "times as fast")
    for case in IGS:
        (seconds, value), (theirs, _) = best(solving(case), _igs(case))
        row(case, value, seconds, theirs, theirs / seconds)
    (one, _), (two, _) = best(solving("cram 5x9"), solving("cram 5x9", threads=2), rounds=2)
    print(f"\nCram 5x9 takes {one:.3g} s on one core and {two:.3g} s on two ({one / two:.2f}x).")
    (plain, _), (saved, _) = best(solving("cram 4x11"), saving("cram 4x11"), rounds=2)
    print(f"Cram 4x11 takes {plain:.3g} s, and {saved:.3g} s with a checkpoint.\n")
    sparse_graphs()
