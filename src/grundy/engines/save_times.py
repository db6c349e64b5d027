"""When a checkpoint is saved: at first every second, and later every minute."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_FIRST_INTERVAL, _LONGEST_INTERVAL = 1.0, 60.0


class SaveTimes:
    def __init__(self, work_a_save: int = 20) -> None:
        """The work between two saves lasts at least `work_a_save` times as long as a save."""
        self._work_a_save, self._started = work_a_save, time.monotonic()
        self._due = self._started + _FIRST_INTERVAL

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Time a save, and set the next one. A save that fails waits its turn too."""
        began = time.monotonic()
        try:
            yield
        finally:
            ended = time.monotonic()
            steady = min(max(_FIRST_INTERVAL, (ended - self._started) / 10), _LONGEST_INTERVAL)
            self._due = ended + max(steady, self._work_a_save * (ended - began))
