"""The values that a stream has forgotten, computed again from the windows that it saved."""

from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np

from grundy.core.budget import Budget
from grundy.core.integers import brief
from grundy.engines.arrays import Array
from grundy.engines.codes.guesser import Guesser, Rarity

_CACHED_BYTES = 8 << 20


class Replay(Sequence[int]):
    """The values of the first `size` heaps. Those of `head` are held, and it ends at an even heap.

    `windows[k]` has the values just before heap `len(head) + k * interval`, as many as a guess
    looks at. When they fill their room, every other one is dropped.
    """

    def __init__(self, head: Array, rarity: Rarity, budget: Budget) -> None:
        thresholds = budget.policy.engines
        self.head, self.budget, self.width = head, budget, rarity.behind
        self.size = len(head)
        self.block = self.interval = max(thresholds.stream_block, 2 * self.width)
        room = min(thresholds.stream_window_bytes, budget.memory_limit // 8)
        most = max(4, room // (self.width * head.itemsize + 8)) & ~1
        self._windows = np.zeros((most, self.width), head.dtype)
        self.saved = 0
        self._guesser = Guesser(rarity, thresholds.thread_rare_heaps)
        self._blocks: dict[int, Array] = {}
        cached = min(_CACHED_BYTES, budget.memory_limit // 16)
        self._most_blocks = max(4, cached // (self.block * head.itemsize))
        self.save(head[-self.width :])

    @property
    def windows(self) -> Array:
        return self._windows[: self.saved]

    def heap_after(self, window: int) -> int:
        return len(self.head) + window * self.interval

    def save(self, window: Array) -> None:
        """Take the window before `heap_after(saved)`."""
        if self.saved == len(self._windows):
            for kept in range(self.saved // 2):
                self._windows[kept] = self._windows[2 * kept]
            self.saved, self.interval = self.saved // 2, 2 * self.interval
        self._windows[self.saved] = window
        self.saved += 1

    def restore(self, windows: Array, interval: int, size: int) -> None:
        while len(windows) > len(self._windows):
            windows, interval = windows[::2], 2 * interval
        self._windows[: len(windows)] = windows
        self.saved, self.interval, self.size = len(windows), interval, size

    def read(self, start: int, stop: int) -> Array:
        """The values from `start` to before `stop`, which is at most `size`."""
        head, count = self.head, max(0, stop - start)
        self.budget.require(count * head.itemsize, f"a list of {brief(count)} values")
        values, done = np.empty(count, head.dtype), len(head[start:stop])
        values[:done] = head[start:stop]
        while done < count:
            number, place = divmod(start + done - len(head), self.block)
            piece = self._block(number)[place : place + count - done]
            values[done : done + len(piece)] = piece
            done += len(piece)
        return values

    def _block(self, number: int) -> Array:
        blocks = self._blocks
        if number not in blocks:
            window = min(number * self.block // self.interval, self.saved - 1)
            first, before = window * self.interval // self.block, self._windows[window]
            if nearer := [known for known in blocks if first <= known < number]:
                first, before = max(nearer) + 1, blocks[max(nearer)]
            for following in range(first, number + 1):
                self.budget.check()
                before = blocks[following] = self._after(before[-self.width :])
                if len(blocks) > self._most_blocks:
                    del blocks[next(iter(blocks))]
        blocks[number] = blocks.pop(number)  # the last to be dropped
        return blocks[number]

    def _after(self, window: Array) -> Array:
        start = 2 + self.width  # a guess takes index 0 for the empty heap
        values = np.zeros(start + self.block, window.dtype)
        values[2:start] = window
        self._guesser.ranked = 0
        self._guesser.guess(values, start, len(values), None)
        return values[start:]

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[int]:
        for start in range(0, self.size, self.block):
            yield from self[start : start + self.block]

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[int]: ...
    def __getitem__(self, index: int | slice) -> int | Sequence[int]:
        chosen = range(self.size)[index]
        if isinstance(chosen, int):
            return int(self.read(chosen, chosen + 1)[0])
        if chosen.step != 1:
            return [self[heap] for heap in chosen]
        values: Sequence[int] = self.read(chosen.start, chosen.stop).data
        return values
