import tracemalloc

import pytest

import grundy
from grundy.core.errors import LimitMet
from grundy.engines.tables.store import DenseStore


@pytest.mark.parametrize("count", [300, 20_000, 2_000_000])
def test_cells_survive_growth_and_widening(count):
    store = DenseStore(grundy.Budget())
    store.reserve(count, 0, 0)
    store.cells[:] = expected = bytes(range(100)) * (count // 100)
    first = store.cells
    for larger, value, typecode in (2 * count, 255, "B"), (0, 256, "H"), (0, 1 << 16, "I"):
        store.reserve(larger, value, count)
        assert (store.cells.format, len(store.cells)) == (typecode, 2 * count)
        assert store.array().astype("B").tobytes() == expected + bytes(count)
    assert first == expected


def test_a_table_near_the_limit_grows_in_place():
    store = DenseStore(grundy.Budget(memory_limit=1000))
    store.reserve(600, 0, 0)
    buffer = store.buffer
    store.reserve(1000, 0, 600)
    assert store.buffer is buffer and len(store.cells) == 1000
    with pytest.raises(LimitMet):
        store.reserve(1001, 0, 1000)


def test_an_interrupted_copy_leaves_the_old_cells():
    budget, count = grundy.Budget(), 20_000_000
    store = DenseStore(budget)
    store.reserve(count, 0, 0)
    store.cells[-1] = 7
    budget.cancel()
    with pytest.raises(KeyboardInterrupt):
        store.reserve(2 * count, 256, count)
    assert (store.cells.format, len(store.cells), store.cells[-1]) == ("B", count, 7)


def test_room_for_a_long_table_is_not_allocated_beforehand():
    store = DenseStore(grundy.Budget(memory_limit=1 << 30))
    tracemalloc.start()
    try:
        store.reserve(10**8, 0, 0)
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()
    assert store.cells[-1] == 0
