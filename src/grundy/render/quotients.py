"""A misère quotient as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from textwrap import wrap

from grundy.core.integers import counted
from grundy.core.position import Position
from grundy.questions.quotient import Quotient

_WIDTH, _HEAPS_A_ROW, _LONGEST_LAP = 100, 10, 14
_MOST_OF_A_CLASS = 3


def quotient_json(found: Quotient) -> Iterator[str]:
    """The pieces of one object. The table comes last, a row at a time."""
    keys = (
        "order", "p_count", "preperiod", "period", "checked_to", "certainty", "method", "stopped",
        "presentation", "elements", "P", "pretending",
    )  # fmt: skip
    answer = {key: getattr(found, key) for key in keys}
    if found.positions is not None:
        answer["positions"] = [*map(str, found.positions)]
    yield json.dumps(answer)[:-1] + ', "table": ['
    for x, row in enumerate(found._table_rows()):
        yield ", " * bool(x) + json.dumps(row)
    yield "]}\n"


def quotient_lines(found: Quotient) -> Iterator[str]:
    names = found.elements
    yield f"order {found.order:,}, with {counted(found.p_count, 'losing element')}"
    # A line breaks between relations, and not within one.
    for text in f"Q = {found.presentation}", f"P = {{{', '.join(names[x] for x in found.P)}}}":
        lines = wrap(text.replace(" = ", "\0=\0"), _WIDTH, subsequent_indent=" " * 5)
        yield from (line.replace("\0", " ") for line in lines)
    cells = ["-" if x is None else names[x] for x in found.pretending]
    if found.positions is not None:
        yield f"the classes of {counted(len(cells), 'position')}:"
        yield from _by_class(cells, found.positions)
        yield f"proved for every sum of these positions ({found.method})"
    elif found.period is None or found.preperiod is None:
        yield from _heaps(cells, _HEAPS_A_ROW)
        yield f"proved for every sum of heaps up to {found.checked_to:,} ({found.method})"
    else:
        fits = _HEAPS_A_ROW // 2 < found.period <= _LONGEST_LAP
        yield from _heaps(
            cells[: found.preperiod + found.period], found.period if fits else _HEAPS_A_ROW
        )
        yield f"from heap {found.preperiod:,} the classes repeat every {found.period:,}"
        yield f"proved for every sum ({found.method}, checked to heap {found.checked_to:,})"


def _by_class(cells: Sequence[str], positions: Sequence[Position]) -> Iterator[str]:
    """The last few positions of each class, which are those nearest the start."""
    members: dict[str, list[Position]] = {}
    for cell, position in zip(cells, positions, strict=True):
        members.setdefault(cell, []).append(position)
    width = max(map(len, members), default=0)
    for cell, listed in members.items():
        shown = "; ".join(map(str, listed[: -_MOST_OF_A_CLASS - 1 : -1]))
        more = len(listed) - _MOST_OF_A_CLASS
        yield f"  {cell:{width}}  {shown}" + f"; and {more:,} more" * (more > 0)


def _heaps(cells: Sequence[str], across: int) -> Iterator[str]:
    yield "the class of each heap:"
    widths = [max(map(len, cells[column::across]), default=0) for column in range(across)]
    for start in range(0, len(cells), across):
        row = map(str.ljust, cells[start : start + across], widths)
        yield f"  {start:{len(str(len(cells)))}}:  {'  '.join(row)}".rstrip()
