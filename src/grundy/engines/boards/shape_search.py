"""The compiled search of sparse graphs that are too large for the two words of a board search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.engines.arrays import Array
from grundy.engines.boards import shape_kernel as kernels
from grundy.engines.boards.shape_kernel import STEPS, STORED, USED, Graph, Shapes, Stack

_STEP_WORK = 20  # for each vertex of a position that a move is made in
_STEPS_A_TURN = 2_000_000
_FIRST_SLOTS = 1 << 8
_SHAPES_AT_ONCE = 1 << 17
_RECORD_CODES = 1 << 20


class ShapeSearch:
    """Its shapes serve every graph of one game."""

    subject = b"shapes"

    def __init__(self, takes_edges: bool, budget: Budget) -> None:
        self.takes_edges, self.budget = takes_edges, budget
        self.shapes = Shapes(
            np.zeros(0, np.uint16), np.zeros(_FIRST_SLOTS, np.int64), np.zeros(2, np.int64)
        )

    @property
    def work(self) -> int:
        return int(self.shapes.counters[STORED])

    @property
    def nbytes(self) -> int:
        return int(self.shapes.codes.nbytes + self.shapes.slots.nbytes)

    def value(
        self,
        neighbours: list[list[int]],
        paths: Sequence[int],
        allowance: Allowance,
        between_turns: Callable[[], None],
    ) -> int:
        """The value of a graph, given that of each path with no more vertices."""
        size = len(neighbours)
        rows = accumulate(map(len, neighbours), initial=0), chain(*neighbours), paths
        starts, targets, known = (np.fromiter(row, np.int64) for row in rows)
        graph = Graph(starts, targets, known, int(self.takes_edges))
        marks, degrees, numbers, order = np.zeros((4, size), np.int64)
        stack = Stack(
            np.zeros((size + 2, kernels.FRAME), np.int64),
            np.arange(size, dtype=np.int64),
            np.zeros(size, np.uint8),
            marks,
            degrees,
            numbers,
            order,
            np.zeros(size + len(targets), np.uint16),
            np.zeros(3, np.int64),
        )
        stack.frames[0, kernels.END] = size
        while True:
            before = int(stack.counters[STEPS])
            answer = kernels.search(graph, self.shapes, stack, before + _STEPS_A_TURN)
            allowance.spend(_STEP_WORK * (int(stack.counters[STEPS]) - before))
            if answer >= 0:
                return int(answer)
            if answer == kernels.SHORT_OF_ROOM:
                stack = self.with_room(stack)
            between_turns()
            self.budget.report("searching", self.work)
            if allowance.left <= 0:
                raise Infeasible(f"a search of {self.work:,} pieces did not finish")

    def with_room(self, stack: Stack) -> Stack:
        deepest = int(stack.frames[stack.counters[kernels.DEPTH], kernels.END])
        if (needed := deepest + len(stack.marks) + 2) > len(stack.pool):
            pool, seen = (self.longer(array, needed) for array in (stack.pool, stack.seen))
            stack = stack._replace(pool=pool, seen=seen)
        used = int(self.shapes.counters[USED])
        self.reserve(used + kernels.HEAD + len(stack.code))
        self.index(used)
        return stack

    def longer(self, array: Array, needed: int) -> Array:
        length = needed + needed // 2
        self.budget.require(self.nbytes + length * array.itemsize, "the search of a sparse graph")
        longer = np.zeros(length, array.dtype)
        longer[: len(array)] = array
        return longer

    def reserve(self, codes: int) -> None:
        if codes > len(self.shapes.codes):
            self.shapes = self.shapes._replace(codes=self.longer(self.shapes.codes, codes))

    def index(self, end: int) -> None:
        """Index the shapes before `end`, with a slot to spare. An interruption loses none."""
        shapes = self.shapes
        while True:
            codes, slots, counters = shapes
            if 2 * counters[STORED] >= len(slots):
                self.budget.require(codes.nbytes + 5 * slots.nbytes, "the search of a sparse graph")
                shapes = Shapes(codes, np.zeros(4 * len(slots), np.int64), np.zeros(2, np.int64))
            elif counters[USED] == end:
                break
            elif kernels.index(
                shapes, end, min(int(counters[STORED]) + _SHAPES_AT_ONCE, len(slots) // 2)
            ):
                end = int(counters[USED])
            self.budget.check()
        self.shapes = shapes

    def records(self) -> Iterator[bytes]:
        codes = self.shapes.codes[: self.shapes.counters[USED]]
        for start in range(0, len(codes), _RECORD_CODES):
            yield codes[start : start + _RECORD_CODES].astype("<u2").tobytes()

    def restore(self, records: Iterable[bytes], size: int) -> None:
        """Add the shapes of some first records. The last shape may be cut short."""
        end = int(self.shapes.counters[USED])
        self.reserve(end + size // 2)
        for record in records:
            codes = np.frombuffer(record, "<u2")
            self.shapes.codes[end : end + len(codes)] = codes
            end += len(codes)
        self.index(end)
