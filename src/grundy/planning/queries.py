"""What the planner is asked, and what its strategies return."""

from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from grundy.core.advice import Setting
from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.evidence import Evidence
from grundy.core.options import State
from grundy.core.period import Period
from grundy.core.valuation import Valuation
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.planning.sizes import Box

if TYPE_CHECKING:
    from grundy.engines.tables.lazy_cells import LazyCells
    from grundy.laws.law import Law
    from grundy.proofs.claim import Proved, Unproved

Folder = str | PathLike[str] | None


# The strategies whose progress others wait on.
SEARCH, TABLE, FITTED_LAW, QUOTIENT = "a search", "a table", "a fitted law", "a misère quotient"
FORMS = "a search over canonical forms"


class Request(NamedTuple):
    """The user's settings, which hold for every query."""

    budget: Budget
    proved: bool = False
    upto: Box | None = None


class PositionQuery(NamedTuple):
    position: State
    of: Quantity
    # Whether the position is the whole game, so that its outcome is an answer of a kind.
    alone: bool


class Valued(NamedTuple):
    """A valuation that has been run on the position."""

    valuation: Valuation
    evidence: Evidence
    # It tells only who wins, and a value was asked for.
    partial: bool = False


class LawQuery(NamedTuple):
    of: Quantity
    # The value that means P. Only a table of values tells where that is not 0.
    losing: int = 0
    # Whether a fitted law is to be tested against the rule, far beyond its table.
    tested: bool = True

    @property
    def table_of(self) -> Quantity:
        return "values" if self.losing else self.of


class Laws(NamedTuple):
    """The laws that fit, best first. Where values have none, those of the outcomes."""

    laws: "list[Law]"
    evidence: Evidence
    # The table that the evidence relies on.
    shape: Shape
    # The machine's proof, which may hold only below a bound; or what stood in the way of one.
    proof: "Proved | Unproved | None" = None


class BoxQuery(NamedTuple):
    box: Box
    of: Quantity
    # Gives the cells of some positions, by asking about each.
    cells_of: Callable[[list[State]], Array]


class Cells(NamedTuple):
    cells: "Array | LazyCells"
    period: Period | None = None


class GaveUp(NamedTuple):
    """`final` says that no larger allowance would help."""

    reason: str
    final: bool = True
    # What would go further.
    setting: Setting | None = None


# The strategy does not apply, or not until others have had their turn.
NOT_FOR_THIS, NOT_YET = GaveUp(""), GaveUp("", final=False)
Query = PositionQuery | LawQuery | BoxQuery
Answer = Valued | Laws | Cells


class Turn(NamedTuple):
    """A strategy's turn in a round."""

    # What it may spend now, which is part of what the whole question may.
    allowance: Allowance
    whole: Allowance
    # For work that the question's usual budget does not cover, as with `upto`.
    unbounded: Allowance
    first: bool = True
    last: bool = False
    # A theorem has told who wins, so that only an exact value would add anything.
    optional: bool = False
    # The names of the other strategies that have not given up for good.
    others: frozenset[str] = frozenset()
