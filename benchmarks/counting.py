"""Counts at the limits of judge problems, each as a whole process."""

import json
import random
import tempfile
from pathlib import Path

import grundy
from benchmarks.timing import GRUNDY, header, process, row


def thirds(n):
    """An interval of length n keeps a third of itself, or the rest."""
    if n > 2:
        yield n // 3
        yield n - n // 3


def unequal(a, b, c):
    """Nim in which no two of the three heaps may be equal."""
    heaps = a, b, c
    if len(set(heaps)) < 3:
        yield grundy.WIN
    for place, heap in enumerate(heaps):
        for smaller in range(heap):
            if smaller not in heaps:
                yield (*heaps[:place], smaller, *heaps[place + 1 :])


def by_a_prime_power(n):
    """Divide by a power of one prime."""
    rest, prime = n, 2
    while rest > 1:
        prime, left = prime if prime * prime <= rest else rest, n
        while rest % prime == 0:
            rest, left = rest // prime, left // prime
            yield left
        prime += 1


# The game, the arguments, and the answers that are known from elsewhere.
CASES = [
    ("take:proper_divisors", "--heaps 3 --range 1..10^15 --mod 10^9+7", {"N": 863546703}),
    (
        "unequal",
        "--range 1..10^15,1..10^15,1..10^15 --where a<b<c --sum a+b+c --mod 10^9+7",
        {"P": 726404509, "sum": 19040023},
    ),
    ("thirds", "--heaps 1000 --range 1..10^9 --mod 10^9+7", {"P": 309382758}),
    ("nim", "--heaps 1..100 --sizes 3,5,7 --mod 998244353", {"N": 112184936}),
    ("nim", "--heaps 1..2*10^5 --sizes @FILE --mod 998244353", {}),
    ("nim", "--heaps 100 --range 1..10^4 --total 10^4 --mod 10^9+7", {}),
    ("staircase", "--heaps 100 --range 0..10^4 --total 10^4 --mod 10^9+7", {}),
    ("moore:3", "--heaps 100 --range 0..10^4 --total 10^4 --mod 10^9+7", {}),
    ("kayles", "--heaps 100 --range 0..10^4 --total 10^4 --mod 10^9+7", {}),
    ("euclid", "--range 1..10^18,1..10^18 --where a<b --sum a+b --mod 10^9+7", {}),
    ("wythoff", "--range 10^18,10^18 --where a<b --sum a*b --mod 10^9+7", {}),
    ("by_a_prime_power", "--heaps 3 --range 1..10^8 --mod 10^9+7", {}),
]


def main():
    header("game", "question", "certainty", "seconds")
    with tempfile.TemporaryDirectory() as folder:
        sizes = Path(folder, "sizes.txt")
        sizes.write_text(" ".join(map(str, random.Random(0).sample(range(1, 2**17), 2**16 - 1))))
        for name, question, known in CASES:
            game = f"{__file__}:{name}" if name in globals() else name
            arguments = [word.replace("FILE", str(sizes)) for word in question.split()]
            seconds, output = process(*GRUNDY, "count", game, *arguments, "--json")()
            answer = json.loads(output)
            assert known.items() <= answer.items(), (name, answer)
            row(name, f"`{question}`", answer["certainty"], seconds)
