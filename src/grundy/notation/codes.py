"""Take-and-break codes such as `0.77`, `4.[3]` and `{2+}!.0`, in CGSuite's notation."""

import re
from functools import cache
from math import comb
from typing import cast

from grundy.core.errors import BadInput, excerpt
from grundy.core.integers import counted
from grundy.engines.codes.code import Added, Code, Digit, Modifier, digit_from_bits

MAX_DIGITS = 100_000
MAX_PARTS = 63

_DIGIT = re.compile(r"([0-9A-Va-v*]|&[0-9]{1,19};|\{[0-9, !?=]*\+? *\})([!?=]?)")
_SHAPE = re.compile(r"([^.\[\]]*)\.([^.\[\]]*)(?:\[([^.\[\]]+)\])?")


def looks_like_code(text: str) -> bool:
    return bool(re.match(r"[0-9.{&*]|[A-Va-v][!?=]?([0-9{&*][^.]*)?\.", text))


def read_code(text: str) -> tuple[Code, Added]:
    """The digits that take tokens, and those further left, which add them."""

    def error(cause: str) -> BadInput:
        return BadInput(
            f"can't read the code {excerpt(text)}: {cause}; write it like 0.77 or 4.[3]"
        )

    if len(text) > 8 * MAX_DIGITS:
        raise error(f"it has more than {MAX_DIGITS:,} digits")
    shape = _SHAPE.fullmatch(text)
    if shape is None or text == ".":
        raise error("it needs one point, digits after that, and at most a final [...]")
    try:
        before, after, cycle = (_read_digits(part or "") for part in shape.groups())
        if len(before) > MAX_PARTS:
            raise BadInput(f"it has more than {MAX_PARTS} digits before the point")
        added = _adding(before[-2::-1])
    except BadInput as cause:
        raise error(str(cause)) from None
    if len(after) + len(cycle) > MAX_DIGITS:
        raise error(f"it has more than {MAX_DIGITS:,} digits")
    digits = (before[-1:] or [digit_from_bits(0)]) + after
    if digits[0].allows(0) or digits[0].allows(1):
        raise error("the digit before the point takes nothing, so it must split the heap")
    return _shortest(digits, cycle), added


def _read_digits(text: str) -> list[Digit]:
    digits, place = [], 0
    while place < len(text):
        match = _DIGIT.match(text, place)
        if match is None:
            raise BadInput(
                f"{text[place]!r} does not start a digit (0-9, A-V, &45;, * or {{0,2+}})"
            )
        digits.append(_digit(match[1], cast(Modifier, match[2])))
        place = match.end()
    return digits


@cache
def _digit(text: str, modifier: Modifier) -> Digit:
    at_least = 0 if text == "*" else None
    if text == "*":
        modifiers = {0: modifier}
    elif text[0] == "{":
        modifiers = _listed_counts(text, modifier)
        at_least = list(modifiers)[-1] if "+" in text else None
    else:
        bits = int(text[1:-1]) if text[0] == "&" else int(text, 32)
        modifiers = dict.fromkeys(digit_from_bits(bits).counts, modifier)
    counts = frozenset(count for count in modifiers if at_least is None or count < at_least)
    # A condition on the parts says nothing unless there are two of them.
    splits = sorted(count for count in counts if count >= 2)
    usual = modifiers[at_least] if at_least is not None else modifiers[splits[-1]] if splits else ""
    exceptions = tuple((count, modifiers[count]) for count in splits if modifiers[count] != usual)
    return Digit(counts, at_least, usual, exceptions)


def _listed_counts(text: str, modifier: Modifier) -> dict[int, Modifier]:
    """Each number of heaps in braces, with its condition. The last to be written comes last."""
    modifiers: dict[int, Modifier] = {}
    for item in text[1:-1].replace("+", "").split(","):
        if (match := re.fullmatch(r" *([0-9]{1,9})([!?=]?) *", item)) is None:
            raise BadInput(f"{excerpt(text)} is not a list of heap counts such as {{0,2!,4+}}")
        count, own = int(match[1]), cast(Modifier, match[2])
        if count > MAX_PARTS:
            raise BadInput(f"it names more than {MAX_PARTS} heaps")
        if own and modifier:
            raise BadInput(f"{excerpt(text + modifier)} has conditions inside its braces and after")
        if modifiers.pop(count, own or modifier) != (own or modifier):
            raise BadInput(f"{excerpt(text)} gives {count} heaps two conditions")
        modifiers[count] = own or modifier
    if "+" in text and any(n > count and each != modifiers[count] for n, each in modifiers.items()):
        raise BadInput(f"in {excerpt(text)}, the count with + must be the largest")
    return modifiers


def _adding(digits: list[Digit]) -> Added:
    """The digits that add tokens, nearest the point first. Every move must make heaps smaller."""
    # Where tokens are added, no move leaves nothing.
    digits = [digit._replace(counts=digit.counts - {0}) for digit in digits]
    while digits and digits[-1].is_zero:
        digits.pop()
    for more, digit in enumerate(digits, 1):
        # With more parts than these, the others take up all that was added and more.
        for count in filter(digit.allows, range(1, more + 2)):
            if not _all_smaller(more, count, digit.modifier_for(count)):
                raise BadInput(
                    f"adding {counted(more, 'token')} and leaving {counted(count, 'heap')} need "
                    "not make a heap smaller, so play might never end"
                )
    return tuple(digits)


def _all_smaller(more: int, count: int, modifier: Modifier) -> bool:
    """Whether any heap that gains `more` tokens and is split into `count` leaves smaller ones."""
    if modifier == "=":
        least_part = -(-more // count)
        return (count - 1) * least_part > more
    return (comb(count, 2) if modifier == "!" else count - 1) > more


def _shortest(digits: list[Digit], cycle: list[Digit]) -> Code:
    """One spelling for each game, so that `0.3[33]` is known to be Nim."""
    if all(digit.is_zero for digit in cycle):
        while len(digits) > 1 and digits[-1].is_zero:
            digits.pop()
        return Code(tuple(digits))
    size = len(cycle)
    size = next(n for n in range(1, size + 1) if size % n == 0 and cycle[n:] == cycle[:-n])
    moved = 0
    while len(digits) > 1 and digits[-1] == cycle[(-1 - moved) % size]:
        digits.pop()
        moved += 1
    turn = -moved % size
    return Code(tuple(digits), tuple(cycle[turn:size] + cycle[:turn]))
