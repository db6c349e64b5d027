"""How a rectangle is typed."""

import re

from grundy.core.errors import BadInput, excerpt
from grundy.ir.expression import Expression

_TIMES = re.compile(r"[xX×]")


def read_rectangle(text: str, example: str) -> tuple[int, int] | None:
    """The rows and columns of `5x7`, or None if the text has another form."""
    sides = _TIMES.split(text)
    if len(sides) == 1 or not text.lstrip("(-")[:1].isdigit():
        return None
    if len(sides) == 2 and min(size := [Expression(side)() for side in sides]) >= 0:
        return size[0], size[1]
    raise BadInput(f"{excerpt(text)} is not rows by columns; write it like {example}")
