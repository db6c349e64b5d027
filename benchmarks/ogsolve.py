"""Piotr Beling's ogsolve as a contestant, where it is on PATH."""

import re
import shutil
import subprocess

import numpy as np

PATH = shutil.which("ogsolve")
METHODS = ("naive", "rc", "rcs", "rc2", "rc2s")
_UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


def contestant(code, size, method, timeout=None):
    """Its own calculation time, and its checksum of the values."""

    def run():
        command = [PATH, code, "-n", str(size), "-m", method]
        try:
            output = subprocess.check_output(command, text=True, timeout=timeout)
        except subprocess.TimeoutExpired:
            return float("inf"), None
        number, unit = re.search(r"calculation time: ([\d.]+)(\w+)", output).groups()
        return float(number) * _UNITS[unit], int(re.search(r"checksum: (\w+)", output)[1], 16)

    return run


def best_method(code, size):
    """Each method gets as long as the best so far."""
    times = {}
    for method in METHODS[::-1]:
        times[method] = contestant(code, size, method, min(times.values(), default=60) + 0.2)()[0]
    return min(times, key=times.get)


def checksum(values):
    """Fletcher's sums modulo 2^16, as ogsolve prints them."""
    running = np.cumsum(values, dtype=np.uint16)
    return int(running.sum(dtype=np.uint16)) << 16 | int(running[-1])
