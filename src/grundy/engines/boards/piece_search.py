"""Value a board piece by piece: in the kernel where a piece suits it, and otherwise in Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.convention import NORMAL
from grundy.core.evidence import Evidence
from grundy.core.options import Parts, State
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.boards.arenas import Arena
from grundy.engines.searches.pruning import Pruning

if TYPE_CHECKING:
    from grundy.engines.boards.board_search import BoardSearch

# Gives the arena of a position, and its cells there.
Locate = Callable[[State], tuple[Arena, int]]


class Pieces:
    """What is known of the pieces of some arenas."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.allowance = Allowance(budget, 0)
        self.interpreted: dict[Arena, Pruning] = {}
        # A kernel serves the piece that it was made for, and every part of that piece.
        self.compiled: list[tuple[Arena, int, BoardSearch, Callable[[int], int]]] = []
        self.values: dict[tuple[Arena, int], int] = {}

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
                return search.value_if(renumber(piece), wanted, self.make_room)
        large = piece.bit_count() >= self.budget.policy.engines.compiled_piece_cells
        compiled = arena.compile(piece) if large else None
        if compiled is not None:
            from grundy.engines.boards.board_search import BoardSearch

            search = BoardSearch(compiled[0], self.budget)
            self.compiled = [*self.compiled[-15:], (arena, piece, search, compiled[1])]
            return search.value_if(compiled[1](piece), wanted, self.make_room)
        if arena not in self.interpreted:
            self.interpreted[arena] = Pruning(arena, self.budget, NORMAL, knows_values=True)
        pruning = self.interpreted[arena]
        pruning.allow(self.allowance)
        if wanted is not None:
            return wanted if pruning.leaves((piece,), wanted) else None
        value = pruning.value(piece)
        assert isinstance(value, int)
        return value

    def make_room(self, asking: BoardSearch) -> int:
        """The bytes that one kernel's table may take. Others go if they are in the way."""
        others = [search for _, _, search, _ in self.compiled if search is not asking]
        if 4 * sum(search.table.nbytes for search in others) > self.budget.memory_limit:
            for search in others:
                search.forget()
        return self.budget.memory_limit - sum(search.table.nbytes for search in others)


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
