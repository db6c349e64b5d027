"""A folder that keeps a search for a quotient. docs/misere.md describes the format."""

import hashlib
import json
import zlib
from array import array
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from grundy.core.errors import BadInput, GrundyError
from grundy.core.files import lock, replacing
from grundy.core.notes import note
from grundy.engines.misere.quotients import candidates
from grundy.engines.misere.quotients.candidates import Candidate
from grundy.engines.misere.quotients.search import QuotientSearch
from grundy.engines.misere.quotients.verifier import Verifier
from grundy.engines.save_times import SaveTimes

VERSION = 1
_FORMAT = "grundy quotient"


class Stored(NamedTuple):
    """A monoid as it is written: what each generator makes of each element."""

    actions: list[list[int]]
    losing: list[int]
    classes: list[int]


class QuotientCheckpoint:
    """The folder of the search that the text `identity` stands for, locked until `close`.

    Another search's folder raises BadInput, and is left as it was.
    """

    def __init__(self, folder: Path, name: str, identity: str, search: QuotientSearch) -> None:
        self.path, self.name, self.search = folder / "quotient.json", name, search
        self.identity = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32]
        self.times, self.failing = SaveTimes(), False
        self.saved: tuple[int, Candidate | None] = 0, None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.file = (folder / "quotient.lock").open("ab")
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise BadInput(f"can't keep a checkpoint in {folder}: {cause}") from None
        try:
            lock(self.file, f"the checkpoint in {folder}")
            # The verified quotient, and then the candidate for the next component if there is one.
            self.stored = self._read()
        except BaseException:
            self.file.close()
            raise
        # A search that is less far on must not replace what is there.
        self.kept = len(self.stored[0].classes) if self.stored else 0

    @property
    def components(self) -> int:
        """How many components the search had listed."""
        return len(self.stored[-1].classes) if self.stored else 0

    def _read(self) -> list[Stored]:
        try:
            content = json.loads(self.path.read_bytes())
            version, checksum = content["version"], content.pop("checksum", None)
            if content["format"] == _FORMAT and type(version) is int and version > VERSION:
                raise BadInput(
                    f"{self.path} has format version {version}; upgrade grundy to read it"
                )
            if checksum != _checksum(content):
                raise KeyError
            if content["identity"] != self.identity:
                theirs = content["game"]
                whose = "another version of this game" if theirs == self.name else f"{theirs!s:.80}"
                raise BadInput(
                    f"the checkpoint in {self.path.parent} belongs to {whose}; name another folder"
                )
            found = [Stored(**content[key]) for key in ("verified", "candidate") if content[key]]
            if found and all(map(_is_a_monoid, found)):
                return found
        except FileNotFoundError:
            return []
        except BadInput:
            raise
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            pass
        self._distrust()
        return []

    def _distrust(self) -> None:
        note(f"{self.path} is damaged, so the search begins again", warning=True)
        self.kept = 0

    def restore(self) -> None:
        """Take up what was saved, as far as components are listed, once it passes the check."""
        search, listed = self.search, len(self.search.components)
        if not self.stored:
            return
        quotient = self._rebuilt(self.stored[0], listed)
        if quotient is None or Verifier(quotient, search.components, search.meter).least_failure():
            self._distrust()
            return
        note(f"resuming from the checkpoint in {self.path.parent}")
        if len(quotient.classes) + 1 == self.components <= listed:
            search.candidate = self._rebuilt(self.stored[-1], listed)
        search.quotient = quotient
        self.saved = len(quotient.classes), search.candidate

    def _rebuilt(self, stored: Stored, listed: int) -> Candidate | None:
        meter, classes = self.search.meter, array("i", stored.classes[:listed])
        if any(
            x and not size for x, size in zip(classes, self.search.components.sizes, strict=False)
        ):
            return None
        parent, row_of = (array("i", column) for column in zip(*_origins(stored), strict=True))
        actions = array("i", [x for row in stored.actions for x in row])
        table = candidates.multiplied_out(actions, parent, row_of, meter)
        whole = Candidate(table, array("b", stored.losing), classes, parent, row_of)
        return candidates.restricted(whole, len(classes), meter)

    def save_when_due(self) -> None:
        if self.times.is_due:
            with self.times.saving():
                self.save()

    def save(self) -> None:
        quotient, candidate = self.search.quotient, self.search.candidate
        count = len(quotient.classes)
        if count < self.kept or (count, candidate) == self.saved:
            return
        content = {
            "format": _FORMAT,
            "version": VERSION,
            "game": self.name,
            "identity": self.identity,
            "verified": _written(quotient),
            "candidate": candidate and _written(candidate),
        }
        try:
            with replacing(self.path) as file:
                file.write(json.dumps(content | {"checksum": _checksum(content)}).encode() + b"\n")
            self.saved = count, candidate
        except GrundyError as error:
            if not self.failing:
                note(f"{error}; the last save stands", warning=True)
            self.failing = True

    def close(self) -> None:
        with self.file:
            self.save()


def _written(monoid: Candidate) -> dict[str, object]:
    order, generators = (
        monoid.order,
        map(monoid.classes.__getitem__, dict.fromkeys(monoid.last[1:])),
    )
    actions = [list(monoid.table[x * order : (x + 1) * order]) for x in generators]
    return Stored(actions, list(monoid.losing), list(monoid.classes))._asdict()


def _origins(stored: Stored) -> list[tuple[int, int]]:
    """For each element, an earlier one and the generator that leads from there. Raises KeyError."""
    found = {0: (0, 0)}
    for row, action in enumerate(stored.actions):
        for x, image in enumerate(action):
            if image > x:
                found.setdefault(image, (x, row))
    return [found[x] for x in range(len(stored.losing))]


def _is_a_monoid(stored: Stored) -> bool:
    """Whether the actions commute and reach every element. Raises on some faults of form."""
    actions, losing, classes = stored
    rows, elements = (*actions, losing, classes), range(len(losing))
    return (
        all(
            type(row) is list and all(type(x) is int and x in elements for x in row) for row in rows
        )
        and all(len(action) == len(losing) for action in actions)
        and losing[0] == 0
        and max(losing) <= 1
        and bool(_origins(stored))
        and all([f[x] for x in g] == [g[x] for x in f] for f, g in combinations(actions, 2))
    )


def _checksum(content: object) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())
