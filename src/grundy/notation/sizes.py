"""The heaps that a count allows: a list such as `3,5,7`, or `@FILE`."""

import re

from grundy.core.errors import BadInput, excerpt
from grundy.core.integers import length
from grundy.notation.numbers import read_integer, split_commas, unbracket
from grundy.notation.text import COMMENT, lines_of, read_text, tidy, without_wrapping

MAX_SIZES = 1 << 24
_SEPARATORS = re.compile(r"""[\s,;\[\]{}"']+""")
_THOUSANDS = re.compile(r"""\d[,\s]0\d\d\b|\d'\d|"\d+(,\d{3})+"|;.*\d,\d{3}\b|\d,\d{3};""")
_OPERATOR_APART = re.compile(r"[-+*/%^(.]\s|\s[+*/%^).]")


def read_span(text: str) -> int | range:
    """`K`, or `A..B` with both ends."""
    first, dots, last = tidy(text).partition("..")
    if not dots:
        return read_integer(first)
    if not 0 <= (least := read_integer(first.strip())) <= (most := read_integer(last.strip())):
        raise BadInput(f"{excerpt(text)} is empty or negative; write A..B with 0 ≤ A ≤ B")
    return range(least, most + 1)


def read_sizes(text: str) -> list[int]:
    """Numbers and ranges between commas or spaces. In a file, `#` starts a comment."""
    sizes: list[int] = []
    if not text.startswith("@"):
        _extend(sizes, text)
        return sizes
    path = text[1:]
    for number, line in enumerate(lines_of(without_wrapping(read_text(path))), 1):
        try:
            _extend(sizes, COMMENT.sub("", tidy(line)))
        except BadInput as error:
            raise BadInput(f"{path}, line {number}: {error}") from None
    if not sizes:
        raise BadInput(f"{path} has no sizes; write them as in 3, 5, 7, or one on each line")
    return sizes


def _extend(sizes: list[int], line: str) -> None:
    line = unbracket(tidy(line))
    if _THOUSANDS.search(line) or (re.search("[,;]", line) and re.search(r"\d \d{3}\b", line)):
        raise BadInput(f"{excerpt(line)} seems to group thousands; write 1000 or 1_000")
    items = split_commas(line) if _OPERATOR_APART.search(line) else _SEPARATORS.split(line)
    for item in filter(None, map(str.strip, items)):
        if re.fullmatch(r"\d+\s*-\s*\d+|\d+\.\d{3}", item):
            raise BadInput(f"{excerpt(item)} is unclear; write a range as 3..7, a thousand as 1000")
        span = read_span(item)
        span = span if isinstance(span, range) else range(span, span + 1)
        if span.start < 0:
            raise BadInput(f"the size {excerpt(item)} is negative")
        if len(sizes) + length(span) > MAX_SIZES:
            raise BadInput(f"there are more than {MAX_SIZES:,} sizes; give a range instead")
        sizes += span
