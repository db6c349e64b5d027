"""The file that a stream resumes from, in a checkpoint's folder. See docs/long-runs.md."""

from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from grundy.core.errors import BadInput, GrundyError
from grundy.core.files import replacing
from grundy.core.notes import note
from grundy.engines.arrays import Array
from grundy.engines.save_times import SaveTimes
from grundy.engines.tables.table import TableCheckpoint

VERSION = 1


class Progress(NamedTuple):
    """All that a stream knows besides its whole table, which has `head` heaps."""

    head: int
    size: int
    interval: int
    largest: int
    zero_count: int
    reach: int
    first_zeros: Array
    windows: Array


class StreamFile:
    def __init__(self, checkpoint: TableCheckpoint) -> None:
        self.path, self.identity = checkpoint.folder / "stream.npz", checkpoint.identity.hex()
        self.times = SaveTimes()
        self.failing = False

    def load(self) -> Progress | None:
        try:
            with self.path.open("rb") as file:
                stored = dict(np.load(file))
            if (version := int(stored["version"])) > VERSION:
                raise BadInput(f"{self.path} has format version {version}; upgrade grundy")
            if stored["identity"] != self.identity:
                raise BadInput(f"{self.path} belongs to another game; name another folder")
            fields = (stored[name] for name in Progress._fields)
            return Progress._make(field if field.ndim else int(field) for field in fields)
        except FileNotFoundError:
            return None
        except BadInput:
            raise
        except (OSError, EOFError, ValueError, TypeError, KeyError, RuntimeError, BadZipFile):
            note(f"{self.path} is damaged, so streaming starts again", warning=True)
            return None

    def save(self, progress: Progress) -> None:
        try:
            with self.times.saving(), replacing(self.path) as file:
                np.savez(file, version=VERSION, identity=self.identity, **progress._asdict())
        except GrundyError as error:
            if not self.failing:
                note(f"{error}; its last save stands", warning=True)
            self.failing = True
