"""Write files so that a failure loses nothing."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import IO, BinaryIO

from grundy.core.errors import BadInput, OutOfReach

_NOT_IN_WINDOWS_NAMES = '<>:"|?*'
_PAUSES = 0.01, 0.05, 0.2, 0.5  # seconds


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is written.

    Windows replaces no file that is open, so the caller closes its own by the end of the block.
    """
    try:
        in_place = path.exists() and not path.is_file()  # a pipe or a device can't be replaced
        target = path if in_place else path.resolve()
        draft = target if in_place else target.with_name(f".{target.name[:200]}.{os.getpid()}.part")
        file = draft.open("wb")
    except (OSError, ValueError) as error:
        raise BadInput(f"can't write {path}: {cause_of(error)}") from None
    try:
        with file:
            yield file
            file.flush()
            if not in_place:
                os.fsync(file.fileno())
        if not in_place:
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            _replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutOfReach(f"can't finish {path}, so it is unchanged: {cause_of(error)}") from None
    finally:
        if not in_place:
            with suppress(OSError):
                draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    # There a virus scanner or an indexer holds each new file for a moment.
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)


def cause_of(error: OSError | ValueError) -> str:
    """Why a file could not be written."""
    cause = str(getattr(error, "strerror", error))
    if sys.platform == "win32" and isinstance(error, PermissionError):
        return f"{cause} (is it open in another program, such as Excel?)"
    return cause


def lock(file: IO[bytes], what: str) -> None:
    """Keep other processes out until the file is closed or this process ends, however it ends."""
    import portalocker

    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        raise BadInput(f"another process is writing {what}; wait for it, or name another") from None
    except portalocker.LockException as error:
        raise OutOfReach(f"can't lock {what}: {error}") from None


def require_writable(path: str | None) -> None:
    """Fail now, and not after the work, if a result could not be saved."""
    if path is None or path == "-":
        return
    if "\0" in path or not path or os.path.isdir(path):
        raise BadInput(f"can't write {path!r:.200}: that is not the name of a file")
    if sys.platform == "win32":
        _require_on_windows(path)
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.exists(path) and not os.path.isdir(folder):
        raise BadInput(f"can't write {path}: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise BadInput(f"can't write {path}: permission denied")


def _require_on_windows(path: str) -> None:
    # After a colon, the result would go to a hidden stream of a file with a shorter name.
    if barred := [c for c in PureWindowsPath(path).name if c in _NOT_IN_WINDOWS_NAMES]:
        raise BadInput(f"can't write {path}: Windows allows no {barred[0]} in the name of a file")
    try:
        if os.path.isfile(path):
            open(path, "ab").close()  # os.access does not see that another program holds it
    except OSError as error:
        raise BadInput(f"can't write {path}: {cause_of(error)}") from None
