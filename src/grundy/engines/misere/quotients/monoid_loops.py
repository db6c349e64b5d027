"""The loops that build a monoid. They run as they stand, or compiled by `loops_kernel`.

Sums are ordered by their last component, then by the one before it, and so on. Every move goes
down in that order. Elements are numbered in the order of their least sums, from the identity, 0.
"""

from collections.abc import MutableSequence
from typing import NamedTuple

Ints = MutableSequence[int]

# In `Options.words`, this opens a record of all the splits of a number into two heaps.
HALVINGS = -1
# How many such records have their classes remembered, each in 3 cells and one for each element.
RECENT_SLOTS = 8
# Changes no index, but shows the compiler that it is not negative.
_INDEX = (1 << 31) - 1


class Options(NamedTuple):
    """The options of component c are the records in `words[starts[c]:stops[c]]`.

    A record is a number of parts and then those components. Or it is HALVINGS, the place in `words`
    of the component of each heap, the total of the two parts, and the most that the smaller may be.
    """

    starts: Ints
    stops: Ints
    words: Ints


class Product(NamedTuple):
    """The direct product of two monoids. An element is `first << shift | second`."""

    order: int
    table: Ints
    shift: int
    second_order: int
    second_table: Ints


class LeastSums(NamedTuple):
    """Each element reached: its least sum is that of `parent`, and then the component `last`."""

    element: Ints
    parent: Ints
    last: Ints
    # One more than the number of each element of the product, or 0 where it was not reached.
    place: Ints


def times(monoid: Product, x: int, y: int) -> int:
    shift = monoid.shift
    if not shift:
        return monoid.table[(x * monoid.order + y) & _INDEX]
    low = (1 << shift) - 1
    first = monoid.table[(x >> shift) * monoid.order + (y >> shift)]
    return first << shift | monoid.second_table[(x & low) * monoid.second_order + (y & low)]


def halving_class(words: Ints, at: int, part: int, monoid: Product, classes: Ints) -> int:
    """The class of one split of the record at `at`."""
    row, total = words[at + 1], words[at + 2]
    smaller, larger = words[(row + part) & _INDEX], words[(row + total - part) & _INDEX]
    return times(monoid, classes[smaller & _INDEX], classes[larger & _INDEX]) & _INDEX


def remember_halvings(words: Ints, at: int, monoid: Product, classes: Ints, recent: Ints) -> int:
    """Where in `recent` the classes of a record's splits are marked. Near heaps share records."""
    slot = words[at + 2] % RECENT_SLOTS * (3 + monoid.order)
    marks = slot + 3
    if (
        recent[slot] != words[at + 1]
        or recent[slot + 1] != words[at + 2]
        or recent[slot + 2] != words[at + 3]
    ):
        for place in range(3 + monoid.order):
            recent[slot + place] = words[at + 1 + place] if place < 3 else 0
        for part in range(1, words[at + 3] + 1):
            recent[(marks + halving_class(words, at, part, monoid, classes)) & _INDEX] = 1
    return marks


def option_classes(
    options: Options, component: int, monoid: Product, classes: Ints, seen: Ints, found: Ints,
    recent: Ints,
) -> int:  # fmt: skip
    """Put the distinct classes of a component's options in `found`, and say how many there are.

    `seen` is all 0, before and after. `recent` is kept from call to call, or else is empty.
    """
    words, at, count = options.words, options.starts[component], 0
    while at < options.stops[component]:
        if words[at] == HALVINGS:
            long = len(recent) > 0 and words[at + 3] > monoid.order
            marks = remember_halvings(words, at, monoid, classes, recent) if long else 0
            for step in range(monoid.order if long else words[at + 3]):
                x = step if long else halving_class(words, at, step + 1, monoid, classes)
                if not seen[x] and (not long or recent[marks + x]):
                    seen[x], found[count] = 1, x
                    count += 1
            at += 4
            continue
        x = 0
        for place in range(at + 1, at + 1 + words[at]):
            x = times(monoid, x, classes[words[place]])
        if not seen[x]:
            seen[x], found[count] = 1, x
            count += 1
        at += 1 + words[at]
    for place in range(count):
        seen[found[place]] = 0
    return count


def find_least_sums(monoid: Product, classes: Ints, sums: LeastSums) -> int:
    """List the submonoid that the components generate, and return its order."""
    element, parent, last, place = sums
    place[0], count = 1, 1
    for component in range(len(classes)):
        if place[classes[component]]:
            continue
        source = 0
        while source < count:
            x = times(monoid, classes[component], element[source])
            if not place[x]:
                element[count], parent[count], last[count] = x, source, component
                count += 1
                place[x] = count
            source += 1
    return count


def label(monoid: Product, classes: Ints, sums: LeastSums, moves: Options, losing: Ints) -> None:
    """Mark each element but the identity whose least sum has no move to a marked one.

    Here `moves.words` holds just the classes of each generator's options.
    """
    element, parent, last, place = sums
    for number in range(1, len(losing)):
        prefix, rest, previous, wins = number, 0, -1, False
        while prefix and not wins:
            component, prefix = last[prefix], parent[prefix]
            if component != previous:
                others = times(monoid, element[prefix], rest)
                for at in range(moves.starts[component], moves.stops[component]):
                    if losing[place[times(monoid, others, moves.words[at])] - 1]:
                        wins = True
                        break
            rest, previous = times(monoid, classes[component], rest), component
        losing[number] = 0 if wins else 1


def find_actions(
    monoid: Product, generators: Ints, sums: LeastSums, count: int, actions: Ints
) -> None:
    """Row g of `actions` multiplies each of the elements reached by generator g."""
    for row in range(len(generators)):
        for number in range(count):
            x = times(monoid, generators[row], sums.element[number])
            actions[row * count + number] = sums.place[x] - 1


def merge(actions: Ints, losing: Ints, block: Ints, scratch: Ints) -> int:
    """Give one `block` to the elements that no sum separates, and return how many blocks there are.

    The actions commute, so a partition that one of them respects still does so once another has
    refined it. Each is therefore taken only once, and squared until it separates nothing more.
    `scratch` has six cells for each element.
    """
    count = len(losing)
    step, fresh, head, link, owner, name = 0, count, 2 * count, 3 * count, 4 * count, 5 * count
    blocks = 1
    for x in range(count):
        block[x] = losing[x]
        blocks = max(blocks, losing[x] + 1)
    for row in range(len(actions) // count):
        for x in range(count):
            scratch[step + x] = actions[row * count + x]
        while True:
            for b in range(blocks):
                scratch[head + b] = scratch[owner + b] = -1
            for x in range(count):
                scratch[link + x], scratch[head + block[x]] = scratch[head + block[x]], x
            named = 0
            for b in range(blocks):
                x = scratch[head + b]
                while x >= 0:
                    image = block[scratch[step + x]]
                    if scratch[owner + image] != b:
                        scratch[owner + image], scratch[name + image] = b, named
                        named += 1
                    scratch[fresh + x], x = scratch[name + image], scratch[link + x]
            if named == blocks:
                break
            blocks = named
            for x in range(count):
                block[x], scratch[link + x] = scratch[fresh + x], scratch[step + scratch[step + x]]
            for x in range(count):
                scratch[step + x] = scratch[link + x]
    # Number the blocks by their first members, which `scratch` then lists.
    for b in range(blocks):
        scratch[name + b] = -1
    named = 0
    for x in range(count):
        if scratch[name + block[x]] < 0:
            scratch[name + block[x]], scratch[named] = named, x
            named += 1
        block[x] = scratch[name + block[x]]
    return blocks


def merge_actions(actions: Ints, block: Ints, members: Ints, merged: Ints) -> None:
    """The actions on the blocks, given a member of each."""
    count, order = len(block), len(members)
    for row in range(len(actions) // count):
        for x in range(order):
            merged[row * order + x] = block[actions[row * count + members[x]]]


def multiply_out(
    actions: Ints, parent: Ints, row_of: Ints, table: Ints, start: int, stop: int
) -> None:
    """Fill rows of the table. Element x is `parent[x]` times the generator of row `row_of[x]`."""
    order = len(parent)
    for x in range(start, stop):
        source, action = parent[x] * order, row_of[x] * order
        for y in range(order):
            table[x * order + y] = actions[action + table[source + y]] if x else y
