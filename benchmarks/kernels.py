"""How far each table kernel is from the rate at which one core reads its fastest cache."""

import numba
import numpy as np

from benchmarks.heaps import tabulating, warm_up
from benchmarks.timing import best, clocked, header, row, timed
from grundy.engines.codes import block_kernel, sparse_kernel, three_parts_kernel, witness_kernel
from grundy.engines.codes.parity_mask import best_mask
from grundy.engines.takes import sieve_kernel, subtraction_kernel


@numba.njit
def _read(words, rounds):
    total = 0
    for _ in range(rounds):
        for index in range(len(words)):
            total ^= words[index]
        words[0] += 1
    return total


def _cache_rate():
    """Bytes a nanosecond, from 16 KB that start on a cache line."""
    room = np.arange(2056)
    words = room[-room.ctypes.data % 64 // 8 :][:2048]
    ((seconds, _),) = best(timed(lambda: _read(words, 10**6)), rounds=4)
    return words.nbytes * 10**6 / seconds / 1e9


def _mask(values):
    size = 1 << int(values.max()).bit_length()
    counts = np.array([np.bincount(values[parity::2], minlength=size) for parity in (0, 1)])
    return best_mask(counts, None)


def _guess_bytes(values):
    """The two-byte rank of each rare heap's partner."""
    return 2 * _mask(values)[1]


def _verify_bytes(values):
    """A bit for each left part tried, where at best the commonest value's share of them hit."""
    witnesses = np.cumsum(_mask(values)[0].rare()[0])[values].mean()
    return witnesses * len(values) / np.bincount(values).max() / 8


def _bound_bytes(values):
    """Showing that a value is missing reads the whole table so far."""
    return len(values) / 2 * (1 if values.max() < 256 else 2)


def _triple_bytes(values):
    """A set of values for each smallest part, as the table's size stands at each heap."""
    sizes = 2 ** np.ceil(np.log2(np.maximum.accumulate(values) + 1.0)) / 8
    return (np.arange(len(values)) / 3 * sizes).mean()


def _square_bytes(values):
    """One value read, and one mark written, for each option."""
    return 2 * np.sqrt(np.arange(len(values))).astype(int).mean()


def _sieve_bytes(wins):
    """One mark for each move to a P-position."""
    return np.sqrt(len(wins) - 1 - np.flatnonzero(wins == 0)).astype(int).sum() / len(wins)


CASES = [
    (sparse_kernel, "guess", "0.6", 2**21, "values", _guess_bytes),
    (witness_kernel, "verify", "0.6", 2**21, "values", _verify_bytes),
    (block_kernel, "bound", "0.007", 2**17, "values", _bound_bytes),
    (three_parts_kernel, "tabulate", "0.3f", 2**14, "values", _triple_bytes),
    (subtraction_kernel, "tabulate", "take:squares", 2**20, "values", _square_bytes),
    (sieve_kernel, "sieve", "take:squares", 2**25, "outcomes", _sieve_bytes),
]


def main():
    warm_up()
    rate = _cache_rate()
    print(f"One core reads {rate:.0f} bytes a nanosecond from its fastest cache.\n")
    header("kernel", "table", "share of time", "ns a heap", "least bytes", "times the limit")
    for module, name, game, size, of, least_bytes in CASES:
        with clocked(module, name) as calls:
            seconds, values = tabulating(game, size, of=of)()
        each, least = sum(calls) / size * 1e9, float(least_bytes(values))
        kernel = f"`{module.__name__.rpartition('.')[2]}.{name}`"
        table = f"{game} to 2^{size.bit_length() - 1}"
        row(kernel, table, f"{sum(calls) / seconds:.0%}", each, least, each * rate / least)
