"""Monoids that may be the quotient, and how a wrong one is repaired."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from math import lcm, prod
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.engines.misere.quotients import monoid_loops as loops
from grundy.engines.misere.quotients.components import Components
from grundy.engines.misere.quotients.meter import STEPS_AT_ONCE, Meter, zeros
from grundy.engines.misere.quotients.monoid_loops import Ints, LeastSums, Options, Product

# Elements are stored in 16 bits.
LARGEST_ORDER = 32767
# For each pair of elements: the tables of two monoids and the pairs reached in each, and sets.
_BYTES_A_PAIR = 9
_BYTES_AN_ELEMENT = 120


class Cyclic(NamedTuple):
    """The monoid of the powers of t, where t^(index + period) = t^index."""

    index: int  # type: ignore[assignment]
    period: int

    @property
    def order(self) -> int:
        return self.index + self.period

    def reduced(self, exponent: int) -> int:
        return (
            exponent
            if exponent < self.index
            else self.index + (exponent - self.index) % self.period
        )


class Candidate:
    """A commutative monoid with some losing elements, and a class for each of the first components.

    The least sum of element x is that of `parent[x]`, and then the component `last[x]`.
    """

    def __init__(self, table: Ints, losing: Ints, classes: Ints, parent: Ints, last: Ints) -> None:
        self.order, self.table, self.losing, self.classes = len(losing), table, losing, classes
        self.parent, self.last = parent, last

    @cached_property
    def plain(self) -> Product:
        """The monoid as the loops take it."""
        return Product(self.order, self.table, 0, 1, zeros(1))

    def times(self, x: int, y: int) -> int:
        return self.table[x * self.order + y]

    def product(self, elements: Iterable[int]) -> int:
        total = 0
        for x in elements:
            total = self.table[total * self.order + x]
        return total

    def powers(self, x: int) -> tuple[list[int], Cyclic]:
        """The distinct powers of an element, from the identity, and how they repeat."""
        exponents, power = {0: 0}, x
        while power not in exponents:
            exponents[power], power = len(exponents), self.times(power, x)
        return list(exponents), Cyclic(exponents[power], len(exponents) - exponents[power])

    def power(self, x: int, exponent: int) -> int:
        powers, cyclic = self.powers(x)
        return powers[cyclic.reduced(exponent)]

    def least_sum(self, x: int) -> list[int]:
        return _spelled(self.parent, self.last, x)


def trivial() -> Candidate:
    """The quotient of no components at all."""
    return Candidate(zeros(1, "h"), zeros(1, "b"), zeros(0), zeros(1), zeros(1))


def least_sums(monoid: Product, classes: Ints, meter: Meter) -> tuple[LeastSums, int]:
    """The submonoid that some classes generate, and its order."""
    most = monoid.order * monoid.second_order
    meter.require(most * _BYTES_AN_ELEMENT, f"a monoid of order {most:,}")
    sums = LeastSums(zeros(most), zeros(most), zeros(most), zeros(monoid.order << monoid.shift))
    return sums, meter.loop(loops.find_least_sums, 3 * most + len(classes))(monoid, classes, sums)


def with_a_component(old: Candidate, components: Components, meter: Meter) -> Candidate:
    """A first guess, once the next component has no class in a verified quotient."""
    return _refined(old, {len(old.classes): Cyclic(2, 2)}, components, meter)


def repaired(
    old: Candidate, failure: Sequence[int], components: Components, meter: Meter
) -> Candidate:
    """A candidate that is right about the least sum that `old` is wrong about, and all before it.

    Some of that sum's components are counted apart from the monoid: as few as make the sum the
    least of its class, so that it is labelled by its own moves.
    """
    counts, counters = Counter(failure), {}
    for component, count in counts.items():
        present = old.powers(old.classes[component])[1]
        index = max(present.index, count - 1)
        # A count that keeps rising may be the sign of a longer period.
        period = 2 if index < 8 else (index - 4) // 2 * 2
        counters[component] = Cyclic(index, lcm(period, present.period))
    for size in range(1, len(counts)):
        for apart in combinations(counts, size):
            classes = old.classes[:]
            for component in apart:
                classes[component] = 0
            rest = [component for component in failure if component not in apart]
            sums, _ = least_sums(old.plain, classes, meter)
            place = sums.place[old.product(classes[component] for component in rest)] - 1
            if _spelled(sums.parent, sums.last, place) == rest:
                return _refined(old, {c: counters[c] for c in apart}, components, meter)
    return _refined(old, counters, components, meter)


def restricted(old: Candidate, count: int, meter: Meter) -> Candidate:
    """The quotient of the first few components of a verified one."""
    sums, order = least_sums(old.plain, classes := old.classes[:count], meter)
    losing = array("b", map(old.losing.__getitem__, sums.element[:order]))
    return _reduced(old.plain, classes, sums, losing, meter)


def multiplied_out(actions: Ints, parent: Ints, row_of: Ints, meter: Meter) -> Ints:
    """The table of a monoid, from its generators' actions."""
    order = len(parent)
    if order > LARGEST_ORDER:
        raise Infeasible(f"a monoid of order {order:,} is too large")
    meter.require(order * order * _BYTES_A_PAIR, f"a monoid of order {order:,}")
    table, rows = zeros(order * order, "h"), STEPS_AT_ONCE // order
    for start in range(0, order, rows):
        stop = min(order, start + rows)
        fill = meter.loop(loops.multiply_out, (stop - start) * order / 2)
        fill(actions, parent, row_of, table, start, stop)
    return table


def _spelled(parent: Ints, last: Ints, x: int) -> list[int]:
    found = []
    while x:
        found.append(last[x])
        x = parent[x]
    return found


def _refined(
    old: Candidate, counters: Mapping[int, Cyclic], components: Components, meter: Meter
) -> Candidate:
    """Give some components a cyclic monoid each, label every class by its least sum, and reduce."""
    size = prod(cyclic.order for cyclic in counters.values())
    meter.require(50 * size * size, f"a monoid of order {size:,}")
    meter.charge(100 * size * size)
    shift, table, units = (size - 1).bit_length(), [[0]], {}
    for component, cyclic in counters.items():
        units[component], exponents = len(table), range(cyclic.order)
        table = [
            [len(table) * cyclic.reduced(i + j) + x for j, x in product(exponents, row)]
            for i, row in product(exponents, table)
        ]
    monoid = Product(
        old.order, old.table, shift, size, array("i", [x for row in table for x in row])
    )
    classes = array("i", [x << shift for x in old.classes])
    for component, unit in units.items():
        classes[component : component + 1] = array("i", [unit])
    sums, order = least_sums(monoid, classes, meter)
    moves = Options(zeros(len(classes), "q"), zeros(len(classes), "q"), zeros(0))
    seen, found = zeros(len(sums.place)), zeros(len(sums.place))
    for component in dict.fromkeys(sums.last[1:order]):
        list_classes = meter.loop(loops.option_classes, 3 * components.sizes[component])
        count = list_classes(components.options, component, monoid, classes, seen, found, zeros(0))
        moves.starts[component] = len(moves.words)
        moves.words.extend(found[:count])
        moves.stops[component] = len(moves.words)
    losing = zeros(order, "b")
    meter.loop(loops.label, order * (10 + len(moves.words) / 8))(
        monoid, classes, sums, moves, losing
    )
    return _reduced(monoid, classes, sums, losing, meter)


def _reduced(
    monoid: Product, classes: Ints, sums: LeastSums, losing: Ints, meter: Meter
) -> Candidate:
    """Merge the elements that no sum separates."""
    count = len(losing)
    rows = {component: row for row, component in enumerate(dict.fromkeys(sums.last[1:count]))}
    generators = array("i", map(classes.__getitem__, rows))
    actions, block, scratch = zeros(len(rows) * count), zeros(count), zeros(6 * count)
    meter.loop(loops.find_actions, 3 * len(actions))(monoid, generators, sums, count, actions)
    order = meter.loop(loops.merge, 10 * len(actions))(actions, losing, block, scratch)
    members, merged = scratch[:order], zeros(len(rows) * order)
    meter.loop(loops.merge_actions, len(merged))(actions, block, members, merged)
    meter.charge(300 * (order + len(classes)))
    parent = array("i", [block[sums.parent[x]] for x in members])
    last = array("i", map(sums.last.__getitem__, members))
    row_of = array("i", [rows.get(component, 0) for component in last])
    return Candidate(
        multiplied_out(merged, parent, row_of, meter),
        array("b", map(losing.__getitem__, members)),
        array("i", [block[sums.place[x] - 1] for x in classes]),
        parent,
        last,
    )
