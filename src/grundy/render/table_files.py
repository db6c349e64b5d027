"""A table as CSV, JSON, an OEIS b-file or a NumPy file, a piece at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import compress, islice, product
from typing import Any

import numpy as np

from grundy.core.cells import NO_POSITION, OUTCOME_LETTERS, P_CELL
from grundy.core.errors import BadInput
from grundy.core.notes import note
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


def _places(table: Tabulation) -> tuple[list[str], Iterator[tuple[int | str, ...]]]:
    """The heads of the columns that name a position, and each position's entries in them."""
    if table.box is None:
        show = table.game.presentation.show
        return ["vertex"], ((_as_text(show(p)),) for p in table.positions or ())
    if len(table.box) == 1:
        return ["n"], zip(table.box[0])
    return [chr(97 + axis) for axis in range(len(table.box))], product(*table.box)


def _csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def losing_csv_pieces(table: Tabulation) -> Iterator[str]:
    """The P-positions of a table of outcomes, one a row."""
    heads, places = _places(table)
    yield ",".join(heads) + "\n"
    for chunk in _chunks(table.cells):
        yield _csv_text(compress(islice(places, len(chunk)), (chunk == P_CELL).tolist()))


def csv_pieces(table: Tabulation) -> Iterator[str]:
    heads, places = _places(table)
    named = columns(table)
    yield ",".join([*heads, *map(singular, named)]) + "\n"
    for chunks in zip(*map(_chunks, named.values()), strict=True):
        cells = zip(
            *(words(chunk, of, "") for chunk, of in zip(chunks, named, strict=True)), strict=True
        )
        yield _csv_text(map(tuple.__add__, islice(places, len(chunks[0])), cells))


def _require_numbers(table: Tabulation, form: str) -> None:
    if table.of == "genus":
        raise BadInput(f"a genus is not a number, so {form} can't hold it; use csv or json")


def _heaps(table: Tabulation) -> range:
    _require_numbers(table, "a b-file")
    if table.box is None or len(table.box) > 1:
        raise BadInput("a b-file holds one sequence, and this table is not one; use csv or json")
    return table.box[0]


def _numbered(first: int, terms: list[int]) -> bytes:
    """Bytes, because Windows would end lines of text with CR LF, which the OEIS does not take."""
    return "".join(f"{n} {term}\n" for n, term in enumerate(terms, first)).encode()


def _valued(table: Tabulation, heaps: range) -> range:
    """The heaps from the first with a value to the last, which must all have one."""
    # A table that is made as it is read has no gaps.
    if not isinstance(table.cells, np.ndarray) or table.cells.min(initial=0) >= 0:
        return heaps
    has_value = table.cells >= 0
    if not (count := np.count_nonzero(has_value)):
        raise BadInput("no heap of this table has a value, so there is no b-file to write")
    start = int(has_value.argmax())
    if not (run := has_value[start : start + count]).all():
        raise BadInput(
            f"a b-file has consecutive indices, but heap {heaps[start + int(run.argmin())]} has no "
            "value; use csv or json, or a SIZE that leaves it out"
        )
    if start + count < len(heaps):
        note(f"no heap from {heaps[start + count]} has a value, so the b-file ends", warning=True)
    return heaps[start : start + count]


def bfile_pieces(table: Tabulation) -> Iterator[bytes]:
    heaps = _heaps(table)
    first = _valued(table, heaps).start
    for chunk in _chunks(table.cells):
        terms = [cell for cell in chunk.tolist() if cell >= 0]
        yield _numbered(first, terms)
        first += len(terms)


def losing_pieces(table: Tabulation) -> Iterator[bytes]:
    """The P-positions of a table of outcomes, as a b-file whose first index is 1."""
    if table.box is None or len(table.box) > 1:
        raise BadInput(
            "a b-file holds one sequence, and these positions are not one; write them as CSV"
        )
    heaps, count = table.box[0], 0
    if heaps.start > 1:
        note(f"index 1 is the first P-position from heap {heaps.start}", warning=True)
    for first, chunk in zip(heaps[::CHUNK], _chunks(table.cells), strict=True):
        losing = [first + place for place in np.flatnonzero(chunk == P_CELL).tolist()]
        yield _numbered(count + 1, losing)
        count += len(losing)
    if not count:
        raise BadInput("this table has no P-position, so there is no b-file to write")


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
