"""A table laid out for spotting patterns."""

from collections.abc import Iterator
from itertools import product
from typing import Any, Literal, NamedTuple

from grundy.core.period import Period
from grundy.questions.table import Tabulation
from grundy.render.printable import printable
from grundy.render.table_files import CHUNK, columns, singular, words

_USUAL_WRAP = 20
_LONGEST_PIPED_WRAP = 200
_HIGHLIGHT = "\x1b[1;7;36m{}\x1b[0m"
_DIM = "\x1b[2m{}\x1b[0m"


class Look(NamedTuple):
    """`width` is that of the terminal, or None for a file or a pipe."""

    width: int | None = None
    emphasis: Literal["none", "colour", "star"] = "none"

    def cell(self, word: str, width: int) -> str:
        losing = word in ("0", "P")
        if self.emphasis == "star":
            return (f"*{word}" if losing else word).rjust(width + 2)
        padded = " " * (width + 1 - len(word))
        return padded + (_HIGHLIGHT.format(word) if losing and self.emphasis == "colour" else word)

    def frame(self, text: str) -> str:
        return _DIM.format(text) if self.emphasis == "colour" else text

    def room(self, margin: int, width: int) -> int | None:
        """How many cells fit beside a margin."""
        step = width + 1 + (self.emphasis == "star")
        return self.width and max(1, (self.width - margin - 2) // step)


def text_pieces(
    table: Tabulation, look: Look, wrap: int | None, period: Period | None
) -> Iterator[str]:
    if table.box is None:
        yield from _vertices(table, look)
        return
    if table.of == "genus":
        width = max(map(len, filter(None, table.cells.flat)), default=1)
    else:
        width = 1 if table.of == "outcomes" else len(str(max(table.cells.max(), 0)))
    if len(table.box) == 1:
        yield from _folded(table, table.box[0], look, width, wrap, period)
        return
    *outer, rows, across = table.box
    for number, place in enumerate(product(*outer)):
        yield f"at {','.join(map(str, place))},a,b:\n" if place else ""
        yield from _grid(
            table.cells.reshape(-1, len(rows), len(across))[number],
            table.of,
            rows,
            across,
            look,
            width,
        )


def _vertices(table: Tabulation, look: Look) -> Iterator[str]:
    names = [
        printable(table.game.presentation.show(position)) for position in table.positions or ()
    ]
    margin = min(max(map(len, ["vertex", *names])), 40)
    named = {singular(of): words(cells, of, "-") for of, cells in columns(table).items()}
    width = max(8, *map(len, named))
    yield (
        look.frame("vertex".ljust(margin) + "".join(look.cell(head, width) for head in named))
        + "\n"
    )
    for name, *cells in zip(names, *named.values(), strict=True):
        yield name.ljust(margin) + "".join(look.cell(word, width) for word in cells) + "\n"


def _folded(
    table: Tabulation, heaps: range, look: Look, width: int, wrap: int | None, period: Period | None
) -> Iterator[str]:
    margin = len(str(heaps[-1]))
    room = look.room(margin, width)
    if wrap is None:
        wrap = min(_USUAL_WRAP, room or _USUAL_WRAP)
        wrap -= wrap % 10 if wrap > 10 else 0
        if period is not None and period.length <= _LONGEST_PIPED_WRAP:
            wrap = period.length * max(1, wrap // period.length)
    line = min(wrap, room or wrap)
    batch = wrap * max(1, CHUNK // wrap)
    for start in range(0, len(heaps), batch):
        found = words(table.cells[start : start + batch], table.of, "-")
        drawn = {word: look.cell(word, width) for word in set(found)}
        lines = []
        for row in range(0, len(found), wrap):
            end = min(row + wrap, len(found))
            for first in range(row, end, line):
                label = str(heaps[start + row]) if first == row else ""
                cells = "".join(map(drawn.__getitem__, found[first : min(first + line, end)]))
                lines.append(f"{look.frame(label.rjust(margin) + ' |')}{cells}\n")
        yield "".join(lines)


def _grid(cells: Any, of: str, rows: range, across: range, look: Look, width: int) -> Iterator[str]:
    margin, width = len(str(rows[-1])), max(width, len(str(across[-1])))
    room, step = look.room(margin, width) or len(across), width + 1 + (look.emphasis == "star")
    for first in range(0, len(across), room):
        heads = "".join(str(column).rjust(step) for column in across[first : first + room])
        yield (
            ("\n" if first else "")
            + look.frame(f"{'':>{margin}} |{heads}\n{'-' * margin}-+{'-' * len(heads)}")
            + "\n"
        )
        for number, row in zip(rows, cells, strict=True):
            drawn = "".join(
                look.cell(word, width) for word in words(row[first : first + room], of, "-")
            )
            yield f"{look.frame(f'{number:>{margin}} |')}{drawn}\n"
