import random
from array import array

import pytest

from grundy.engines.tables import periods


def _by_definition(items, tail):
    needle = items[tail:]
    places = [at for at in range(tail + 1) if items[at : at + len(needle)] == needle]
    if len(places) == 1:
        return None
    start, period = places[0], places[1] - places[0]
    while start and items[start - 1] == items[start - 1 + period]:
        start -= 1
    return start, period


@pytest.mark.parametrize("probe", [1, 3, 16, 4096])
@pytest.mark.parametrize(("kind", "symbols"), [("B", [0, 1]), ("H", [0, 1, 256, 257])])
def test_a_repeating_tail_is_found_however_often_its_probe_misleads(probe, kind, symbols):
    chance = random.Random(probe)
    for _ in range(500):
        lap = chance.choices(symbols, k=chance.randint(1, 12))
        items = array(kind, chance.choices(symbols, k=chance.randrange(30)) + lap * 40)
        del items[chance.randint(4, 80) :]
        tail = len(items) // 2
        found = periods.repeating_tail(
            items.tobytes(), items.itemsize, len(items), tail, probe=probe
        )
        assert found == _by_definition(items, tail), items
