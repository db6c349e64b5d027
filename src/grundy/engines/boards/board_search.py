"""The compiled search of one connected board or graph."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

import numpy as np

from grundy.core.budget import Budget
from grundy.engines.boards import search_kernel as kernels
from grundy.engines.boards.compiling import Compiled, words
from grundy.engines.boards.expansion import (
    CLEARED,
    FRAME,
    HIGH,
    ITSELF,
    LOW,
    OPTION,
    PART_ROW,
    PIECES,
    TARGET,
    WANTED,
    Stack,
)
from grundy.engines.boards.packs import SCORES, WORDS
from grundy.engines.boards.pieces import GROUP, Moves
from grundy.engines.boards.search_kernel import ANY, RUNNING, SHORT_OF_ROOM
from grundy.engines.boards.table_keeper import ENTRY_BYTES, TableKeeper
from grundy.engines.threads import ThreadPool

_MOVES_A_TURN = 1_500_000
_DEEPEST = 130


def _begin(low: int, high: int, wanted: int, stack: Stack) -> None:
    frame = stack.frames[0]
    frame[:] = stack.counters[kernels.DEPTH] = 0
    frame[[LOW, HIGH, WANTED, TARGET, CLEARED]] = low, high, wanted, -1, -1


class BoardSearch:
    """`room` gives the bytes that a search's tables may take when they need to grow."""

    def __init__(
        self, compiled: Compiled, budget: Budget, room: Callable[["BoardSearch"], int]
    ) -> None:
        self.board, self.most_moves = compiled
        self.budget, self.room = budget, room
        self.stacks = [self.new_stack()]
        self.forget()

    def forget(self) -> None:
        self.keeper = TableKeeper(self.budget)
        for stack in self.stacks:
            stack.counters[kernels.STORED :] = 0

    def new_moves(self) -> Moves:
        low, high, known, costs = np.zeros((4, self.most_moves + 2 * WORDS), np.int64)
        # A row for each piece that any move leaves. A grid may give each a group of its own.
        rows = self.most_moves * _DEEPEST // 2 + WORDS
        found = np.zeros(rows, np.int64)
        groups = np.zeros(GROUP * (rows if self.board.geometry.rows else rows // WORDS), np.int64)
        scores = np.tile(np.arange(SCORES, dtype=np.uint32), 2 * len(self.board.weights))
        return Moves(low, high, known, costs, groups, found, scores, np.zeros(PIECES + 1, np.int64))

    def new_stack(self) -> Stack:
        shapes = (_DEEPEST, FRAME), (512, OPTION), (512, PART_ROW), 16
        frames, options, parts, counters = (np.zeros(shape, np.int64) for shape in shapes)
        return Stack(frames, options, parts, (self.new_moves(), self.new_moves()), counters)

    def count(self, counter: int) -> int:
        return sum(int(stack.counters[counter]) for stack in self.stacks)

    def value_if(
        self, cells: int, wanted: int | None, between_turns: Callable[[], None]
    ) -> int | None:
        """The value of a connected piece. Given `wanted`, None will do for any other value."""
        self.ask(*words(cells), ITSELF, between_turns)
        start, stop, value = self.stacks[0].options[0].tolist()
        for number, (low, high, *_) in enumerate(self.stacks[0].parts[start:stop].tolist(), 1):
            needed = ANY if wanted is None or number < stop - start else wanted ^ value
            answer = kernels.NO if needed > _DEEPEST else self.ask(low, high, needed, between_turns)
            if answer == kernels.NO:
                return None
            value ^= answer
        return int(value)

    def ask(self, low: int, high: int, wanted: int, between_turns: Callable[[], None]) -> int:
        _begin(low, high, wanted, self.stacks[0])
        solo, longest = self.budget.policy.engines.solo_expansions, _MOVES_A_TURN // self.most_moves
        threads, fuel = 1, min(solo, longest)
        busy = np.zeros((self.budget.threads, _DEEPEST + 6), np.int64)
        with ThreadPool(self.budget) as pool:
            while True:
                stop = np.zeros(8, np.int64)
                search = partial(kernels.search, self.board, self.keeper.tables)
                turns = [
                    partial(search, stack, busy[:threads], thread, stop, fuel)
                    for thread, stack in enumerate(self.stacks[:threads])
                ]
                for thread, answer in enumerate(pool.run(turns, threads)):
                    if answer == SHORT_OF_ROOM:
                        stack = self.stacks[thread]
                        options, parts = (
                            np.tile(stack.options, (2, 1)),
                            np.tile(stack.parts, (2, 1)),
                        )
                        self.stacks[thread] = stack._replace(options=options, parts=parts)
                    elif answer != RUNNING:
                        return int(answer)
                between_turns()
                self.grow_table()
                self.budget.report("searching", self.count(kernels.EXPANDED))
                self.stacks += [self.new_stack() for _ in range(len(self.stacks), pool.threads)]
                for stack in self.stacks[threads:]:
                    _begin(low, high, wanted, stack)
                threads = pool.threads
                fuel = min(longest, max(solo, self.keeper.nbytes // 128))

    def grow_table(self) -> None:
        stored = self.count(kernels.STORED), self.count(kernels.STORED + 1)
        self.keeper.grow(stored, partial(self.room, self))

    @cached_property
    def subject(self) -> bytes:
        """What a key means depends on the grid's sides, or on the graph and its numbering."""
        grid, neighbours = self.board.geometry, self.board.neighbours
        sides = np.array([grid.rows, grid.columns, grid.takes_edges], "<i8")
        return sides.tobytes() + neighbours.astype("<i8").tobytes()

    @property
    def work(self) -> int:
        return self.count(kernels.EXPANDED)

    def records(self) -> Iterator[bytes]:
        return self.keeper.records()

    def restore(self, records: Iterable[bytes], size: int) -> None:
        # Entries come in the order of their buckets, so the tables must first have room for all.
        self.stacks[0].counters[kernels.STORED : kernels.STORED + 2] += size // ENTRY_BYTES
        self.grow_table()
        self.keeper.restore(records)
