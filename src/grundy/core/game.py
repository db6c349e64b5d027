"""A ruleset as users hold it."""

from collections.abc import Callable, Sequence

from grundy.core.errors import BadInput
from grundy.core.options import State, as_parts
from grundy.core.position import Position
from grundy.core.ruleset import Ruleset
from grundy.core.space import Space
from grundy.core.unlisted import RUNS, Copies, Each, Term, Unlisted


class Game(Ruleset):
    """The rules of an impartial game. `game.at(...)` sets up a position in it."""

    def at(self, *positions: State) -> Position:
        """The sum of one component for each of `positions`, or more for `copies` and `each`."""
        if (kinds := set(map(type, positions))) == {int}:
            if takes_rows(self) and len(positions) > 1:
                raise BadInput(
                    f"{self.name} takes a whole position as one tuple, and separate numbers would "
                    f"be a sum; write .at({positions!r:.80})"
                )
            if self.presentation.form == "number":
                return plain_heaps(self, positions)
        if RUNS.isdisjoint(kinds):
            return Position(((self, tuple(map(self.admit, positions))),))
        terms = (checked_term(term, self.admit, self.space) for term in positions)
        return Position(((self, as_parts(tuple(terms))),))


def checked_term(term: Term, check: Callable[[State], State], space: Space) -> Term:
    """A state or a run, once `check` has passed whatever in it could be wrong."""
    if type(term) is Copies:
        return Copies(check(term.position), term.size) if term.size else term
    if type(term) is not Each:
        return check(term)
    if not term.size:
        return term
    least = term.least
    if check(least) != least:
        raise BadInput(f"{term!r:.80} needs a game whose positions are plain numbers")
    if space.valid is not None or space.coordinates is None:
        for cell in Unlisted((term,), term.size):
            check(cell)
    return term


def takes_rows(game: Ruleset) -> bool:
    """Whether several bare numbers more likely mean one position than a sum."""
    form = game.presentation.form
    return form == "whole row" or (form == "numbers" and game.coordinates != 1)


def plain_heaps(game: Ruleset, heaps: Sequence[int]) -> Position:
    """A sum in a game of the form "number", where only the least heap can be wrong."""
    game.admit(min(heaps, default=game.space.first))
    return Position(((game, tuple(heaps)),))
