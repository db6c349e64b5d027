"""Misère play as a normal game: one position is a whole sum, and the end has one extra move."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.method import Method
from grundy.core.options import WIN, Option, Parts, Split, Step, expand, parts_of, unlabel
from grundy.core.values import Value
from grundy.engines.searches.stalling import within_lines

Component = tuple[Game, Any]


class Tokens(NamedTuple):
    """A sum, as the sorted numbers of its components. It is equal only to another such."""

    numbers: tuple[int, ...]
    mark: type = Split


class Misere(Game):
    """Whoever can't move may take the extra move, and so wins.

    A lone component of `game` stands for itself, so that tables and laws apply to it.
    """

    sparse = True
    option_work = 750

    def __init__(self, game: Game) -> None:
        self.game = game
        self.name = f"misère {game.name}"
        self.example, self.first = game.example, game.first
        self.coordinates = game.coordinates
        self.components: list[Component] = []
        self.numbers: dict[Component, int | None] = {}
        self.known_options: dict[int, list[tuple[int, ...]]] = {}

    @property
    def has_gaps(self) -> bool:
        return self.game.has_gaps

    def exists(self, cell: Any) -> bool:
        return self.game.exists(cell)

    def admit(self, position: Any) -> Hashable:
        return self.game.admit(position)

    def landmarks(self) -> Iterable[int]:
        return self.game.landmarks()

    def fingerprint(self) -> str:
        return f"misère {self.game.fingerprint()}"

    def numbered(self, game: Game, parts: Parts) -> tuple[int, ...]:
        """The numbers of the parts that still have a move."""
        for part in parts:
            if (game, part) not in self.numbers:
                alive = next(expand(game.options(part)), None) is not None
                self.numbers[game, part] = len(self.components) if alive else None
                self.components += [(game, part)] * alive
        return tuple(n for part in parts if (n := self.numbers[game, part]) is not None)

    def key(self, components: Iterable[Component]) -> Hashable:
        components = list(components)
        if len(components) == 1 and components[0][0] == self.game:
            lone: Hashable = components[0][1]
            return lone
        numbers = (n for game, position in components for n in self.numbered(game, (position,)))
        return Tokens(tuple(sorted(numbers)))

    def options(self, position: Any) -> Iterator[Option]:
        ended = True
        for option in (
            self.sum_options(position) if type(position) is Tokens else self.lone_options(position)
        ):
            ended = False
            yield option
        if ended:
            yield Split()

    def options_within(self, position: Any, patience: int | None) -> Iterator[Option]:
        options = self.options(position)
        return options if patience is None else within_lines(options, 100 * patience)

    def lone_options(self, position: Any) -> Iterator[Option]:
        game = self.game
        for labelled in game.options(game.for_misere((position,))[0]):
            option = unlabel(labelled)[1]
            if option is WIN:
                raise self.no_instant_wins(game, position)
            if type(option) is not range:
                yield self.key((game, part) for part in parts_of(option))
            elif option:
                yield option

    def sum_options(self, tokens: Tokens) -> Iterator[Option]:
        numbers = tokens.numbers
        for place, number in enumerate(numbers):
            if not place or number != numbers[place - 1]:
                others = numbers[:place] + numbers[place + 1 :]
                for parts in self.known_options.get(number) or self.learn_options(number):
                    yield Tokens(tuple(sorted(others + parts)))

    def learn_options(self, number: int) -> Iterator[tuple[int, ...]]:
        game, position = self.components[number]
        found = []
        for step in expand(game.options(position)):
            if step.wins:
                raise self.no_instant_wins(game, position)
            found.append(self.numbered(game, step.parts))
            yield found[-1]
        self.known_options[number] = found

    @staticmethod
    def no_instant_wins(game: Game, position: Any) -> BadInput:
        return BadInput(
            f"{game.name} offers WIN at {game.show(position)}, so it has no misère form"
        )

    def show(self, position: Any) -> str:
        if type(position) is not Tokens:
            return self.game.show(position)
        return " + ".join(
            game.show(part) for game, part in map(self.components.__getitem__, position.numbers)
        )


class InSum(Method):
    """Judges the moves of one component by the misère outcome of the whole sum after them."""

    def __init__(self, game: Game, misere: Misere, whole: Method, others: list[Component]) -> None:
        super().__init__(game, whole.budget)
        self.misere, self.whole, self.others = misere, whole, others
        self.name, self.certainty, self.patience = whole.name, whole.certainty, whole.patience

    @property
    def loopy(self) -> bool:  # type: ignore[override]
        return self.whole.loopy

    def key(self, parts: Parts) -> Hashable:
        return self.misere.key([*self.others, *((self.game, part) for part in parts)])

    def sum_value(self, parts: Parts) -> Value:
        return self.whole.value(self.key(parts))

    def leaves(self, parts: Parts, target: int) -> bool:
        return self.whole.leaves((self.key(parts),), target)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        return (
            super().heaps_with(value, span) if self.others else self.whole.heaps_with(value, span)
        )

    def count_with(self, value: int, span: range) -> int:
        return (
            super().count_with(value, span) if self.others else self.whole.count_with(value, span)
        )

    def delay(self, position: Any, step: Step) -> tuple[int, ...]:
        return self.whole.delay(self.key((position,)), Step((self.key(step.parts),)))

    def reason(self, position: Any) -> str:
        return self.whole.reason(self.key((position,)))
