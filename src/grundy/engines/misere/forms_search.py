"""Drives the compiled search over sums of pieces, and keeps its table between questions."""

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.core.thresholds import Thresholds
from grundy.engines.arrays import Array
from grundy.engines.kernels.deferral import StandIns, interpreted
from grundy.engines.misere import forms_kernel as kernel
from grundy.engines.misere.forms_kernel import DEPTH, END, ENTRIES, POOL_USED, Graph, Memory
from grundy.engines.misere.forms_pieces import COLUMNS, LENGTH, START, Pieces

_FUEL, _FUEL_WORK, _CALL_WORK = 1_000_000, 40, 30_000
_SIP, _PYTHON_FUEL_WORK = 200, 2500


def _doubled(items: Array) -> Array:
    return np.concatenate([items, np.zeros_like(items)])


_interpreted_search = interpreted(kernel.search)
_plain_move = interpreted(kernel.move_entries)


def _plain_search(
    graph: Graph, memory: Memory, widest: int, longest: int, fuel: int
) -> tuple[int, int]:
    """Views give Python's own integers, which are quicker than NumPy's."""
    views = Graph._make(each.data for each in graph), Memory._make(each.data for each in memory)
    return _interpreted_search(*views, widest, longest, fuel)


class SumSearch:
    def __init__(self, pieces: Pieces, thresholds: Thresholds) -> None:
        self.pieces, self.root = pieces, -1
        self.stand_ins = StandIns(thresholds)
        self.memory = Memory(
            np.array([0, 0, 1]),
            np.zeros((64, kernel.FRAME_COLUMNS), np.int64),
            np.zeros(1024, np.int32),
            np.zeros((1024, 2), np.int64),
            np.zeros(1024, np.int32),
        )

    @property
    def nodes(self) -> int:
        return int(self.memory.state[ENTRIES])

    def loses(self, root: int, allowance: Allowance) -> bool:
        """Whether a sum with a wild piece is P. After Infeasible, it goes on where it stopped."""
        pieces = self.pieces
        # The arrays can't grow while these views of them exist.
        graph = Graph(
            np.frombuffer(pieces.sums, np.int64).reshape(-1, COLUMNS),
            np.frombuffer(pieces.members, np.int32),
            np.frombuffer(pieces.pieces, np.int64).reshape(-1, 3),
            np.frombuffer(pieces.options, np.int32),
        )
        try:
            if root != self.root:
                self.begin(graph, root)
            while allowance.left > 0:
                status, fuel = self.turn(graph)
                allowance.spend(_CALL_WORK + (_FUEL - fuel) * _FUEL_WORK)
                allowance.budget.report("searching", self.nodes)
                if status in (kernel.LOST, kernel.WON):
                    self.root = -1
                    return status == kernel.LOST
                if status == kernel.NO_ROOM:
                    self.make_room(allowance)
        finally:
            del graph
        raise Infeasible(f"a search of {self.nodes:,} sums of canonical forms did not finish")

    def turn(self, graph: Graph) -> tuple[int, int]:
        """Why the search stopped, and the fuel left. Python takes the fuel in sips, to one end."""
        limits, status, fuel = (self.pieces.widest, self.pieces.longest), kernel.PAUSED, _FUEL
        while status == kernel.PAUSED and fuel > 0:
            search = self.stand_ins.choose(kernel.search, _plain_search, _SIP * _PYTHON_FUEL_WORK)
            given = fuel if search is kernel.search else min(fuel, _SIP)
            status, left = search(graph, self.memory, *limits, given)
            fuel -= given - left
        return status, fuel

    def begin(self, graph: Graph, root: int) -> None:
        start, length = (int(graph.sums[root, column]) for column in (START, LENGTH))
        while len(self.memory.stack) < length:
            self.memory = self.memory._replace(stack=_doubled(self.memory.stack))
        state, frames, stack, _, _ = self.memory
        stack[:length], frames[0, :COLUMNS] = (
            graph.members[start : start + length],
            graph.sums[root],
        )
        frames[0, START], frames[0, END], state[DEPTH], self.root = 0, kernel.FRESH, 0, root

    def make_room(self, allowance: Allowance) -> None:
        """Where the table would outgrow the memory limit, it is emptied."""
        state, frames, stack, table, pool = self.memory
        budget, length = allowance.budget, frames[state[DEPTH], LENGTH]
        is_crowded = 2 * (state[ENTRIES] + 2) > len(table)
        if state[DEPTH] + 2 > len(frames):
            frames = _doubled(frames)
        elif not is_crowded and state[POOL_USED] + length + 1 <= len(pool):
            budget.require(4 * stack.nbytes, "the search")
            stack = _doubled(stack)
        elif 4 * (table.nbytes + pool.nbytes) > budget.memory_limit and state[ENTRIES]:
            table[:], state[ENTRIES], state[POOL_USED] = 0, 0, 1
        elif is_crowded:
            move = self.stand_ins.choose(kernel.move_entries, _plain_move, 500 * len(table))
            move(table, table := np.zeros((2 * len(table), 2), np.int64))
        else:
            pool = _doubled(pool)
        self.memory = Memory(state, frames, stack, table, pool)
