"""Threads for kernels that release the GIL."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any


class Crew:
    """This thread and up to `threads - 1` others, which start only when they are first needed."""

    def __init__(self, threads: int, least_share: int = 200_000) -> None:
        self.least_share = least_share
        self.threads = threads
        self._pool = ThreadPoolExecutor(max(1, threads - 1))

    def threads_for(self, work: float) -> int:
        return max(1, min(self.threads, int(work / self.least_share)))

    def run(self, tasks: Sequence[Callable[[], Any]], threads: int) -> list[Any]:
        """The results of the tasks, which are begun in order."""
        results: list[Any] = [None] * len(tasks)
        turns = itertools.count()

        def work() -> None:
            while (turn := next(turns)) < len(tasks):
                results[turn] = tasks[turn]()

        others = [self._pool.submit(work) for _ in range(min(threads, len(tasks)) - 1)]
        work()
        for other in others:
            other.result()
        return results

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()
