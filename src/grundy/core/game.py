"""A game is its options. Everything else here is an extra that a game may offer."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from grundy.core import finding
from grundy.core.errors import BadInput
from grundy.core.integers import digits, natural
from grundy.core.method import Formula, Method
from grundy.core.options import Option, Parts, Step
from grundy.core.position import Position
from grundy.core.values import Value

if TYPE_CHECKING:
    from grundy.core.budget import Budget
    from grundy.engines.tables.table import Proof, Table
    from grundy.laws.law import Law

# How a position is typed: one number; numbers and commas; the same, as the only argument;
# a board; text; a graph file's name; or numbers where it reads as numbers and text otherwise.
Form = Literal["number", "numbers", "whole row", "board", "text", "graph", "any"]


class Game:
    """The rules of an impartial game. `game.at(...)` sets up a position in it."""

    name: str
    form: Form = "number"
    example = "12"

    # How many non-negative integers make a position, or None where there is no table.
    coordinates: int | None = 1
    # The least coordinate of any position, where that is not 0.
    first = 0
    # Whether a large position may reach only a few others, so that a search is worth trying.
    sparse = False
    # Nominal nanoseconds that a search spends on one option.
    option_work = 150
    # Whether `prove` can ever succeed, so that a longer table is worth trying.
    provable = False
    # Why misère sums follow Nim's rule with this game's values, where that is established.
    tameness: str | None = None
    # The theorem behind `formula`, and whether it gives every position its value.
    theorem: str | None = None
    formula_is_total = True
    # Maps equivalent positions, such as mirror images, to one of them.
    canonical: Callable[[Any], Hashable] | None = None

    @property
    def takes_rows(self) -> bool:
        """Whether several bare numbers more likely mean one position than a sum."""
        return self.form == "whole row" or (self.form == "numbers" and self.coordinates != 1)

    def at(self, *positions: Any) -> Position:
        """The sum of one component for each of `positions`."""
        if self.takes_rows and len(positions) > 1 and set(map(type, positions)) == {int}:
            raise BadInput(
                f"{self.name} takes a whole position as one tuple, and separate numbers would be "
                f"a sum; write .at({positions!r:.80})"
            )
        return Position(((self, self.admit_all(positions)),))

    def options(self, position: Any) -> Iterable[Option]:
        """The literal moves from a position. Every faster method is tested against these."""
        raise NotImplementedError

    def unchecked_options(self, position: Any) -> Iterable[Option]:
        """The same without looking for mistakes, for a search that will `vet` what is new to it."""
        return self.options(position)

    def options_within(self, position: Any, patience: int | None) -> Iterable[Option]:
        """The same, or OutOfReach if making them takes longer than `patience` options should."""
        return self.options(position)

    def vet(self, part: Any) -> Any:
        """A part of an unchecked option as a position. Raises if it is not one."""
        return part

    # Positions

    def admit(self, position: Any) -> Hashable:
        """A position in the form that `options` takes, or BadInput with the reason."""
        what = f"a position of {self.name}"
        if self.coordinates == 1:
            return natural(position, what, self.first)
        numbers = self.admit_numbers(position)
        if len(numbers) != self.coordinates:
            raise BadInput(
                f"{what} has {self.coordinates} numbers, not {len(numbers)}; "
                f"write it like {self.example}"
            )
        return numbers

    def admit_numbers(self, position: Any) -> tuple[int, ...]:
        if isinstance(position, str) or not isinstance(position, Iterable):
            position = (position,)
        what = f"each number in a position of {self.name}"
        return tuple(natural(number, what, self.first) for number in position)

    def admit_all(self, positions: Sequence[Any]) -> Parts:
        plain_heaps = type(self).admit is Game.admit and self.coordinates == 1
        if plain_heaps and set(map(type, positions)) == {int}:
            return self.admit_heaps(positions)
        return tuple(map(self.admit, positions))

    def admit_heaps(self, heaps: Sequence[int]) -> Parts:
        """The same for plain integers, of which only the least can be wrong."""
        self.admit(min(heaps, default=self.first))
        return tuple(heaps)

    def exists(self, cell: Any) -> bool:
        """Whether a cell of the table is a position."""
        return bool((cell if self.coordinates == 1 else min(cell)) >= self.first)

    @property
    def has_gaps(self) -> bool:
        """Whether some cell of the table may not be a position."""
        return self.first > 0

    def every_position(self) -> Sequence[Hashable] | None:
        """All the positions of a game that has a fixed list of them."""
        return None

    def for_misere(self, positions: Parts) -> Parts:
        """The same components, in a form whose options rest on no normal-play reduction."""
        return positions

    # Ways to values

    def formula(self, position: Any, budget: Budget) -> Value | None:
        """What `theorem` says: a value, POSITIVE for N alone, or None where it is silent."""
        return None

    def is_small(self, position: Any) -> bool:
        """False where a search could not finish, so that none is tried for a mere extra."""
        return True

    def reason(self, position: Any) -> str:
        """One sentence on how `theorem` applies to a position."""
        return ""

    def methods(self, budget: Budget) -> list[Method]:
        """The game's own ways to values, cheapest first."""
        return [Formula(self, budget)] if self.theorem else []

    def law(self) -> Law | None:
        """The law of the game's table, where `theorem` states one."""
        return None

    def tabulator(self, budget: Budget) -> Table | None:
        """An empty table that fills itself faster than the generic one."""
        return None

    def outcome_tabulator(self, budget: Budget) -> Table | None:
        """The same for outcomes alone, where they come cheaper than values."""
        return None

    def prove(self, table: Table) -> Proof | None:
        """A period that a theorem draws from the table, with its hypotheses checked."""
        return None

    def landmarks(self) -> Iterable[int]:
        """The numbers in the rules, at which play may start to differ from any table so far."""
        return ()

    def fingerprint(self) -> str:
        """Text that changes whenever the rules do."""
        return self.name

    # Ways to moves

    def moves_to(self, position: Any, target: int, method: Method) -> Iterator[Step]:
        """Lazily, each distinct move that leaves the value `target` or wins at once."""
        return finding.moves_to(self.options_within(position, method.patience), target, method)

    def count_moves_to(self, position: Any, target: int, method: Method) -> int | None:
        """How many moves `moves_to` gives, or None where they can't be counted."""
        if type(self).moves_to is Game.moves_to:
            options = self.options_within(position, method.patience)
            return finding.count_moves_to(options, target, method)
        return sum(1 for _ in self.moves_to(position, target, method))

    def winning_counts(self, positions: Parts, total: int) -> Sequence[int] | None:
        """A shortcut to each component's number of winning moves in a sum of value `total`."""
        return None

    # Words

    def show(self, position: Any) -> str:
        """A position as it is typed."""
        if isinstance(position, tuple):
            return ",".join(
                f"({self.show(item)})" if isinstance(item, tuple) else self.show(item)
                for item in position
            )
        return digits(position) if type(position) is int else str(position)

    def to_json(self, position: Any) -> Any:
        if isinstance(position, tuple):
            return [self.to_json(item) for item in position]
        return position if isinstance(position, int | str | None) else str(position)

    def describe(self, position: Any, parts: Parts) -> str:
        """The label of a move that the rule left unlabelled."""
        return "move to " + (" + ".join(map(self.show, parts)) or "nothing")

    def stones(self, position: Any) -> int | None:
        """How many stones to draw, for a game played with heaps."""
        return None

    def cells(self, position: Any) -> list[str] | None:
        """Rows of `.` (free), `#` (gone) and `x` (poisoned), for a game played on a board."""
        return None

    def cells_picked(self, position: Any, step: Step) -> list[tuple[int, int]]:
        """The row and column, from 0, of each cell that a player picks to make a move."""
        return []

    def __repr__(self) -> str:
        return f"game({self.name!r})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.identity() == self.identity()

    def __hash__(self) -> int:
        return hash(self.name)

    def identity(self) -> object:
        """What two equal games share. A game that its name does not determine overrides this."""
        return self.name
