"""Write files so that a failure loses nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

from grundy.core.errors import BadInput, OutOfReach


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is written."""
    try:
        in_place = path.exists() and not path.is_file()  # a pipe or a device can't be replaced
        target = path if in_place else path.resolve()
        draft = target if in_place else target.with_name(f".{target.name[:200]}.{os.getpid()}.part")
        file = draft.open("wb")
    except (OSError, ValueError) as error:
        raise BadInput(f"can't write {path}: {getattr(error, 'strerror', error)}") from None
    try:
        with file:
            yield file
            file.flush()
            if not in_place:
                os.fsync(file.fileno())
        if not in_place:
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutOfReach(f"can't finish {path}, so it is unchanged: {error.strerror}") from None
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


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
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise BadInput(f"can't write {path}: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise BadInput(f"can't write {path}: permission denied")
