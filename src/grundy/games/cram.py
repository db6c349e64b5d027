"""Cram: place dominoes on the free cells of a board."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

from grundy.core.advice import advice
from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible, excerpt
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.offers import Decomposition
from grundy.core.options import Labelled, Option, Parts, State, Step
from grundy.core.presentation import Presentation
from grundy.core.ruleset import Ruleset, admit_numbers
from grundy.core.space import Space
from grundy.core.valuation import Theorem, Valuation
from grundy.core.values import POSITIVE, Value, nim_sum
from grundy.engines.boards.arenas import Arena, GridArena
from grundy.engines.boards.piece_search import Pieces, PieceSearch
from grundy.engines.codes.code import Code
from grundy.engines.codes.code_table import CodeTable
from grundy.engines.misere.forms_dominoes import Dominoes
from grundy.engines.offers import Direct
from grundy.engines.tables.valuations import PeriodValuation
from grundy.games.boards import read_rectangle
from grundy.games.take_and_break import TakeAndBreak, prove_period

Cell = tuple[int, int]

_MOST_SEARCHED_CELLS = 100_000
_MOST_DRAWN_CELLS = 2000
# Where symmetry has told who wins, a larger board is searched only under a time limit.
_SEARCHED_UNASKED = 44
_FORMS = "5x7, or rows such as ..#/... with # for a blocked cell"


@dataclass(frozen=True, repr=False)
class Board:
    rows: int
    columns: int
    blocked: frozenset[Cell] = frozenset()

    @property
    def free_cells(self) -> int:
        return self.rows * self.columns - len(self.blocked)

    def covered(self, *cells: Cell) -> "Board":
        return Board(self.rows, self.columns, self.blocked.union(cells))

    def drawing(self) -> list[str]:
        columns = range(self.columns)
        return ["".join(".#"[(r, c) in self.blocked] for c in columns) for r in range(self.rows)]

    def centre(self) -> list[Cell] | None:
        """The free cells that a half turn keeps together, if that turn maps the board to itself."""
        if any(
            (self.rows - 1 - r, self.columns - 1 - c) not in self.blocked for r, c in self.blocked
        ):
            return None
        rows, columns = ({(side - 1) // 2, side // 2} for side in (self.rows, self.columns))
        middle = sorted((r, c) for r in rows for c in columns if (r, c) not in self.blocked)
        return [] if len(rows) == len(columns) == 2 else middle

    def __str__(self) -> str:
        if self.blocked and self.rows * self.columns <= _MOST_DRAWN_CELLS:
            return "/".join(self.drawing())
        holes = (f"#{digits(r + 1)},{digits(c + 1)}" for r, c in sorted(self.blocked))
        return f"{digits(self.rows)}x{digits(self.columns)}{''.join(holes)}"

    def __repr__(self) -> str:
        return repr(str(self))


def _read_board(text: str) -> Board:
    size, *holes = text.split("#")
    if (rectangle := read_rectangle(size, _FORMS)) is not None:
        places = [re.fullmatch(r"([0-9]{1,600}),([0-9]{1,600})", hole) for hole in holes]
        cells = [(int(place[1]) - 1, int(place[2]) - 1) for place in places if place]
        if len(cells) < len(holes) or not all(
            0 <= r < rectangle[0] and 0 <= c < rectangle[1] for r, c in cells
        ):
            raise BadInput(f"{excerpt(text)} blocks a cell that it does not have; write 5x7#2,3")
        return Board(*rectangle, frozenset(cells))
    rows = re.split(r"\s*[/|]\s*|\s+", text.strip().strip("/|"))
    for number, row in enumerate(rows, 1):
        if odd := re.search(r"[^.#]", row):
            raise BadInput(
                f"row {number}, column {odd.start() + 1} of the board has {odd[0]!r}; write "
                f"{_FORMS}"
            )
        if len(row) != len(rows[0]) or not row:
            raise BadInput(
                f"row {number} of the board has {len(row)} cells, and row 1 has {len(rows[0])}; "
                f"write {_FORMS}"
            )
    blocked = ((r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#")
    return Board(len(rows), len(rows[0]), frozenset(blocked))


def _locate(board: Board) -> tuple[Arena, int]:
    if board.rows * board.columns > _MOST_SEARCHED_CELLS:
        raise Infeasible(
            f"a board of more than {_MOST_SEARCHED_CELLS:,} cells is too large to search"
        )
    bits = "#".join(board.drawing()).replace(".", "1").replace("#", "0")
    return GridArena(board.columns), int(bits[::-1] or "0", 2)


def _place(board: Board, one: Cell, other: Cell) -> Step:
    label = " and ".join(f"{digits(r + 1)},{digits(c + 1)}" for r, c in (one, other))
    return Step((board.covered(one, other),), f"cover {label}")


class _Strips(Theorem):
    """A single row is a sum of heaps of Dawson's Kayles."""

    name = "Guy-Smith theorem for octal 0.07"
    total = False

    @cached_property
    def strips(self) -> PeriodValuation:
        heaps = TakeAndBreak("0.07", Code.from_bits([0, 0, 7]))
        table, proof = CodeTable(heaps.code, self.budget), None
        while proof is None:
            table.grow((2 * table.size + 64,))
            proof = prove_period(heaps.code, table)
        return PeriodValuation(heaps, self.budget, proof.period, proof.theorem)

    def covers(self, position: Board) -> bool:
        return min(position.rows, position.columns) == 1

    @staticmethod
    def gaps(board: Board) -> list[tuple[int, int]]:
        """The start and length of each run of free cells."""
        walls = [-1, *sorted(map(sum, board.blocked)), board.rows * board.columns]
        return [(wall + 1, following - wall - 1) for wall, following in pairwise(walls)]

    def value(self, position: Board) -> int:
        return nim_sum(self.strips.period.at(size) for _, size in self.gaps(position))

    def reason(self, position: Board) -> str:
        return "each run of free cells is a heap of Dawson's Kayles, whose values are periodic"

    def targets(self, board: Board, target: int) -> list[tuple[int, int, int]]:
        change = self.value(board) ^ target
        return [(*gap, self.strips.period.at(gap[1]) ^ change) for gap in self.gaps(board)]

    def moves_to(self, board: Board, target: int) -> Iterator[Step]:
        for start, size, wanted in self.targets(board, target):
            for step in self.strips.moves_to(size, wanted):
                larger = max(step.parts, default=0)
                for first in sorted({start + larger, start + size - 2 - larger}):
                    cells = ((0, n) if board.rows == 1 else (n, 0) for n in (first, first + 1))
                    yield _place(board, *cells)

    def count_moves_to(self, board: Board, target: int) -> int:
        # Each split is two placements, except the one in the middle.
        return sum(
            2 * (self.strips.count_moves_to(size, wanted) or 0)
            - (size >= 2 and size % 2 == wanted == 0)
            for _, size, wanted in self.targets(board, target)
        )


def _by_symmetry(board: Board) -> Value | None:
    centre = board.centre()
    return None if centre is None or len(centre) == 1 else POSITIVE if centre else 0


def _mirror_move(board: Board) -> Step | None:
    """The domino that leaves a board which the second player wins by symmetry, if there is one."""
    images = {(board.rows - 1 - r, board.columns - 1 - c) for r, c in board.blocked}
    cells = sorted(images - board.blocked) if images != board.blocked else board.centre() or []
    if len(cells) != 2 or sum(abs(a - b) for a, b in zip(*cells, strict=True)) != 1:
        return None
    return _place(board, *cells) if _by_symmetry(board.covered(*cells)) == 0 else None


class _Search(PieceSearch):
    """Leaves out the large boards whose outcome symmetry tells, unless there is a time limit."""

    def covers(self, position: Board) -> bool:
        large = position.free_cells > _SEARCHED_UNASKED and self.budget.time_limit is None
        return not large or _by_symmetry(position) is None

    def leaves(self, parts: Parts, target: int) -> bool:
        return not target if _by_symmetry(parts[0]) == 0 else super().leaves(parts, target)

    def moves_to(self, position: Board, target: int) -> Iterator[Step]:
        first = None if target else _mirror_move(position)
        yield from filter(None, [first])
        if not self.covers(position):
            raise Infeasible(
                "a board this large is not searched" + advice(" without a {}", "time_limit")
            )
        yield from (step for step in super().moves_to(position, target) if step != first)

    def count_moves_to(self, position: Board, target: int) -> int:
        return sum(1 for _ in self.moves_to(position, target))


class _Symmetry(Theorem):
    """Copying each move across the centre wins, where no domino overlaps its own image."""

    name = "symmetric strategy"
    knows_values = total = False

    def __init__(self, search: _Search) -> None:
        super().__init__(search.game, search.budget)
        self.search = search

    def allow(self, allowance: Allowance) -> None:
        self.search.allow(allowance)

    def covers(self, position: Board) -> bool:
        return _by_symmetry(position) == 0 or _mirror_move(position) is not None

    def value(self, position: Board) -> Value:
        known = POSITIVE if _mirror_move(position) else _by_symmetry(position)
        if known is None or (known is POSITIVE and self.knows_values):
            return self.search.value(position)
        return known

    def moves_to(self, position: Board, target: int) -> Iterator[Step]:
        return self.search.moves_to(position, target)

    def reason(self, position: Board) -> str:
        cells = "the two middle cells" if position.centre() else "the image of the unmatched domino"
        player = f"after covering {cells}, the first" if _mirror_move(position) else "the second"
        return f"{player} player answers every domino with its image across the centre"


class _SymmetricZero(_Symmetry):
    """A board that the second player wins by symmetry has the value 0, in any sum."""

    knows_values = True

    def covers(self, position: Board) -> bool:
        return _by_symmetry(position) == 0


def _valuations(game: Ruleset, budget: Budget) -> list[Valuation]:
    pieces = Pieces(budget)
    outcomes, values = (_Search(game, pieces, _locate, exact) for exact in (False, True))
    return [_Strips(game, budget), _SymmetricZero(values), _Symmetry(outcomes), outcomes, values]


def _pieces(dominoes: Dominoes, board: Board) -> tuple[Ruleset, list[str]]:
    _locate(board)
    rows = [row.replace(".", "1").replace("#", "0") for row in board.drawing()]
    return dominoes, dominoes.pieces_of(rows)


def _cells(position: Board) -> list[str] | None:
    return position.drawing() if position.rows * position.columns <= _MOST_DRAWN_CELLS else None


def _cells_picked(position: Board, step: Step) -> list[Cell]:
    return sorted(step.parts[0].blocked - position.blocked)


class Cram(Game):
    name = "cram"
    space = Space(None)
    presentation = Presentation("board", "5x7", cells=_cells, cells_picked=_cells_picked)

    def admit(self, position: State) -> Hashable:
        if (
            isinstance(position, list | tuple)
            and position
            and all(isinstance(row, str) for row in position)
        ):
            position = "/".join(position)
        if isinstance(position, str | Board):
            board = position if isinstance(position, Board) else _read_board(position)
        elif len(sides := admit_numbers(self, position)) == 2:
            board = Board(*sides)  # type: ignore[arg-type]
        else:
            raise BadInput(f"a board of cram is written {_FORMS}")
        return board if board.rows and board.columns else Board(0, 0)

    def options(self, position: Board) -> Iterator[Option]:
        for row in range(position.rows):
            for column in range(position.columns):
                for r, c in (row, column + 1), (row + 1, column):
                    inside = r < position.rows and c < position.columns
                    if inside and position.blocked.isdisjoint([(row, column), (r, c)]):
                        step = _place(position, (row, column), (r, c))
                        yield Labelled(step.label, step.parts[0])

    def strategies(self) -> Iterable[object]:
        return [Direct(partial(_valuations, self)), Decomposition(partial(_pieces, Dominoes()))]
