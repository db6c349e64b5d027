"""Take-and-break codes such as `0.77`, `4.[3]` and `{2+}!.0`, in CGSuite's notation."""

import re
from functools import cache
from typing import cast

from grundy.core.errors import BadInput, excerpt
from grundy.engines.codes.code import Code, Digit, Modifier, digit_from_bits

MAX_DIGITS = 100_000
MAX_PARTS = 63

_DIGIT = re.compile(r"([0-9A-Va-v*]|&[0-9]{1,19};|\{[0-9, ]*\+? *\})([!?=]?)")
_SHAPE = re.compile(r"([^.\[\]]*)\.([^.\[\]]*)(?:\[([^.\[\]]+)\])?")


def looks_like_code(text: str) -> bool:
    return text[:1] in tuple("0123456789.{&*") or bool(re.match(r"[A-Va-v][!?=]?\.", text))


def read_code(text: str) -> Code:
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
    except BadInput as cause:
        raise error(str(cause)) from None
    if len(before) > 1:
        raise error("it has more than one digit before the point")
    if len(after) + len(cycle) > MAX_DIGITS:
        raise error(f"it has more than {MAX_DIGITS:,} digits")
    digits = (before or [digit_from_bits(0)]) + after
    if digits[0].allows(0) or digits[0].allows(1):
        raise error("the digit before the point takes nothing, so it must split the heap")
    return _shortest(digits, cycle)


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
    if text == "*":
        digit = Digit(frozenset(), 0)
    elif text[0] == "{":
        items = text[1:-1].replace("+", "").split(",")
        if not all(re.fullmatch(r" *[0-9]{1,9} *", item) for item in items):
            raise BadInput(f"{excerpt(text)} is not a list of heap counts such as {{0,2,4+}}")
        counts = list(map(int, items))
        at_least = counts[-1] if "+" in text else None
        if max(counts) > MAX_PARTS:
            raise BadInput(f"it names more than {MAX_PARTS} heaps")
        digit = Digit(frozenset(c for c in counts if at_least is None or c < at_least), at_least)
    else:
        digit = digit_from_bits(int(text[1:-1]) if text[0] == "&" else int(text, 32))
    # A condition on the parts says nothing unless there are two of them.
    return digit._replace(modifier=modifier) if digit.most_parts >= 2 else digit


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
