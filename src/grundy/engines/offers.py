"""The faster ways to values that a ruleset may offer the planner."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from grundy.core.budget import Budget
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation

if TYPE_CHECKING:
    from grundy.engines.tables.table import Proof, Table
    from grundy.ir.lift import Lifted
    from grundy.ir.logic import Moves

Rules = TypeVar("Rules")


class Direct(NamedTuple):
    """Theorems, and engines of the game's own, cheapest first."""

    valuations: Callable[[Budget], Iterable[Valuation]]


def direct(game: Rules, *kinds: Callable[[Rules, Budget], Valuation]) -> Direct:
    """An offer of valuations that are each made from the game and a budget."""
    return Direct(lambda budget: [kind(game, budget) for kind in kinds])


class Tabulator(NamedTuple):
    """Makes an empty table that fills itself faster than the generic one."""

    table: Callable[[Budget], "Table"]


class OutcomeTabulator(NamedTuple):
    """Makes an empty table of outcomes, where they come cheaper than values."""

    table: Callable[[Budget], "Table"]


class PeriodTheorem(NamedTuple):
    """Draws a period from a table of values, with the theorem's hypotheses checked."""

    prove: "Callable[[Table], Proof | None]"


class Restriction(NamedTuple):
    """A part of the game that play can't leave, as a game in a fixed number of coordinates."""

    game: Callable[[], Ruleset]
    # Whether a position is in that part, and too large to be searched.
    applies: Callable[[State], bool]
    inward: Callable[[State], State]
    outward: Callable[[State], State]


class Families(NamedTuple):
    """The options in the form that provers read, for a game that has no `Program`.

    `moves` raises Opaque where they can't be put so.
    """

    moves: Callable[[], "Moves"]


def families_of(function: Callable[..., object], coordinates: int) -> Families:
    """The offer of a function from the coordinates to the options."""

    def moves() -> "Moves":
        from grundy.ir.families import moves_of

        return moves_of(Program(function, {}, coordinates).options())

    return Families(moves)


# A function, and the keywords to call it with.
Bound = tuple[Callable[..., object], Mapping[str, object]]


class Searchable(NamedTuple):
    """A user's functions, from which a search can be compiled. Positions may be of any type."""

    options: Bound
    valid: Bound | None
    canonical: Bound | None
    # Whether each takes the items of a tuple as its arguments.
    spreads: bool


class Program(NamedTuple):
    """The options as a function of the coordinates, which may be lifted into the IR.

    Lifting reads the globals as they are then, or raises Opaque.
    """

    function: Callable[..., object]
    keywords: Mapping[str, object]
    coordinates: int
    # The predicate of the positions that exist, with its own keywords.
    valid: tuple[Callable[..., object], Mapping[str, object]] | None = None

    def options(self, *, numpy_arrays: bool = False) -> "Lifted":
        from grundy.ir.lift import lift

        return lift(self.function, self.keywords, self.coordinates, numpy_arrays=numpy_arrays)

    def validity(self) -> "Lifted | None":
        from grundy.ir.lift import lift_predicate

        return self.valid and lift_predicate(*self.valid, self.coordinates, self.keywords)
