"""Threads for kernels that release the GIL."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from grundy.core.budget import Budget

Result = TypeVar("Result")


class ThreadPool:
    """This thread and the others that a budget allows, which start when they are first needed."""

    def __init__(self, budget: Budget) -> None:
        self.threads = budget.threads
        self._least_share = budget.policy.engines.thread_work
        self._others = ThreadPoolExecutor(max(1, self.threads - 1))

    def threads_for(self, work: float) -> int:
        return max(1, min(self.threads, int(work / self._least_share)))

    def run(self, tasks: Sequence[Callable[[], Result]], threads: int) -> list[Result]:
        """The results of the tasks. This thread does the first, and the rest are begun in order."""
        results: dict[int, Result] = {}
        turns = itertools.count(1)

        def work() -> None:
            while (turn := next(turns)) < len(tasks):
                results[turn] = tasks[turn]()

        others = [self._others.submit(work) for _ in range(min(threads, len(tasks)) - 1)]
        if tasks:
            results[0] = tasks[0]()
        work()
        for other in others:
            other.result()
        return [results[turn] for turn in range(len(tasks))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._others.shutdown()
