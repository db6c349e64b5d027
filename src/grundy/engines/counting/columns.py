"""Count rows of heaps whose binary columns each hold a multiple of m ones, perhaps with a total.

The bits are chosen from the highest. Heaps with the same bounds on their remaining bits are alike,
so only how many of them get a one matters.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import comb
from typing import NamedTuple

from grundy.engines.counting.work import Work


class Kind(NamedTuple):
    """The bounds of a heap, and whether its ones count towards the columns."""

    least: int
    most: int
    counted: bool


Heaps = frozenset[tuple[Kind, int]]
# The ways to each pair: the ones that the total still needs here, and the column's residue.
Ways = dict[tuple[int, int], int]
_STEP = 250


class BalancedRows:
    def __init__(self, modulus: int, total: int | None, work: Work) -> None:
        self.modulus, self.total, self.work = modulus, total, work
        self._known: dict[tuple[Heaps, int | None], int] = {}

    def count(self, heaps: Mapping[Kind, int]) -> int:
        """How many rows are balanced, with so many heaps of each kind in fixed places."""
        total, kinds, factor = self.total, Counter[Kind](), 1
        for kind, times in heaps.items():
            least, most, counted = kind
            if counted:
                kinds[kind] += times
            elif total is None:
                self.work.spend(times * most.bit_length() * 100)
                factor *= (most - least + 1) ** times
            else:
                kinds[Kind(0, most - least, False)] += times
                total -= least * times
        return factor * self._allowing_zeros(+kinds, total)

    def _allowing_zeros(self, kinds: Counter[Kind], total: int | None) -> int:
        """An empty heap changes nothing, so inclusion and exclusion removes a lower bound of 1."""
        kind = next((kind for kind in kinds if kind.least == 1), None)
        if kind is None:
            if (key := (frozenset(kinds.items()), total)) not in self._known:
                self._known[key] = self._by_columns(kinds, total)
            return self._known[key]
        times, wider = kinds[kind], kind._replace(least=0)
        others, found = kinds - Counter({kind: times}), 0
        for empty in range(times + 1):
            ways = self._allowing_zeros(others + Counter({wider: times - empty}), total)
            found += (-1) ** empty * comb(times, empty) * ways
        return found

    def _by_columns(self, kinds: Counter[Kind], total: int | None) -> int:
        if total is not None:
            if total < 0 or any(kind.least > total for kind in kinds):
                return 0
            full, bounded = (1 << total.bit_length()) - 1, Counter[Kind]()
            for kind, times in kinds.items():
                bounded[kind._replace(most=full) if kind.most >= total else kind] += times
            kinds = bounded
        bits = max([total or 0, *(kind.most for kind in kinds)]).bit_length()
        states: dict[Heaps, Ways] = {frozenset(kinds.items()): {(0, 0): 1}}
        for bit in reversed(range(bits)):
            digit = (total or 0) >> bit & 1
            doubled = {
                heaps: {(2 * needed + digit, 0): n for (needed, _), n in ways.items()}
                for heaps, ways in states.items()
            }
            # The lower columns can't make up for as many ones as there are heaps.
            most = max(kinds.total() - 1, 0)
            states = {
                heaps: kept
                for heaps, ways in self._column(doubled, 1 << bit).items()
                if (kept := {at: n for at, n in ways.items() if at[0] <= most and not at[1]})
            }
        return sum(ways.get((0, 0), 0) for ways in states.values())

    def _column(self, states: dict[Heaps, Ways], half: int) -> dict[Heaps, Ways]:
        """Give each heap that can have a one here its bit, a kind at a time."""
        kinds = {kind for heaps in states for kind, _ in heaps if kind.most >= half}
        for kind in sorted(kinds):
            after: dict[Heaps, Ways] = defaultdict(lambda: defaultdict(int))
            for heaps, ways in states.items():
                for changed, ones, choices in self._choices(heaps, kind, half, ways):
                    into, used = after[changed], ones * (self.total is not None)
                    ones *= kind.counted
                    for (needed, residue), n in ways.items():
                        if needed >= used:
                            into[needed - used, (residue + ones) % self.modulus] += n * choices
            states = {heaps: ways for heaps, ways in after.items() if ways}
        return states

    def _choices(
        self, heaps: Heaps, kind: Kind, half: int, ways: Ways
    ) -> Iterator[tuple[Heaps, int, int]]:
        """What the heaps become, how many of a kind get a one, and in how many ways."""
        others = Counter(dict(heaps))
        times = others.pop(kind, 0)
        low = kind._replace(most=half - 1)
        high = kind._replace(least=max(kind.least - half, 0), most=kind.most - half)
        first = times if kind.least >= half else 0
        last = times if self.total is None else min(times, max(ways)[0])
        self.work.spend(_STEP * (last + 1) * (len(ways) + 10) * (1 + times // 200))
        choices, changed = 1, None
        for ones in range(first, last + 1):
            if changed is None or low != high:
                each = others.copy()
                each[low] += times - ones
                each[high] += ones
                changed = frozenset(item for item in each.items() if item[1])
            yield changed, ones, choices
            choices = choices * (times - ones) // (ones + 1)
