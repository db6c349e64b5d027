"""A ruleset is its options. What else it knows, it offers to the planner."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from grundy.core.errors import BadInput
from grundy.core.integers import natural
from grundy.core.options import Option, Parts, State
from grundy.core.presentation import Presentation
from grundy.core.space import Space

Offer = TypeVar("Offer")


class Ruleset:
    name: str
    space = Space()
    presentation = Presentation()

    def options(self, position: State) -> Iterable[Option]:
        """The literal moves from a position. Every faster method is tested against these."""
        raise NotImplementedError

    def admit(self, position: State) -> State:
        """A position in the form that `options` takes, or BadInput with the reason."""
        if self.coordinates == 1:
            return natural(position, f"a position of {self.name}", self.space.first)
        numbers = admit_numbers(self, position)
        if len(numbers) != self.coordinates:
            raise BadInput(
                f"a position of {self.name} has {self.coordinates} numbers, not {len(numbers)}; "
                f"write it like {self.presentation.example}"
            )
        return numbers

    @property
    def key(self) -> Hashable:
        """What rulesets of one class share when they are the same game: by default, the name."""
        return self.name

    def for_misere(self, positions: Parts) -> Parts:
        """Components in a form whose options rest on no normal-play reduction."""
        return positions

    def strategies(self) -> Iterable[object]:
        """What the game knows besides its options, as the records of the `offers` modules."""
        return ()

    def offer(self, kind: type[Offer]) -> Offer | None:
        """The game's strategy of one kind, if it has one."""
        found = self._offers.get(kind)
        return found if isinstance(found, kind) else None

    @cached_property
    def _offers(self) -> dict[type, object]:
        return {kind: offer for offer in self.strategies() for kind in type(offer).__mro__}

    @property
    def coordinates(self) -> int | None:
        return self.space.coordinates

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and other.key == self.key)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.key)

    def __getstate__(self) -> dict[str, object]:
        return {name: item for name, item in vars(self).items() if name not in ("_hash", "_offers")}

    def __repr__(self) -> str:
        return f"game({self.name!r})"


def admit_numbers(game: Ruleset, position: State) -> tuple[int, ...]:
    """A number, or an iterable of them, as a tuple of a game's coordinates."""
    if isinstance(position, str) or not isinstance(position, Iterable):
        position = (position,)
    what = f"each number in a position of {game.name}"
    return tuple(natural(number, what, game.space.first) for number in position)
