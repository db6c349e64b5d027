"""The loops of the finite check. They run as they stand, or compiled by `loops_kernel`.

A *context* is the class of the rest of a sum. A component is *stuck* in a context if the whole sum
is called N, and yet no move in that component leads to P. The labels are right exactly when no
move leads from P to P, and no sum has all its components stuck.

Say that (x, z) is *reached* if some sum of class x has every component stuck once z is added. Then
(x·y, z) is reached if (x, y·z) is, and a component of class y is stuck in x·z. So the second
condition is a search among pairs of elements, which fails if it reaches some (x, identity).
"""

from typing import NamedTuple

from grundy.engines.misere.quotients.monoid_loops import Ints, Options, Product, option_classes

# A set of elements is a row of words. Half of each is used, so that none is ever negative.
WORD_SHIFT, WORD_MASK = 5, 31
# Whether a component with no clash is stuck anywhere that no earlier one of its class is.
REPEAT, NEW = -1, -2


class Check(NamedTuple):
    order: int
    table: Ints
    # The words in a set.
    width: int
    # For each element x, the set of the z with x·z in P.
    partners: Ints
    # For each component, the set of contexts in which it is stuck.
    stuck: Ints
    # At x * order + z, the step at which the pair was first reached, or 0.
    reached: Ints
    # For each x, the last step that reached some (x, z), or 0.
    touched: Ints
    # For `option_classes`.
    recent: Ints


def is_stuck(check: Check, component: int, context: int) -> int:
    word = check.stuck[component * check.width + (context >> WORD_SHIFT)]
    return word >> (context & WORD_MASK) & 1


def find_partners(check: Check, losing: Ints, start: int, stop: int) -> None:
    order, table, width = check.order, check.table, check.width
    for x in range(start, stop):
        for word in range(width):
            bits, first = 0, word << WORD_SHIFT
            for z in range(first, min(order, first + WORD_MASK + 1)):
                bits |= losing[table[x * order + z]] << (z - first)
            check.partners[x * width + word] = bits


def find_wins(check: Check, component: int, found: Ints, count: int) -> None:
    """Put in a component's row of `stuck` the contexts where one of some options is P."""
    width = check.width
    for word in range(width):
        check.stuck[component * width + word] = 0
    for place in range(count):
        for word in range(width):
            check.stuck[component * width + word] |= check.partners[found[place] * width + word]


def clash(check: Check, component: int, x: int) -> int:
    """After `find_wins`: the least context where the class x moves from P to P, or -1."""
    width = check.width
    for word in range(width):
        both = check.stuck[component * width + word] & check.partners[x * width + word]
        if both:
            context = word << WORD_SHIFT
            while not both >> (context & WORD_MASK) & 1:
                context += 1
            return context
    return -1


def turn_wins_to_stuck(check: Check, component: int, x: int) -> None:
    """Its own inverse, where the component of class x has no `clash`."""
    width = check.width
    for word in range(width):
        everything = (1 << min(WORD_MASK + 1, check.order - (word << WORD_SHIFT))) - 1
        check.stuck[component * width + word] ^= everything & ~check.partners[x * width + word]


def find_stuck(
    check: Check, options: Options, monoid: Product, classes: Ints, start: int, stop: int,
    scratch: Ints, found: Ints, stuck_before: Ints, verdicts: Ints,
) -> None:  # fmt: skip
    """Fill in some components' rows of `stuck`, and their `verdicts`: a `clash`, NEW or REPEAT.

    `stuck_before` gathers, for each class, the contexts where some component of it is stuck.
    """
    width = check.width
    for component in range(start, stop):
        x = classes[component]
        count = option_classes(options, component, monoid, classes, scratch, found, check.recent)
        find_wins(check, component, found, count)
        context = clash(check, component, x)
        verdicts[component] = REPEAT if context < 0 else context
        if count:  # otherwise it adds nothing to any sum, and is left out
            turn_wins_to_stuck(check, component, x)
        for word in range(width if context < 0 else 0):
            if check.stuck[component * width + word] & ~stuck_before[x * width + word]:
                stuck_before[x * width + word] |= check.stuck[component * width + word]
                verdicts[component] = NEW


def adds_nothing(check: Check, component: int, x: int) -> bool:
    """Whether earlier sums of class x are stuck wherever the component is: the misère mex rule."""
    for z in range(check.order):
        if is_stuck(check, component, z) and not check.reached[x * check.order + z]:
            return False
    return True


def spread(check: Check, component: int, y: int, contexts: Ints, step: int, first: bool) -> bool:
    """Add a copy of a component of class y to the sums reached, and say if any pair is new.

    The `first` copy goes on every sum, and each later one on those of the step before.
    Only the pairs whose second element is in `contexts` are sought.
    """
    order, table, reached, touched = check.order, check.table, check.reached, check.touched
    since, grew = 1 if first else step - 1, False
    for x in range(order):
        if touched[x] < since:
            continue
        row, target = x * order, table[y * order + x]
        for z in contexts:
            if (
                since <= reached[row + table[y * order + z]] < step
                and not reached[target * order + z]
                and is_stuck(check, component, table[row + z])
            ):
                reached[target * order + z] = touched[target] = step
                grew = True
    for z in range(order if first else 0):
        if is_stuck(check, component, z) and not reached[y * order + z]:
            reached[y * order + z] = touched[y] = step
            grew = True
    return grew


def has_failed(check: Check) -> bool:
    for x in range(check.order):  # noqa: SIM110 (Numba takes no generator)
        if check.reached[x * check.order]:
            return True
    return False


def least_failure(check: Check, classes: Ints, added_at: Ints, scratch: Ints, found: Ints) -> int:
    """Put in `found` the least sum whose components are all stuck, last first. Returns its length.

    `added_at` gives the component of each step, and `scratch` has two cells for each element.
    """
    order, table, reached = check.order, check.table, check.reached
    # The classes that the rest of the sum may have are marked in one half of `scratch`.
    marks, z, count = 0, 0, 0
    for x in range(order):
        scratch[x] = 1 if reached[x * order] else 0
    while True:
        step = len(added_at)
        for x in range(order):
            if scratch[marks + x]:
                step = min(step, reached[x * order + z])
        component = found[count] = added_at[step]
        y, count = classes[component], count + 1
        if scratch[marks + y] and is_stuck(check, component, z):
            return count
        for x in range(order):
            fits = (
                scratch[marks + table[y * order + x]] and reached[x * order + table[y * order + z]]
            )
            scratch[order - marks + x] = is_stuck(check, component, table[z * order + x]) * (
                fits > 0
            )
        marks, z = order - marks, table[y * order + z]


def fits_once(check: Check, component: int, x: int) -> bool:
    """Whether no sum with one copy of the component, taken as of class x, is all stuck."""
    for z in range(check.order):
        if is_stuck(check, component, z) and (not z or check.reached[z * check.order + x]):
            return False
    return True


def extend(
    check: Check, options: Options, monoid: Product, classes: Ints, start: int, stop: int,
    scratch: Ints, found: Ints,
) -> int:  # fmt: skip
    """Give classes to components for as long as the mex rule does, and return where that ends.

    The component there is given the only class that it may have, or -1 if there is none.
    """
    for component in range(start, stop):
        count = option_classes(options, component, monoid, classes, scratch, found, check.recent)
        find_wins(check, component, found, count)
        classes[component] = -1 if count else 0
        for x in range(check.order if count else 0):
            if clash(check, component, x) < 0:
                turn_wins_to_stuck(check, component, x)
                if fits_once(check, component, x):
                    classes[component] = x
                    break
                turn_wins_to_stuck(check, component, x)
        if classes[component] < 0 or not adds_nothing(check, component, classes[component]):
            return component
    return stop
