"""The files that searches resume from, in a checkpoint's folder. See docs/long-runs.md."""

import hashlib
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Protocol
from weakref import WeakKeyDictionary

from grundy.core.errors import BadInput, GrundyError
from grundy.core.files import replacing
from grundy.core.notes import note
from grundy.engines.save_times import SaveTimes
from grundy.engines.tables.checkpoint import Checkpoint

VERSION = 1
_MAGIC = b"GRSF"
# Magic, version and identity, then their checksum.
_HEADER = struct.Struct("<4sI16s")
_NUMBER = struct.Struct("<I")
_LONGEST_RECORD = 1 << 24


class Resumable(Protocol):
    @property
    def subject(self) -> bytes:
        """What gives the facts in its records their meaning."""

    @property
    def work(self) -> int:
        """Grows as the search learns."""

    def records(self) -> Iterator[bytes]: ...

    def restore(self, records: Iterable[bytes], size: int) -> None:
        """Take in records that have at most `size` bytes in all."""


class SearchCheckpoint:
    """The folder of one game's searches, labelled and locked as a table's is, until `close`.

    A search is saved only once it has done `least_work` since its last save.
    """

    def __init__(self, folder: Path, game: str, least_work: int) -> None:
        self.label = Checkpoint(folder, f"the searches of {game}", f"searches {game}")
        self.folder, self.least_work = folder, least_work
        # Each search that has been restored, with its work at its last save.
        self.saved: WeakKeyDictionary[Resumable, int] = WeakKeyDictionary()
        self.times = SaveTimes(work_a_save=50)
        self.failing = False
        for draft in folder.glob(".search-*.part"):  # left by a kill
            with suppress(OSError):
                draft.unlink()

    def place_of(self, search: Resumable) -> tuple[Path, bytes]:
        identity = hashlib.sha256(self.label.identity + search.subject).digest()[:16]
        return self.folder / f"search-{identity.hex()}.bin", identity

    def follow(self, search: Resumable) -> None:
        """Give a search what was saved for it, unless it has that, and save it from now on."""
        if search not in self.saved:
            for twin in [other for other in self.saved if other.subject == search.subject]:
                self.save(twin)
            self.restore(search)
            self.saved[search] = search.work

    def release(self, search: Resumable) -> None:
        """Save a search that is about to forget what it knows."""
        if search in self.saved:
            self.save(search)
            del self.saved[search]

    def restore(self, search: Resumable) -> None:
        path, identity = self.place_of(search)
        try:
            with path.open("rb") as file:
                search.restore(_sound_records(file, identity), path.stat().st_size)
        except FileNotFoundError:
            return
        except OSError as error:
            raise BadInput(f"can't read {path}: {error.strerror}") from None
        note(f"resuming from the checkpoint in {self.folder}")

    def save(self, search: Resumable) -> None:
        if (work := search.work) - self.saved[search] < self.least_work:
            return
        path, identity = self.place_of(search)
        try:
            with replacing(path) as file:
                header = _HEADER.pack(_MAGIC, VERSION, identity)
                file.write(header + _NUMBER.pack(checksum := zlib.crc32(header)))
                for record in filter(None, search.records()):
                    checksum = _write_record(file, record, checksum)
                _write_record(file, b"", checksum)
            self.saved[search] = work
        except GrundyError as error:
            if not self.failing:
                note(f"{error}; the last save stands", warning=True)
            self.failing = True

    def save_if_due(self) -> None:
        if self.times.is_due:
            with self.times.saving():
                self.flush()

    def flush(self) -> None:
        for search in list(self.saved):
            self.save(search)

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self.label.close()


def _write_record(file: BinaryIO, record: bytes, checksum: int) -> int:
    length = _NUMBER.pack(len(record))
    checksum = zlib.crc32(record, zlib.crc32(length, checksum))
    file.writelines([length, record, _NUMBER.pack(checksum)])
    return checksum


def _sound_records(file: BinaryIO, identity: bytes) -> Iterator[bytes]:
    """The records before any damage."""
    header = file.read(_HEADER.size)
    checksum = zlib.crc32(header)
    if sound := file.read(_NUMBER.size) == _NUMBER.pack(checksum):
        magic, version, _ = _HEADER.unpack(header)
        if magic == _MAGIC and version > VERSION:
            raise BadInput(f"{file.name} has format version {version}; upgrade grundy to read it")
    while sound and header == _HEADER.pack(_MAGIC, VERSION, identity):
        length = file.read(_NUMBER.size)
        record = file.read(min(int.from_bytes(length, "little"), _LONGEST_RECORD))
        checksum = zlib.crc32(record, zlib.crc32(length, checksum))
        if file.read(_NUMBER.size) != _NUMBER.pack(checksum):
            break
        if not record:
            return
        yield record
    note(f"{file.name} is damaged or cut short; going on from its last good part", warning=True)
