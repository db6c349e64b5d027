"""A folder that keeps a table's finished cells. docs/long-runs.md describes the format."""

import hashlib
import json
import mmap
import os
import struct
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grundy.core.cells import UNKNOWN, Shape
from grundy.core.errors import BadInput, GrundyError
from grundy.core.files import lock, replacing
from grundy.core.notes import note
from grundy.engines.save_times import SaveTimes
from grundy.engines.tables.table import Table

VERSION = 1
_FORMAT = "grundy checkpoint"
_MAGIC = b"GRC1"
# Magic, identity, type, coordinates, first cell, number of cells, work.
_HEADER = struct.Struct("<4s16scBQQQ")
_CHECKSUM = struct.Struct("<I")
_TYPES = {b"B": "<u1", b"H": "<u2", b"I": "<u4", b"i": "<i4"}
_RECORD_CELLS = 1 << 18
# A sample of this many cells is recomputed, or of fewer if their options are very many.
_SAMPLE, _LEAST_SAMPLE, _SAMPLE_OPTIONS = 4096, 128, 2_000_000

# Gives the stored cell of a position, or None if there is none.
Stored = Callable[[object], int | None]
# Gives the cell of a position from its options' stored cells, or None if they don't settle it.
Recompute = Callable[[int | tuple[int, ...], Stored], int | None]


class _Record(NamedTuple):
    identity: bytes
    layout: Shape  # empty for one coordinate, where growth does not move the cells
    start: int
    cells: int
    work: int
    dtype: str
    offset: int


class _StoredCells:
    """The cells of a file's records, read in place."""

    def __init__(self, data: mmap.mmap, records: list[_Record]) -> None:
        self.data, self.records, self.reads = data, records, 0
        self.layouts: dict[Shape, list[_Record]] = {}
        for record in records:
            self.layouts.setdefault(record.layout, []).append(record)

    def cell(self, record: _Record, index: int) -> int:
        width = int(record.dtype[2])
        at = record.offset + (index - record.start) * width
        return int.from_bytes(self.data[at : at + width], "little", signed="i" in record.dtype)

    def at(self, position: object) -> int | None:
        self.reads += 1
        for layout, records in reversed(self.layouts.items()):
            if (index := _index(position, layout)) is not None:
                record = records[bisect_right(records, index, key=lambda r: r.start) - 1]
                if index < record.start + record.cells:
                    return None if (cell := self.cell(record, index)) == UNKNOWN else cell
        return None

    def sample(self) -> Iterator[tuple[int | tuple[int, ...], int]]:
        """Positions and their cells: the last, the first few, then others spread evenly."""
        ends = [*accumulate(record.cells for record in self.records)]
        total = ends[-1]
        # Multiples of the golden ratio fall in step with no period.
        spread = (int(k * 0.6180339887498949 % 1 * total) for k in range(_SAMPLE))
        rest = range(total) if total <= _SAMPLE else ()
        for place in dict.fromkeys(chain([total - 1], range(min(total, 64)), spread, rest)):
            which = bisect_right(ends, place)
            record = self.records[which]
            index = record.start + record.cells + place - ends[which]
            position = record.layout and tuple(map(int, np.unravel_index(index, record.layout)))
            yield position or index, self.cell(record, index)

    def agree_with(self, recompute: Recompute) -> bool:
        confirmed = 0
        for position, cell in self.sample():
            if cell != UNKNOWN and (fresh := recompute(position, self.at)) is not None:
                if fresh != cell:
                    return False
                confirmed += 1
            if confirmed >= _LEAST_SAMPLE and self.reads > _SAMPLE_OPTIONS:
                break
        return confirmed > 0


class Checkpoint:
    """The folder of the table that the text `identity` stands for, locked until `close`.

    A folder that version 1.0 stored under `first_identity` is adopted if a sample of its cells
    agrees with `recompute`. Any other table's folder raises BadInput, and is left as it was.
    """

    def __init__(
        self,
        folder: Path,
        name: str,
        identity: str,
        first_identity: str | None = None,
        recompute: Recompute | None = None,
    ) -> None:
        self.folder = folder
        self.identity = _digest(identity)
        self.first_identity = _digest(first_identity) if first_identity and recompute else None
        # The earlier identity of records that have passed the check, which the label remembers.
        self.adopted: bytes | None = None
        self.records: list[_Record] = []
        self.times = SaveTimes()
        self.failing = False
        self.latest: tuple[Table, int] | None = None
        labelled = self.read_label(name)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.file = (folder / "cells.bin").open("a+b", buffering=0)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise BadInput(f"can't keep a checkpoint in {folder}: {cause}") from None
        try:
            lock(self.file, f"the checkpoint in {folder}")
            self.end = self.read_records(name)
            if recompute is not None and not all(map(self.trusts, self.records)):
                self.adopt(name, recompute)
                labelled = False
            self.cut_off_damage()
            if not labelled:
                self.write_label(name)
        except BaseException:
            self.file.close()
            raise

    def other_game(self, name: str, theirs: object) -> BadInput:
        whose = "another version of this game" if theirs == name else f"{theirs!s:.80}"
        return BadInput(f"the checkpoint in {self.folder} belongs to {whose}; name another folder")

    def read_label(self, name: str) -> bool:
        """Whether the label is sound and up to date. Raises if it is another table's."""
        path = self.folder / "checkpoint.json"
        try:
            with path.open("rb") as file:
                label = json.loads(file.read(1 << 20))
            version, checksum = label["version"], label.pop("checksum", None)
            if label["format"] == _FORMAT and type(version) is int and version > VERSION:
                raise BadInput(f"{path} has format version {version}; upgrade grundy to read it")
            if checksum != _label_checksum(label):
                raise KeyError
        except (FileNotFoundError, NotADirectoryError):
            return False
        except BadInput:
            raise
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            note(f"{path} is damaged, and is written anew", warning=True)
            return False
        if label.get("identity") == self.identity.hex():
            with suppress(KeyError, TypeError, ValueError):
                self.adopted = bytes.fromhex(label["adopted"])
            return True
        if self.first_identity is None or label.get("identity") != self.first_identity.hex():
            raise self.other_game(name, label.get("game"))
        return False

    def trusts(self, record: _Record) -> bool:
        return record.identity in (self.identity, self.adopted)

    def adopt(self, name: str, recompute: Recompute) -> None:
        with mmap.mmap(self.file.fileno(), self.end, access=mmap.ACCESS_READ) as data:
            if not _StoredCells(data, self.records).agree_with(recompute):
                raise self.other_game(name, name)
        self.adopted = self.first_identity

    def write_label(self, name: str) -> None:
        label = {
            "format": _FORMAT,
            "version": VERSION,
            "game": name,
            "identity": self.identity.hex(),
        }
        if self.adopted is not None:
            label["adopted"] = self.adopted.hex()
        with suppress(GrundyError), replacing(self.folder / "checkpoint.json") as file:
            file.write(json.dumps(label | {"checksum": _label_checksum(label)}).encode() + b"\n")

    def read_records(self, name: str) -> int:
        """Index the sound records, and return where they end."""
        end = self.file.seek(0)
        while (record := self.read_record()) is not None:
            if not self.trusts(record) and record.identity != self.first_identity:
                raise self.other_game(name, "another game")
            if record.start != self.saved(record.layout):
                break
            self.records.append(record)
            end = self.file.tell()
        return end

    def cut_off_damage(self) -> None:
        if self.end < self.file.seek(0, os.SEEK_END):
            kept = self.saved(self.records[-1].layout) if self.records else 0
            note(
                f"the checkpoint in {self.folder} is damaged or cut short; "
                f"going on from its last good part, which has {kept:,} values",
                warning=True,
            )
            self.file.truncate(self.end)
        elif self.records:
            note(f"resuming from the checkpoint in {self.folder}")

    def read_record(self) -> _Record | None:
        header = self.file.read(_HEADER.size)
        if len(header) < _HEADER.size:
            return None
        magic, identity, typecode, coordinates, start, cells, work = _HEADER.unpack(header)
        if magic != _MAGIC or typecode not in _TYPES or not 0 < cells <= _RECORD_CELLS:
            return None
        offset = self.file.tell() + 8 * coordinates
        body = self.file.read(8 * coordinates + cells * np.dtype(_TYPES[typecode]).itemsize)
        if self.file.read(_CHECKSUM.size) != _CHECKSUM.pack(zlib.crc32(header + body)):
            return None
        layout = struct.unpack_from(f"<{coordinates}Q", body)
        return _Record(identity, layout, start, cells, work, _TYPES[typecode], offset)

    def saved(self, layout: Shape) -> int:
        """How many cells of a layout are on disk."""
        ends = (r.start + r.cells for r in reversed(self.records) if r.layout == layout)
        return next(ends, 0)

    def restore(self, table: Table, shape: Shape) -> None:
        for record in self.records:
            if record.layout or (
                record.start < shape[0] and table.size < record.start + record.cells
            ):
                self.file.seek(record.offset)
                data = self.file.read(record.cells * np.dtype(record.dtype).itemsize)
                table.receive(shape, record.layout, record.start, np.frombuffer(data, record.dtype))
                if not record.layout or record.layout == shape:
                    table.work = record.work
                table.budget.check()

    def save(self, table: Table, done: int, *, now: bool) -> None:
        self.latest = table, done
        is_due = self.times.is_due
        if not now and not is_due:
            return
        layout = table.layout if len(table.shape) > 1 else ()
        try:
            with self.times.saving() if is_due else nullcontext():
                for start in range(self.saved(layout), done, _RECORD_CELLS):
                    self.append(table, layout, start, min(done, start + _RECORD_CELLS))
                if is_due:
                    os.fsync(self.file.fileno())
        except OSError as error:
            if not self.failing:
                note(
                    f"can't save in {self.folder} ({error.strerror}); its last save stands",
                    warning=True,
                )
            self.failing = True

    def append(self, table: Table, layout: Shape, start: int, stop: int) -> None:
        typecode, work = table.typecode.encode(), int(table.work)
        header = _HEADER.pack(
            _MAGIC, self.identity, typecode, len(layout), start, stop - start, work
        )
        header += struct.pack(f"<{len(layout)}Q", *layout)
        record = header + table.storage()[start:stop].astype(_TYPES[typecode]).tobytes()
        rest = record + _CHECKSUM.pack(zlib.crc32(record))
        offset, size = self.end + len(header), len(rest)
        try:
            while rest:
                rest = rest[self.file.write(rest) :]
        except BaseException:
            self.file.truncate(self.end)
            raise
        self.records.append(
            _Record(self.identity, layout, start, stop - start, work, _TYPES[typecode], offset)
        )
        self.end += size

    def flush(self) -> None:
        """Save what is finished, as after an interruption."""
        if self.latest is not None:
            self.save(*self.latest, now=True)
            self.latest = None

    def close(self) -> None:
        with self.file:
            self.flush()


def _index(position: object, layout: Shape) -> int | None:
    """Where a position is among the cells of a layout, or None if it is outside."""
    if not layout:
        return position if type(position) is int and position >= 0 else None
    if type(position) is not tuple or len(position) != len(layout):
        return None
    index = 0
    for coordinate, extent in zip(position, layout, strict=True):
        if type(coordinate) is not int or not 0 <= coordinate < extent:
            return None
        index = index * extent + coordinate
    return index


def _digest(identity: str) -> bytes:
    return hashlib.sha256(identity.encode(errors="replace")).digest()[:16]


def _label_checksum(label: object) -> int:
    return zlib.crc32(json.dumps(label, sort_keys=True).encode())
