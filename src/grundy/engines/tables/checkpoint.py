"""A folder that keeps a table's finished cells. docs/long-runs.md describes the format."""

import hashlib
import json
import os
import struct
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grundy.core.cells import Shape
from grundy.core.errors import BadInput, GrundyError
from grundy.core.files import lock, replacing
from grundy.core.notes import note
from grundy.engines.tables.table import Table

VERSION = 1
_FORMAT = "grundy checkpoint"
_MAGIC = b"GRC1"
# Magic, identity, type, coordinates, first cell, number of cells, work.
_HEADER = struct.Struct("<4s16scBQQQ")
_CHECKSUM = struct.Struct("<I")
_TYPES = {b"B": "<u1", b"H": "<u2", b"I": "<u4", b"i": "<i4"}
_RECORD_CELLS = 1 << 18
_FIRST_INTERVAL, _LONGEST_INTERVAL = 1.0, 60.0


class _Record(NamedTuple):
    identity: bytes
    layout: Shape  # empty for one coordinate, where growth does not move the cells
    start: int
    cells: int
    work: int
    dtype: str
    offset: int


class Checkpoint:
    def __init__(self, folder: Path, name: str, fingerprint: str) -> None:
        self.folder = folder
        self.identity = hashlib.sha256(fingerprint.encode(errors="replace")).digest()[:16]
        self.records: list[_Record] = []
        self.started = time.monotonic()
        self.due = self.started + _FIRST_INTERVAL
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
            if not labelled:
                self.write_label(name)
        except BaseException:
            self.file.close()
            raise

    def other_game(self, name: str, theirs: object) -> BadInput:
        whose = "another version of this game" if theirs == name else f"{theirs!s:.80}"
        return BadInput(f"the checkpoint in {self.folder} belongs to {whose}; name another folder")

    def read_label(self, name: str) -> bool:
        """Whether the label is sound. Raises if it is sound and not ours."""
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
        if label.get("identity") != self.identity.hex():
            raise self.other_game(name, label.get("game"))
        return True

    def write_label(self, name: str) -> None:
        label = {
            "format": _FORMAT,
            "version": VERSION,
            "game": name,
            "identity": self.identity.hex(),
        }
        with suppress(GrundyError), replacing(self.folder / "checkpoint.json") as file:
            file.write(json.dumps(label | {"checksum": _label_checksum(label)}).encode() + b"\n")

    def read_records(self, name: str) -> int:
        """Index the sound records, cut off whatever follows them, and return where they end."""
        end = self.file.seek(0)
        while (record := self.read_record()) is not None:
            if record.identity != self.identity:
                raise self.other_game(name, "another game")
            if record.start != self.saved(record.layout):
                break
            self.records.append(record)
            end = self.file.tell()
        if end < self.file.seek(0, os.SEEK_END):
            kept = self.saved(self.records[-1].layout) if self.records else 0
            note(
                f"the checkpoint in {self.folder} is damaged or cut short; "
                f"going on from its last good part, which has {kept:,} values",
                warning=True,
            )
            self.file.truncate(end)
        elif self.records:
            note(f"resuming from the checkpoint in {self.folder}")
        return end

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
        began = time.monotonic()
        if not now and began < self.due:
            return
        layout = table.layout if len(table.shape) > 1 else ()
        try:
            for start in range(self.saved(layout), done, _RECORD_CELLS):
                self.append(table, layout, start, min(done, start + _RECORD_CELLS))
            if began >= self.due:
                os.fsync(self.file.fileno())
                ended = time.monotonic()
                steady = min(max(_FIRST_INTERVAL, (ended - self.started) / 10), _LONGEST_INTERVAL)
                self.due = ended + max(steady, 20 * (ended - began))
        except OSError as error:
            self.due = began + 10 * _FIRST_INTERVAL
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


def _label_checksum(label: object) -> int:
    return zlib.crc32(json.dumps(label, sort_keys=True).encode())
