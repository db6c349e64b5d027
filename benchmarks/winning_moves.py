"""Winning moves among more options than can be listed, each as a whole process."""

import json
import tempfile
from pathlib import Path
from random import Random

from benchmarks import law_rules, paper_rules
from benchmarks.timing import GRUNDY, header, processor_time, row

BIG = 10**18
# A rule, a position that wins, and its number of winning moves.
RULES = [
    (paper_rules, "cn42", f"{BIG},5,{BIG},7", 1),
    (paper_rules, "greedy", f"{BIG},{BIG},{BIG}", 3 * BIG),
    (paper_rules, "welter", f"{BIG},5,12", 1),
    (law_rules, "wythoff", f"{BIG},{3 * BIG}", 1),
    (law_rules, "euclid", f"7,{BIG}", 1),
    (law_rules, "laskers", f"{BIG + 3}", None),
]
VERTICES = 10**5


def graphs():
    """The edges of directed acyclic graphs from vertex 0."""
    draw = Random(0).randrange
    yield "three edges to the next vertex", [(v, v + 1) for v in range(VERTICES) for _ in range(3)]
    edges = [(v, v + draw(1, 50)) for v in range(1, VERTICES) for _ in range(2)]
    yield "two at random, on a stalk", [(0, 1), *edges]


def solve(name, *arguments):
    seconds, output = processor_time(*GRUNDY, "solve", *arguments, "--moves", "1", "--json")
    answer = json.loads(output)
    assert answer["winning_moves"], name
    count = answer["winning_move_count"]
    row(name, answer["certainty"], "uncounted" if count is None else f"{count:,}"[:40], seconds)
    return count


def main():
    header("game", "certainty", "winning moves", "processor seconds")
    for module, name, position, known in RULES:
        count = solve(f"`{name}` at {position}", f"{module.__file__}:{name}", position)
        assert known in (None, count), name
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tree.txt")
        for name, edges in graphs():
            path.write_text("".join(f"{a} -> {b}\n" for a, b in edges))
            solve(f"`hackenbush-tree`, {VERTICES:,} vertices, {name}", "hackenbush-tree:0", path)
