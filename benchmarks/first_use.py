"""Whole processes with an empty cache of kernels, and then again with what they left in it."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.timing import GRUNDY, header, processor_time, row

CASES = [
    "solve officers 1e6",
    "table 0.6 1e5",
    "solve 0.007 1e5",
    "table 0.3f 4000",
    "solve take:squares 1e6",
    "solve cram 5x7",
    "solve grundys 90 --misere",
    "solve officers 8000",
    "pattern 0.156",
    "solve take:squares 60000",
    "solve cram 4x5",
    "solve grundys 60 --misere",
]


def main():
    header("command", "kernels compiled", "first time, s", "second time, s")
    for line in CASES:
        runs = []
        for _ in range(2):
            with (
                tempfile.TemporaryDirectory() as cache,
                patch.dict(os.environ, NUMBA_CACHE_DIR=cache),
            ):
                (first, cold), (second, warm) = (
                    processor_time(*GRUNDY, *line.split(), "--threads", "1") for _ in range(2)
                )
                assert cold == warm
                runs.append((len([*Path(cache).rglob("*.nbc")]), first, second))
        row(f"`{line}`", *map(min, zip(*runs, strict=True)))
