"""The functions of an exported program that answer one line: a sum, in NUMBERS."""

from grundy.core.cells import WINS_AT_ONCE
from grundy.ir import nodes as ir
from grundy.ir.plain_rule import PlainRules
from grundy.ir.routines import routines

MOST_STEPS = 2_000_000

# WORDS has, at the first number of each word of the line, how many commas join to it, plus one.
# A component's parameters start at GIVEN, and its coordinates at PLACES.
_ROUTINES = """
def components(size):
    count = 0
    given = 0
    place = {inputs}
    while place < size:
        if {inputs} and WORDS[place] == {inputs} + {width}:
            given = place
            place += {inputs}
        GIVEN[count] = given
        PLACES[count] = place
        place += {width}
        count += 1
    return count if place == size else -1

def say_move(component):
    putchar(32)
    print_number(component)
    for each in range(PARTS):
        for axis in range({width} + 1):
            number = LEFT[each * ({width} + 1) + axis]
            if axis < {width} or number > 1:
                putchar(32 if axis == 0 else 44 if axis < {width} else 42)
                print_number(number)

def answer(size):
    count = components(size)
    if count < 0:
        return putchar(63)
    total = 0
    large = 0
    instant = -1
    for index in range(count):
        value = law({component})
        if value == {win}:
            instant = index
        elif value < 0:
            return putchar(63)
        VALUES[index] = value
        total ^= value
        large += value > 1
    if instant >= 0:
        putchar(78); putchar(32); print_number(instant)
        putchar(32); putchar(119); putchar(105)
        return putchar(110)
    if total == {lost}:
        return putchar(80)
    putchar(78)
    steps = {steps}
    unsure = 0
    for index in range(count):
        value = VALUES[index]
        goal = {goal}
        if goal < value or total == 0:
            if seek({component}, goal, steps):
                return say_move(index)
            if CUT or goal < value:
                unsure = 1
                steps //= 2
    if unsure:
        putchar(32); putchar(63)
"""

_UNREAD = """
def seek({all}, goal, steps):
    CUT = 1
"""


def sum_functions(
    plain: PlainRules, misere: bool, search: list[ir.Function] | None, limited: bool
) -> list[ir.Function]:
    """In misère play the game is tame: with no value above 1, the nim-sum to leave is 1."""
    inputs, width = len(plain.varied), len(plain.coordinates)
    numbers = [f"NUMBERS[GIVEN[index] + {i}]" for i in range(inputs)]
    numbers += [f"NUMBERS[PLACES[index] + {i}]" for i in range(width)]
    text = _ROUTINES.format(
        inputs=inputs,
        width=width,
        component=", ".join(numbers),
        win=WINS_AT_ONCE,
        steps=MOST_STEPS if limited else 1 << 61,
        lost="(large == 0)" if misere else "0",
        goal="total ^ value ^ (large == (value > 1))" if misere else "total ^ value",
    )
    return routines(text) + (search or routines(_UNREAD.format(all=", ".join(plain.parameters))))
