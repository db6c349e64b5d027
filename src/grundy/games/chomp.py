"""Chomp: take a cell with all that lie below and to its right. The corner may not be taken."""

from collections.abc import Hashable, Iterable, Iterator

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import Evidence
from grundy.core.game import Game
from grundy.core.integers import brief, digits
from grundy.core.offers import SearchLimit
from grundy.core.options import Option, Parts, State, Step
from grundy.core.presentation import Presentation, Square, show_plainly
from grundy.core.ruleset import Ruleset, admit_numbers
from grundy.core.space import Space
from grundy.core.valuation import Theorem, Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.boards.partition_table import PartitionTable, Rows, rank_weights
from grundy.engines.offers import Restriction, direct
from grundy.games.boards import read_rectangle
from grundy.ir.expression import Expression

MAX_ROWS = 1_000_000
_FORMS = "5x7 or 5,5,3"
_MOST_DRAWN_CELLS = 2000
_MOST_SEARCHED_SHAPES = 300_000


def _bitten(rows: Rows, row: int, column: int) -> Rows:
    return rows[:row] + (tuple(min(size, column) for size in rows[row:]) if column else ())


def _outcome(position: Rows) -> Value | None:
    if len(position) == 2:
        return 0 if position[0] == position[1] + 1 else POSITIVE
    return POSITIVE if position[0] == position[-1] and position != (1,) else None


def _is_small(position: Rows) -> bool:
    weights = rank_weights(position)
    return weights is not None and weights[0][-1] < _MOST_SEARCHED_SHAPES


def _show(position: State) -> str:
    if isinstance(position, tuple) and len(position) > 2 and position[0] == position[-1]:
        return f"{len(position)}x{digits(position[0])}"
    return show_plainly(position)


def _cells(position: Rows) -> list[str] | None:
    if len(position) * position[0] > _MOST_DRAWN_CELLS:
        return None
    rows = [("." * size).ljust(position[0], "#") for size in position]
    return ["x" + rows[0][1:], *rows[1:]]


def _cells_picked(position: Rows, step: Step) -> list[Square]:
    after = (*step.parts[0], 0)
    return [next((row, after[row]) for row, size in enumerate(position) if after[row] < size)]


def _describe(position: Rows, parts: Parts) -> str:
    ((row, column),) = _cells_picked(position, Step(parts))
    return f"bite {row + 1},{digits(column + 1)}"


class _Table(Valuation):
    def __init__(self, game: Ruleset, budget: Budget) -> None:
        super().__init__(game, budget, Evidence("computation", "table of all smaller shapes"))
        self.table: PartitionTable | None = None

    def covers(self, position: Rows) -> bool:
        if self.table is not None and self.table.holds(position):
            return True
        weights = rank_weights(position)
        if weights is None or weights[0][-1] > self.budget.memory_limit:
            return False
        work = weights[0][-1] * sum(position) // 2
        optional = self.budget.time_limit is None and _outcome(position) is not None
        pays = work >= self.budget.policy.engines.compiled_chomp_options
        return pays and not (optional and work > self.budget.policy.search_work)

    def value(self, position: Rows) -> int:
        if self.table is None or not self.table.holds(position):
            self.table = None
            self.table = PartitionTable(position, rank_weights(position) or [], self.budget)
        return self.table.value(position)


class _Hook(Theorem):
    """One row and one column are two Nim heaps."""

    name = "Bouton's theorem"
    total = False

    def covers(self, position: Rows) -> bool:
        return max(position[1:2], default=1) == 1

    def value(self, position: Rows) -> int:
        return position[0] - 1 ^ len(position) - 1

    def reason(self, position: Rows) -> str:
        return "without the corner, the row and the column are two Nim heaps"

    def moves_to(self, position: Rows, target: int) -> Iterator[Step]:
        height, width = len(position), position[0]
        if (height - 1 ^ target) < width - 1:
            yield Step((_bitten(position, 0, (height - 1 ^ target) + 1),))
        if (width - 1 ^ target) < height - 1:
            yield Step((position[: (width - 1 ^ target) + 1],))


class _Outcomes(Theorem):
    name = "strategy stealing, or the rule for two rows"
    knows_values = total = False

    def covers(self, position: Rows) -> bool:
        return _outcome(position) is not None

    def value(self, position: Rows) -> Value:
        if (value := _outcome(position)) is None:
            raise Infeasible(f"{self.name} does not cover every option")
        return value

    def reason(self, position: Rows) -> str:
        if len(position) == 2:
            return "two rows are lost exactly when the first is longer by one"
        return (
            "if biting the last cell of a rectangle lost to some reply, "
            "the first player could have played that reply instead"
        )

    def moves_to(self, position: Rows, target: int) -> Iterator[Step]:
        height, width = len(position), position[0]
        if not target and height == 2:
            shorter = min(position[1], width - 1)
            if width != position[1] + 1:
                yield Step((tuple(filter(None, (shorter + 1, shorter))),))
        elif not target and height == width == position[-1]:
            # Any other bite leaves a rectangle, or leaves this one to the opponent.
            yield Step((_bitten(position, 1, 1),))
        else:
            table = _Table(self.game, self.budget)
            if not table.covers(position) and not _is_small(position):
                raise Infeasible("the theorem names no move, and the bar is too large to tabulate")
            table.value(position)
            yield from table.moves_to(position, target)


def _three_rows(a: int, b: int, c: int) -> Iterator[Option]:
    for column in range(c):
        yield a, b, column
    for column in range(b):
        yield a, column, min(c, column)
    for column in range(1, a):
        yield column, min(b, column), min(c, column)


def _is_bar(a: int, b: int, c: int) -> bool:
    return a >= b >= c and a >= 1


def _three_row_game() -> Ruleset:
    from grundy.games.rule import rule

    return rule(_three_rows, valid=_is_bar)


_THREE_ROWS = Restriction(
    _three_row_game,
    applies=lambda rows: len(rows) <= 3 and not _is_small(rows),
    inward=lambda rows: (*rows, 0, 0)[:3],
    outward=lambda rows: tuple(filter(None, rows)),
)


class Chomp(Game):
    name = "chomp"
    space = Space(None, sparse=True)
    presentation = Presentation(
        "board", _FORMS, _describe, _show, cells=_cells, cells_picked=_cells_picked
    )

    def admit(self, position: State) -> Hashable:
        if isinstance(position, str):
            rectangle = read_rectangle(position, _FORMS)
            if rectangle is not None and rectangle[0] > MAX_ROWS:
                raise BadInput(f"chomp takes up to {MAX_ROWS:,} rows; turn the bar on its side")
            sizes = position.strip("()[] ").split(",")
            position = (
                (rectangle[1],) * rectangle[0] if rectangle else [Expression(n)() for n in sizes]
            )
        rows = admit_numbers(self, position)
        for number in range(1, len(rows)):
            if rows[number] > rows[number - 1]:
                raise BadInput(
                    f"row {number + 1} has {brief(rows[number])} cells, more than the "
                    f"{brief(rows[number - 1])} of row {number}; rows may not grow, as in 5,5,3"
                )
        if not any(rows):
            raise BadInput(f"a bar needs its poisoned corner; write it like {_FORMS}")
        return tuple(filter(None, rows))

    def options(self, position: Rows) -> Iterator[Option]:
        for row in reversed(range(len(position))):
            for column in reversed(range(not row, position[row])):
                yield _bitten(position, row, column)

    def strategies(self) -> Iterable[object]:
        return [direct(self, _Hook, _Outcomes, _Table), SearchLimit(_is_small), _THREE_ROWS]
