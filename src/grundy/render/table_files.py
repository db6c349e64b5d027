"""A table as CSV, JSON, an OEIS b-file or a NumPy file, a piece at a time."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from grundy.core.cells import NO_POSITION, OUTCOME_LETTERS
from grundy.core.errors import BadInput
from grundy.engines.arrays import as_outcomes
from grundy.questions.table import Tabulation

CHUNK = 1 << 15


def words(cells: Any, of: str, blank: str, quote: str = "") -> list[str]:
    """A row of cells as text."""
    if of == "outcomes":
        letters = [f"{quote}{letter}{quote}" for letter in OUTCOME_LETTERS] + [blank]
        return [letters[cell] for cell in cells.tolist()]
    if of == "genus":
        return [blank if cell is None else f"{quote}{cell}{quote}" for cell in cells.tolist()]
    return [str(cell) if cell >= 0 else blank for cell in cells.tolist()]


def singular(of: str) -> str:
    return of[:-1] if of in ("values", "outcomes") else of


def _chunks(cells: Any) -> Iterator[Any]:
    flat = cells.reshape(-1)
    return (flat[start : start + CHUNK] for start in range(0, len(flat), CHUNK))


def columns(table: Tabulation) -> dict[str, Any]:
    """What there is to say of each position. A graph's vertices get an outcome as well."""
    if table.box is None and table.of == "values":
        return {"outcomes": as_outcomes(table.cells), "values": table.cells}
    return {table.of: table.cells}


def _nested(cells: Any, of: str) -> Iterator[str]:
    yield "["
    for number, piece in enumerate(cells if cells.ndim > 1 else _chunks(cells)):
        if number:
            yield ", "
        yield from (
            _nested(piece, of) if cells.ndim > 1 else [", ".join(words(piece, of, "null", '"'))]
        )
    yield "]"


def json_pieces(table: Tabulation) -> Iterator[str]:
    yield "{"
    if table.positions is not None:
        vertices = list(map(table.game.presentation.to_json, table.positions))
        yield f'"vertices": {json.dumps(vertices)}, '
    for number, (of, cells) in enumerate(columns(table).items()):
        yield f', "{of}": ' if number else f'"{of}": '
        yield from _nested(cells, of)
    yield "}\n"


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return (
        "'" + name
        if re.match(r"\s*[=+\-@]|[\t\r]", name) and not re.fullmatch(r"-\d+", name)
        else name
    )


def csv_pieces(table: Tabulation) -> Iterator[str]:
    places: Iterator[tuple[Any, ...]]
    if table.box is None:
        heads, places = (
            ["vertex"],
            ((_as_text(table.game.presentation.show(p)),) for p in table.positions or ()),
        )
    elif len(table.box) == 1:
        heads, places = ["n"], zip(table.box[0])
    else:
        heads, places = [chr(97 + axis) for axis in range(len(table.box))], product(*table.box)
    named = columns(table)
    yield ",".join([*heads, *map(singular, named)]) + "\n"
    for chunks in zip(*map(_chunks, named.values()), strict=True):
        cells = zip(
            *(words(chunk, of, "") for chunk, of in zip(chunks, named, strict=True)), strict=True
        )
        text = io.StringIO()
        rows = map(tuple.__add__, islice(places, len(chunks[0])), cells)
        csv.writer(text, lineterminator="\n").writerows(rows)
        yield text.getvalue()


def _require_numbers(table: Tabulation, form: str) -> None:
    if table.of == "genus":
        raise BadInput(f"a genus is not a number, so {form} can't hold it; use csv or json")


def bfile_pieces(table: Tabulation) -> Iterator[str]:
    _require_numbers(table, "a b-file")
    if table.box is None or len(table.box) > 1:
        raise BadInput("a b-file holds one sequence, and this table is not one; use csv or json")
    for first, chunk in zip(table.box[0][::CHUNK], _chunks(table.cells), strict=True):
        yield "".join(f"{n} {cell}\n" for n, cell in enumerate(chunk.tolist(), first) if cell >= 0)


def npy_pieces(table: Tabulation) -> Iterator[bytes]:
    _require_numbers(table, "npy")
    dtype, header = np.dtype(table.signed_type), io.BytesIO()
    if dtype.hasobject:
        raise BadInput("these values do not fit in 64 bits, so npy can't hold them; use json")
    description = {"descr": dtype.str, "fortran_order": False, "shape": table.cells.shape}
    np.lib.format.write_array_header_1_0(header, description)
    yield header.getvalue()
    for chunk in _chunks(table.cells):
        yield np.maximum(chunk.astype(dtype), NO_POSITION).tobytes()
