"""What a ruleset may say of itself. `engines.offers` has the rest: its faster ways to values."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from grundy.core.options import Option, State
from grundy.core.position import Component
from grundy.core.ruleset import Ruleset


class Interpreted(NamedTuple):
    """The options come from Python code that may hold mistakes, or run on without giving any."""

    # The options without any checks, for a search that will `check` what is new to it.
    unchecked: Callable[[State], Iterable[Option]]
    # A part of such an option as a position. Raises BadInput if it is not one.
    check: Callable[[State], State]
    lines_an_option: int


class OptionCost(NamedTuple):
    """The work of making one option, where that is far from usual."""

    work: float


class UserCode(NamedTuple):
    """The rules are a user's function, which may change with its globals, or not be repeatable."""

    # Gives something that differs whenever the rules do.
    revision: Callable[[], Hashable]
    # Raises BadInput if asking twice about a position, or those near it, would give other options.
    verify: Callable[[State], None]
    # Raises BadInput if the calls so far have shown that they could not be repeated.
    review: Callable[[], None]


class StoredAs(NamedTuple):
    """The text that stands for the rules in a checkpoint, where the name does not."""

    identity: Callable[[], str]
    # What the first release wrote, where that was weaker.
    first_identity: Callable[[], str] | None = None


class Tame(NamedTuple):
    """In misère play each position equals the Nim heap of its value, so sums follow Nim's rule."""

    theorem: str


class Decomposition(NamedTuple):
    """A position is a sum of pieces with the same game tree, and so under any convention."""

    # Gives the game that the pieces are positions of, and the pieces.
    pieces: Callable[[State], tuple[Ruleset, Iterable[State]]]


class Composite(NamedTuple):
    """A position stands for a sum of components of other games."""

    components: Callable[[State], list[Component]]


class SearchLimit(NamedTuple):
    """Says where a search could finish, so that one is worth trying for a mere extra."""

    is_small: Callable[[State], bool]
