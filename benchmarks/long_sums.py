"""Long sums and long batches, each as a whole process. An argument divides the sizes."""

import re
import sys
import tempfile
from pathlib import Path
from random import Random

import grundy
from benchmarks import counting, paper_rules
from benchmarks.timing import GRUNDY, header, processor_time, row

BIG = 10**18


def castles(n, last, *, x, y, z):
    """Three kinds of attack, of which only the first may be repeated."""
    if n:
        for kind, amount in enumerate((x, y, z)):
            if kind == 0 or kind != last:
                yield grundy.move(f"kind {kind}", (max(0, n - amount), kind))


def cows(n, *, k):
    """Take one, or turn an even heap into k of half its size."""
    if n:
        yield n - 1
        if n % 2 == 0:
            yield grundy.split(*[n // 2] * k)


def window(n):
    """Leave from a seventh to four fifths of the heap, or now and then a little more."""
    yield range(n // 7, n - n // 5)
    if n % 11 == 3:
        yield n - n // 7 - 1


def cases():
    """Each has a game, the number of lines and of components in one, and what makes a component."""
    draw = Random(0).randrange

    def heap(top, suffix=""):
        return lambda: f"{draw(1, top)}{suffix}"

    def run(top):
        return lambda: f"{(first := draw(1, top))}..{first + draw(top)}"

    attacks = f"{__file__}:castles:x=1,y=3,z=4"
    yield attacks, 1, 300_000, heap(BIG, ",0")
    yield "take:squares", 1, 10**5, heap(10**5)
    yield "kayles", 1, 10**7, heap(10**9)
    yield f"{__file__}:window", 1, 10**5, heap(10**4)
    yield f"{__file__}:cows:k=1e9", 1, 10**5, heap(10**9)
    yield f"{counting.__file__}:thirds", 1, 10**5, heap(10**9)
    yield f"{paper_rules.__file__}:banned", 1, 2 * 10**5, heap(BIG)
    yield "grundys", 1, 10**5, heap(10**5)
    yield "take:proper_divisors", 1, 10**5, heap(10**5)
    yield "nim", 1, 10**5, run(10**16)
    yield "kayles", 1, 10**4, run(10**16)
    for game, component in (
        ("nim", heap(10**9)),
        ("take:1,3,4", heap(BIG)),
        (attacks, heap(BIG, ",0")),
        ("nim --misere", heap(10**9)),
        ("kayles", heap(10**9)),
        ("take:squares", heap(10**4)),
    ):
        yield game, 10**5, 2, component
    yield "wythoff", 10**5, 1, lambda: f"{draw(10**9)},{draw(10**9)}"
    yield "staircase", 10**5, 1, lambda: ",".join(str(draw(1000)) for _ in range(5))


def main(divisor=1):
    header("game", "lines", "components", "processor seconds", "last answer")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sums.txt")
        for game, lines, count, component in cases():
            lines, count = (lines // divisor, count) if lines > 1 else (1, count // divisor)
            sums = (" ".join(component() for _ in range(count)) for _ in range(lines))
            path.write_text("\n".join(sums))
            name, *flags = re.split(" (?=--)", game)
            seconds, output = processor_time(*GRUNDY, "solve", name, *flags, "--batch", path)
            answer = " ".join(output.splitlines()[-1].split("\t")[:4])
            row(game.rpartition(".py:")[2], lines, count, seconds, answer[:200])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
