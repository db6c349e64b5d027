"""Value a board piece by piece: in the kernel where a piece suits it, and otherwise in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING
from weakref import proxy

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.compiling import compiling
from grundy.core.convention import NORMAL
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.notes import note
from grundy.core.options import Parts, State
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.boards.arenas import Arena
from grundy.engines.searches.pruning import Pruning

if TYPE_CHECKING:
    from pathlib import Path

    from grundy.engines.boards.board_search import BoardSearch
    from grundy.engines.boards.search_checkpoint import Resumable, SearchCheckpoint
    from grundy.engines.boards.shape_search import ShapeSearch
    from grundy.engines.codes.code_table import CodeTable
    from grundy.engines.kernels.deferral import Deferral

_MOST_KERNELS = 16
_SLOWNESS = 2.5  # an option of a board takes Python this many times what a search counts
# A shape numbers its cells in 16 bits. In a denser graph, pruning gains more than shapes do.
_MOST_SHAPED_CELLS, _SPARSE_DEGREE = 65_535, 16

# Gives the arena of a position, and its cells there.
Locate = Callable[[State], tuple[Arena, int]]


class Pieces:
    """What is known of the pieces of one game's arenas."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.allowance = Allowance(budget, 0)
        self.interpreted: dict[Arena, Pruning] = {}
        # A kernel serves the piece that it was made for, and every part of that piece.
        self.compiled: list[tuple[Arena, int, BoardSearch, Callable[[int], int]]] = []
        self.values: dict[tuple[Arena, int], int] = {}
        # The cells of the pieces that are searched by shape, as all their parts then are.
        self.shaped: dict[Arena, int] = {}
        self.shapes: ShapeSearch | None = None
        self.path_table: CodeTable | None = None
        self.checkpoint: SearchCheckpoint | None = None
        self.warned = False
        self.deferrals: dict[bool, Deferral] = {}
        # The work that Python may still spend on pieces that a kernel could take.
        self.patience: float = budget.policy.engines.compiled_search_work

    @contextmanager
    def saving(self, folder: Path, game: str) -> Iterator[None]:
        """Meanwhile the compiled searches resume from a folder, and are saved in it."""
        from grundy.engines.boards.search_checkpoint import SearchCheckpoint

        self.checkpoint = SearchCheckpoint(folder, game, self.budget.policy.engines.saved_pieces)
        try:
            with closing(self.checkpoint):
                yield
        finally:
            self.checkpoint = None

    def follow(self, search: Resumable) -> Callable[[], None]:
        """Resume a search, if there is a checkpoint. Returns what it calls between its turns."""
        if self.checkpoint is None:
            return lambda: None
        self.checkpoint.follow(search)
        self.checkpoint.save_if_due()
        return self.checkpoint.save_if_due

    def release(self, search: Resumable) -> None:
        if self.checkpoint is not None:
            self.checkpoint.release(search)

    def value_if(self, arena: Arena, cells: int, wanted: int | None) -> int | None:
        """The value of some cells. Given `wanted`, None will do for any other value."""
        pieces, total = sorted(arena.pieces(cells), key=int.bit_count), 0
        for number, piece in enumerate(pieces, 1):
            value = self.values.get((arena, piece))
            if value is None:
                needed = wanted ^ total if wanted is not None and number == len(pieces) else None
                value = self.piece_value_if(arena, piece, needed)
                if value is None:
                    return None
                self.values[arena, piece] = value
            total ^= value
        return total

    def piece_value_if(self, arena: Arena, piece: int, wanted: int | None) -> int | None:
        if wanted is not None and wanted > piece.bit_count():
            return None
        for owner, whole, search, renumber in self.compiled:
            if owner == arena and not piece & ~whole:
                return search.value_if(renumber(piece), wanted, self.follow(search))
        size, thresholds = piece.bit_count(), self.budget.policy.engines
        if size < thresholds.compiled_piece_cells:
            return self.interpret(arena, piece, wanted, self.allowance)
        neighbours = arena.adjacency(piece)
        if all(len(near) <= 2 and cell not in near for cell, near in enumerate(neighbours)):
            paths = self.paths(arena, size)
            is_cycle = min(map(len, neighbours)) == 2
            # Every move in a cycle leaves the same path.
            return int(not paths[size - 3 + arena.takes_edges]) if is_cycle else paths[size]
        sparse = size <= _MOST_SHAPED_CELLS and sum(map(len, neighbours)) <= _SPARSE_DEGREE * size
        if sparse and size >= thresholds.shaped_piece_cells:
            self.shaped[arena] = self.shaped.get(arena, 0) | piece
        if not piece & ~self.shaped.get(arena, 0):
            with suppress(Infeasible):
                return self.before_compiling(arena, piece, wanted, by_shape=True)
            return self.by_shape(arena, neighbours)
        is_thin = sum(map(len, neighbours)) <= 2 * size
        if is_thin and size < 2 * thresholds.compiled_piece_cells and self.patience > 0:
            # A small tree falls apart so soon that Python may finish before Numba could load.
            trial = self.allowance.part(self.patience)
            try:
                with suppress(Infeasible):
                    return self.interpret(arena, piece, wanted, trial)
            finally:
                self.patience -= trial.spent
        if size < thresholds.shaped_piece_cells:
            with suppress(Infeasible):
                return self.before_compiling(arena, piece, wanted, by_shape=False)
        return self.by_new_kernel(arena, piece, wanted)

    def before_compiling(
        self, arena: Arena, piece: int, wanted: int | None, *, by_shape: bool
    ) -> int | None:
        """Python's answer, if it comes before the kernel could be compiled. Or else Infeasible."""
        from grundy.engines.boards import search_kernel, shape_kernel
        from grundy.engines.kernels.deferral import Deferral

        if by_shape not in self.deferrals:
            kernel = shape_kernel.search if by_shape else search_kernel.search
            self.deferrals[by_shape] = Deferral(kernel, self.budget.policy.engines)
        deferral = self.deferrals[by_shape]
        if self.checkpoint is not None or not deferral.allows(0):
            raise Infeasible("the kernel is to be used")
        trial = Allowance(self.budget, deferral.left / _SLOWNESS)
        try:
            with compiling():
                return self.interpret(arena, piece, wanted, trial)
        finally:
            deferral.spend(trial.spent * _SLOWNESS)

    def by_new_kernel(self, arena: Arena, piece: int, wanted: int | None) -> int | None:
        if (compiled := arena.compile(piece, self.budget.policy.engines.search_order)) is None:
            if self.checkpoint is not None and not self.warned:
                note("the search of so large a piece keeps nothing in a checkpoint", warning=True)
                self.warned = True
            return self.interpret(arena, piece, wanted, self.allowance)
        from grundy.engines.boards.board_search import BoardSearch

        if len(self.compiled) == _MOST_KERNELS:
            self.release(self.compiled.pop(0)[2])
        # Without a cycle of references, a table is freed with its answer.
        search = BoardSearch(compiled[0], self.budget, partial(Pieces.make_room, proxy(self)))
        self.compiled.append((arena, piece, search, compiled[1]))
        return search.value_if(compiled[1](piece), wanted, self.follow(search))

    def paths(self, arena: Arena, size: int) -> list[int]:
        """The values of the paths of up to `size` cells: Dawson's Kayles, or Dawson's chess."""
        if self.path_table is None:
            from grundy.engines.codes.code import Code
            from grundy.engines.codes.code_table import CodeTable

            digits = [0, 0, 7] if arena.takes_edges else [0, 1, 3, 7]
            self.path_table = CodeTable(Code.from_bits(digits), self.budget)
        self.path_table.grow((size + 1,))
        return self.path_table.cells[: size + 1].tolist()

    def by_shape(self, arena: Arena, neighbours: list[list[int]]) -> int:
        from grundy.engines.boards.shape_search import ShapeSearch

        self.shapes = self.shapes or ShapeSearch(arena.takes_edges, self.budget)
        paths = self.paths(arena, len(neighbours))
        return self.shapes.value(neighbours, paths, self.allowance, self.follow(self.shapes))

    def interpret(
        self, arena: Arena, piece: int, wanted: int | None, allowance: Allowance
    ) -> int | None:
        if arena not in self.interpreted:
            self.interpreted[arena] = Pruning(arena, self.budget, NORMAL, knows_values=True)
        pruning = self.interpreted[arena]
        pruning.allow(allowance)
        if wanted is not None:
            return wanted if pruning.leaves((piece,), wanted) else None
        value = pruning.value(piece)
        assert isinstance(value, int)
        return value

    def make_room(self, asking: BoardSearch) -> int:
        """The bytes that one kernel's table may take. Others go if they are in the way."""
        others = [search for _, _, search, _ in self.compiled if search is not asking]
        if 4 * sum(search.keeper.nbytes for search in others) > self.budget.memory_limit:
            for search in others:
                self.release(search)
                search.forget()
        held = self.shapes.nbytes if self.shapes else 0
        return self.budget.memory_limit - held - sum(search.keeper.nbytes for search in others)


class PieceSearch(Valuation):
    def __init__(self, game: Ruleset, pieces: Pieces, locate: Locate, knows_values: bool) -> None:
        super().__init__(game, pieces.budget, Evidence("computation", "pruned search"))
        self.pieces, self.locate, self.knows_values = pieces, locate, knows_values

    def allow(self, allowance: Allowance) -> None:
        self.pieces.allowance = allowance

    def value(self, position: State) -> Value:
        value = self.pieces.value_if(*self.locate(position), None if self.knows_values else 0)
        return POSITIVE if value is None or (value and not self.knows_values) else value

    def leaves(self, parts: Parts, target: int) -> bool:
        (position,) = parts
        return self.pieces.value_if(*self.locate(position), target) == target


def piece_searches(game: Ruleset, locate: Locate, budget: Budget) -> list[PieceSearch]:
    """A search for outcomes and one for values, which share what they learn."""
    pieces = Pieces(budget)
    return [PieceSearch(game, pieces, locate, knows_values) for knows_values in (False, True)]
