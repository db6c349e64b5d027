"""The compiled search of one connected board or graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from grundy.core.budget import Budget
from grundy.engines.arrays import Array
from grundy.engines.boards import search_kernel as kernels
from grundy.engines.boards import transpositions
from grundy.engines.boards.pieces import Board, Geometry
from grundy.engines.boards.search_kernel import ANY, RUNNING, SHORT_OF_ROOM, Stack
from grundy.engines.boards.symmetries import symmetries
from grundy.engines.threads import ThreadPool

_FIRST_BUCKETS = 1 << 10
_BUCKET_BYTES = 8 * transpositions.BUCKET
_MOVES_A_TURN = 1_500_000
_DEEPEST = 130
_ENTRY_BYTES = 24
_RECORD_WORDS = transpositions.BUCKET << 16
# A save has the entries that cost most to find: this many, or this share if that is more.
_SAVED_ENTRIES, _SAVED_SHARE = 1 << 18, 1 / 4


def _words(cells: int) -> tuple[int, int]:
    """128 bits as two signed words."""
    low, high = np.array([cells & (1 << 64) - 1, cells >> 64], np.uint64).view(np.int64).tolist()
    return low, high


def _images(mappings: Sequence[Sequence[int | None]]) -> Array:
    """For each mapping of cells, the image of every byte at every place."""
    images = np.zeros((len(mappings), 16, 256, 2), np.int64)
    for which, mapping in enumerate(mappings):
        for cell, image in enumerate(mapping):
            if image is not None:
                images[which, cell // 8, np.arange(256) >> cell % 8 & 1 == 1] |= _words(1 << image)
    return images


class Compiled(NamedTuple):
    board: Board
    most_moves: int


def compile_grid(rows: int, columns: int) -> Compiled:
    """For 2 <= rows <= columns, with at most 64 cells."""
    places = [divmod(cell, columns) for cell in range(rows * columns)]
    not_first, not_last = (
        _words(sum(1 << n for n, (_, c) in enumerate(places) if c != edge))[0]
        for edge in (0, columns - 1)
    )
    flipped = [(rows - 1 - row) * columns + column for row, column in places]
    transposed = [column * columns + row if column < rows else None for row, column in places]
    grid = Geometry(1, rows, columns, not_first, not_last, reciprocal=-(-65536 // columns))
    board = Board(grid, np.zeros((0, 2), np.int64), _images([flipped, transposed]))
    return Compiled(board, 3 * len(places))


def compile_graph(neighbours: list[int], takes_edges: bool) -> Compiled:
    geometry = Geometry(takes_edges=int(takes_edges), vertex_bytes=(len(neighbours) + 7) // 8)
    board = Board(
        geometry, np.array(list(map(_words, neighbours))), _images(symmetries(neighbours))
    )
    return Compiled(board, sum(map(int.bit_count, neighbours)) if takes_edges else len(neighbours))


def _aligned_zeros(buckets: int) -> Array:
    words = np.zeros((buckets + 1) * transpositions.BUCKET, np.int64)
    return words[-words.ctypes.data % 64 // 8 :][: buckets * transpositions.BUCKET]


class BoardSearch:
    """`room` gives the bytes that a search's table may take when it needs to grow."""

    def __init__(
        self, compiled: Compiled, budget: Budget, room: Callable[["BoardSearch"], int]
    ) -> None:
        self.board, self.most_moves = compiled
        self.budget, self.room = budget, room
        self.stacks = [self.new_stack()]
        self.forget()

    def forget(self) -> None:
        self.table = _aligned_zeros(
            max(1, min(_FIRST_BUCKETS, self.budget.memory_limit // 64 // _BUCKET_BYTES))
        )
        for stack in self.stacks:
            stack.counters[kernels.STORED] = 0

    def new_stack(self) -> Stack:
        shapes = (_DEEPEST, kernels.FRAME), (1024, 4), (2048, 4), (self.most_moves + 1, 3), 16
        return Stack._make(np.zeros(shape, np.int64) for shape in shapes)

    def count(self, counter: int) -> int:
        return sum(int(stack.counters[counter]) for stack in self.stacks)

    def value_if(
        self, cells: int, wanted: int | None, between_turns: Callable[[], None]
    ) -> int | None:
        """The value of a position. Given `wanted`, None will do for any other value."""
        parts = np.empty((_DEEPEST, 4), np.int64)
        count, value = kernels.split_position(*_words(cells), self.board, parts)
        for number, (low, high) in enumerate(parts[:count, :2].tolist(), 1):
            needed = ANY if wanted is None or number < count else wanted ^ value
            answer = kernels.NO if needed > _DEEPEST else self.ask(low, high, needed, between_turns)
            if answer == kernels.NO:
                return None
            value ^= answer
        return int(value)

    def ask(self, low: int, high: int, wanted: int, between_turns: Callable[[], None]) -> int:
        kernels.begin(low, high, wanted, self.stacks[0])
        solo, longest = self.budget.policy.engines.solo_expansions, _MOVES_A_TURN // self.most_moves
        threads, fuel = 1, min(solo, longest)
        busy = np.zeros((self.budget.threads, _DEEPEST + 6), np.int64)
        with ThreadPool(self.budget) as pool:
            while True:
                stop = np.zeros(8, np.int64)
                search = partial(kernels.search, self.board, self.table)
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
                    kernels.begin(low, high, wanted, stack)
                threads = pool.threads
                fuel = min(longest, max(solo, len(self.table) // 16))

    def grow_table(self) -> None:
        buckets = len(self.table) // transpositions.BUCKET
        if self.count(kernels.STORED) < buckets:
            return
        # The old table and the new one are both held while the entries move.
        larger = min(4 * buckets, self.room(self) // _BUCKET_BYTES - buckets, (1 << 31) - 1)
        if larger > 1.5 * buckets:
            table = _aligned_zeros(larger)
            for start in range(0, len(self.table), 1 << 21):
                transpositions.move_entries(self.table[start : start + (1 << 21)], table)
                self.budget.check()
            self.table = table

    @cached_property
    def subject(self) -> bytes:
        """What a key means depends on the grid's sides, or on the graph and its numbering."""
        grid, neighbours, _ = self.board
        sides = np.array([grid.rows, grid.columns, grid.takes_edges], "<i8")
        return sides.tobytes() + neighbours.astype("<i8").tobytes()

    @property
    def work(self) -> int:
        return self.count(kernels.EXPANDED)

    def records(self) -> Iterator[bytes]:
        table = self.table
        buckets = min(len(table), _RECORD_WORDS) // transpositions.BUCKET
        entries = np.empty((transpositions.ENTRIES * buckets, 3), np.int64)
        # Keys are hashed, so the first buckets are a fair sample.
        count = transpositions.list_entries(table[:_RECORD_WORDS], 0, entries)
        efforts = np.bincount(entries[:count, 2] >> transpositions.EFFORT, minlength=1)
        kept = max(_SAVED_ENTRIES * _RECORD_WORDS / len(table), _SAVED_SHARE * count)
        least = int(np.searchsorted(efforts.cumsum(), count - kept)) + 1 if kept < count else 0
        for start in range(0, len(table), _RECORD_WORDS):
            count = transpositions.list_entries(
                table[start : start + _RECORD_WORDS], least, entries
            )
            yield entries[:count].astype("<i8", copy=False).tobytes()

    def restore(self, records: Iterable[bytes], size: int) -> None:
        # Entries come in the order of their buckets, so the table must first have room for all.
        self.stacks[0].counters[kernels.STORED] += size // _ENTRY_BYTES
        before = 0
        while before < len(self.table):
            before = len(self.table)
            self.grow_table()
        for record in records:
            entries = np.frombuffer(record, "<i8").astype(np.int64).reshape(-1, 3)
            transpositions.add_entries(entries, self.table)
            self.budget.check()
