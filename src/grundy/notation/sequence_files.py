"""A file of numbers, or an OEIS b-file."""

import re
from itertools import pairwise

from grundy.core.errors import BadInput, excerpt
from grundy.core.notes import note
from grundy.notation.numbers import read_integer
from grundy.notation.text import lines_of, read_text, tidy

_HEADER_WORDS = {"n", "index", "heap", "position", "value", "values", "a(n)", "g(n)", "g", "sg"}


def read_sequence(path: str) -> tuple[list[int | None], int]:
    """The terms, with None for a gap, and the index of the first."""
    rows: list[list[int | None]] = []
    indexed, ragged = False, 0
    for number, line in enumerate(lines_of(read_text(path)), 1):
        line = tidy(line).partition("#")[0].removeprefix('{"values":')
        words = [] if line.startswith("sep=") else re.findall(r"""[^\s,;\[\]{}"']+""", line)
        if words and not rows and {word.lower() for word in words} <= _HEADER_WORDS:
            indexed = len(words) == 2
            continue
        try:
            terms = [
                None if word in ("null", "None", "-") else read_integer(word) for word in words
            ]
        except BadInput:
            raise BadInput(
                f"{path}, line {number}: {excerpt(line)} is not whole numbers; "
                "write the terms in order, or an index and a term on each line"
            ) from None
        if terms:
            rows.append([terms[0], None] if indexed and len(terms) == 1 else terms)
            if not ragged and (len(rows[-1]) != 2 or terms[0] is None):
                ragged = number
    if not rows:
        raise BadInput(f"{path} has no numbers; write the terms in order, as in 0, 1, 2, 0")
    indices = [row[0] for row in rows if len(row) == 2 and row[0] is not None]
    counting = sum(after == before + 1 for before, after in pairwise(indices))
    if ragged and counting > max(1, len(rows) // 2):
        raise BadInput(f"{path}, line {ragged}: the other lines each have an index and a term")
    if len(indices) < len(rows) or (len(rows) < 2 and not indexed):
        return [term for row in rows for term in row], 0
    if (
        indices[0] < 0
        or any(after <= before for before, after in pairwise(indices))
        or indices[-1] - indices[0] > 100 * len(rows)
    ):
        raise BadInput(
            f"{path} has two numbers a line, as a b-file does, but the first ones do not count up "
            "from 0 or more; for plain terms, put one on each line or all on one"
        )
    by_index = {row[0]: row[1] for row in rows}
    span = range(indices[0], indices[-1] + 1)
    if len(span) > len(rows):
        first = next(index for index in span if index not in by_index)
        note(f"{path} skips index {first}; a gap counts as no position", warning=True)
    return list(map(by_index.get, span)), span.start
