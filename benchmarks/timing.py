"""Timing on a machine that others share: rivals take turns, and each keeps its best run."""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

GRUNDY = [sys.executable, "-m", "grundy"]
# A child inherits its parent's peak memory, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_BUILT = tempfile.TemporaryDirectory()


def timed(work):
    """A contestant made of a function: it returns its seconds and its result."""

    def contestant():
        started = time.perf_counter()
        result = work()
        return time.perf_counter() - started, result

    return contestant


def process(*command, **options):
    """A contestant that is a whole process. Its result is what it prints."""
    return timed(lambda: subprocess.run(command, capture_output=True, check=True, **options).stdout)


def processor_time(*command):
    """The processor seconds of a whole process, and what it prints."""

    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    return used() - before, output


def best(*contestants, rounds=3):
    """Each contestant's least seconds, and its result."""
    runs = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [min(own, key=lambda run: run[0]) for own in zip(*runs, strict=True)]


@contextmanager
def clocked(module, name):
    """The seconds of each call of a function, in a list that grows."""
    function, seconds = getattr(module, name), []

    def call(*arguments):
        started = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - started)
        return result

    with patch.object(module, name, call):
        yield seconds


def measured_process(*command):
    """Seconds, peak bytes and output of one run."""
    run = process(sys.executable, "-c", _MEASURE, *command, text=True)
    seconds, output = run()
    output, _, peak = output.rstrip().rpartition("\n")
    return seconds, int(peak) * 1024, output


@cache
def _build(name):
    program = Path(_BUILT.name, name)
    subprocess.run(
        ["g++", "-O2", Path(__file__).parent / "cpp" / f"{name}.cpp", "-o", program], check=True
    )
    return program


def cpp(name, *arguments):
    """A contestant written in C++. It prints its own seconds and a checksum."""

    def contestant():
        seconds, checksum = subprocess.check_output([_build(name), *map(str, arguments)]).split()
        return float(seconds), int(checksum)

    return contestant


def header(*names):
    print(f"| {' | '.join(names)} |\n|{'---|' * len(names)}")


def row(*cells):
    texts = (
        f"{cell:.3g}"
        if isinstance(cell, float) and cell < 1000
        else f"{cell:,.0f}"
        if isinstance(cell, float)
        else str(cell)
        for cell in cells
    )
    print(f"| {' | '.join(texts)} |", flush=True)
