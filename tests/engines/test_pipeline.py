"""The short way through Numba's compiler means what the long way does."""

import gc

import numba
import numpy as np
import pytest
from numba import types
from numba.core.errors import TypingError

from grundy.core.compiling import building_kernel
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.pipeline import KernelCompiler
from grundy.engines.kernels.vectors import clear, intrinsic, stack_words

uncached = numba.njit(pipeline_class=KernelCompiler, _nrt=False, error_model="numpy")


def mixed(grid, row, small, signed):
    grid[-1, signed] = row[small] + row[signed] * 300
    grid[small, 0] += signed // 2 + signed % 5 + (signed >> 1) - (small << 7 ^ signed)
    row[-1] = signed
    return min(small, signed), max(small, signed), max(small, 0.5), int(small > signed), int(-2.5)


def test_integers_and_items_are_as_numba_has_them():
    results = []
    for compiled in numba.njit(mixed), uncached(mixed):
        grid, row = np.arange(24, dtype=np.int32).reshape(3, 8), np.arange(250, 255, dtype=np.uint8)
        returned = compiled(grid[:, ::2], row, np.uint8(1), np.int16(-3))
        results.append((repr(returned), grid.tolist(), row.tolist()))
    assert results[0] == results[1]
    assert results[0][0] == "(-3, 1, 1.0, 1, -2)"


def test_one_version_of_a_helper_serves_all_constants():
    twice = helper(lambda number: 2 * number)
    assert uncached(lambda number: twice(1) + twice(2) + twice(number))(4) == 14
    assert len(twice.overloads) == 1


def test_room_without_an_allocator():
    def total(rows):
        words = stack_words(3)
        clear(words)
        clear(rows[1])
        words[-1] = 5
        return len(words), words[0] + words[1] + words[2]

    rows = np.ones((3, 2), np.uint16)
    assert uncached(total)(rows) == (3, 5)
    assert rows.tolist() == [[1, 1], [0, 0], [1, 1]]


def test_compiling_is_announced_until_it_ends_even_badly():
    announced, inner = [], helper(lambda: 1)

    @intrinsic
    def watch(_, number):
        announced.append(building_kernel.is_set())
        return types.void(number), lambda site: None

    uncached(lambda: watch(inner()))()
    with pytest.raises(TypingError):
        uncached(lambda: watch(inner()).nothing)()
    assert set(announced) == {True}
    assert not building_kernel.is_set()
    assert gc.isenabled()
