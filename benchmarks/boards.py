"""Values of boards beside Piotr Beling's igs, and of sparse graphs beside plain Python."""

import re
import shutil
import tempfile
from functools import cache
from itertools import count

import networkx as nx

import grundy
from benchmarks.timing import best, header, process, row, timed

BOARDS = ["cram 5x8", "cram 4x11", "cram 5x9", "chomp 12x12", "chomp 13x13"]
GRAPHS = ["grid 6x9", "grid 5x13", "grid 4x17", "petersen 31", "petersen 35"]


def petersen(n):
    """The generalised Petersen graph P(n, 2)."""
    return nx.Graph(
        edge for v in range(n) for edge in [(v, (v + 1) % n), (v, n + v), (n + v, n + (v + 2) % n)]
    )


def position_of(case):
    """A game and its board, or Node Kayles on `grid 5x9` or on `petersen 21`."""
    name, size = case.split()
    if name == "grid":
        return grundy.game("node-kayles").at(nx.grid_2d_graph(*map(int, size.split("x"))))
    if name == "petersen":
        return grundy.game("node-kayles").at(petersen(int(size)))
    return grundy.game(name).at(size)


def solving(case, threads=1, checkpoint=None):
    def value():
        budget = grundy.Budget(threads=threads, time_limit=1800)
        return grundy.solve(position_of(case), checkpoint=checkpoint, budget=budget).value

    return timed(value)


def _igs(path, case):
    name, board = case.split()
    rows, columns = board.split("x")
    sides = [rows, columns] if name == "cram" else ["-r", rows, "-c", columns]

    def run():
        # Its default of 8 GB takes longer to touch than these boards take to solve.
        seconds, output = process(path, "--tt_size", "1", name, *sides, text=True)()
        return seconds, int(re.search(r"Nimber\D*(\d+)", output)[1])

    return run


def boards():
    if (path := shutil.which("igsolve")) is None:
        alone("board", BOARDS)
        return
    header("board", "value", "grundy, s", "igs, s", "times as fast")
    for case in BOARDS:
        (seconds, value), (theirs, expected) = best(solving(case), _igs(path, case))
        assert value == expected, case
        row(case, value, seconds, theirs, theirs / seconds)


def alone(title, cases):
    header(title, "value", "seconds")
    for case in cases:
        ((seconds, value),) = best(solving(case))
        row(case, value, seconds)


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
    boards()
    print()
    alone("Node Kayles", GRAPHS)
    (one, _), (two, _) = best(solving("cram 5x9"), solving("cram 5x9", threads=2), rounds=2)
    print(f"\nCram 5x9 takes {one:.3g} s on one core and {two:.3g} s on two ({one / two:.2f}x).")
    (plain, _), (saved, _) = best(solving("cram 4x11"), saving("cram 4x11"), rounds=2)
    print(f"Cram 4x11 takes {plain:.3g} s, and {saved:.3g} s with a checkpoint.\n")
    sparse_graphs()
