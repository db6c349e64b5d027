"""A whole sum as one position, for a convention under which the values of parts do not add."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from grundy.core import moves
from grundy.core.allowance import Allowance
from grundy.core.errors import BadInput
from grundy.core.offers import Composite, Interpreted, OptionCost, StoredAs, UserCode
from grundy.core.options import WIN, Option, Parts, Split, State, Step, expand, parts_of, unlabel
from grundy.core.position import Component
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import Value
from grundy.engines.offers import Families, Program
from grundy.games.nim import Nim
from grundy.planning import costs


class Tokens(NamedTuple):
    """A sum, as the sorted numbers of its components. It is equal only to another such."""

    numbers: tuple[int, ...]
    mark: type = Split


class Sums(Ruleset):
    """The ruleset whose positions are whole sums, of components from any games.

    A lone component of `game` stands for itself, so that tables and laws apply to it.
    """

    def __init__(self, game: Ruleset) -> None:
        self.game = game
        self.name = f"misère {game.name}"
        self.space = game.space._replace(listed=None, canonical=None, sparse=True)
        self.presentation = game.presentation._replace(show=self.show)
        self.games = {game}
        self.components: list[Component] = []
        self.numbers: dict[Component, int | None] = {}
        self.known_options: dict[int, list[tuple[int, ...]]] = {}

    def admit(self, position: State) -> State:
        return self.game.admit(position)

    @property
    def key(self) -> Hashable:
        return self.game

    def strategies(self) -> Iterator[object]:
        yield Interpreted(self.options, lambda part: part, lines_an_option=100)
        yield from (OptionCost(costs.SUM_OPTION), Composite(self.components_of))
        yield from filter(None, map(self.game.offer, (Program, Families)))
        yield UserCode(self.revision, self.verify, self.review)
        identity, first = self.game.offer(StoredAs) or StoredAs(lambda: self.game.name)
        yield StoredAs(lambda: f"misère {identity()}", first and (lambda: f"misère {first()}"))

    def revision(self) -> Hashable:
        return (rule := self.game.offer(UserCode)) and rule.revision()

    def verify(self, position: State) -> None:
        for game, part in dict(self.components_of(position)).items():
            if (rule := game.offer(UserCode)) is not None:
                rule.verify(part)

    def review(self) -> None:
        for game in self.games:
            if (rule := game.offer(UserCode)) is not None:
                rule.review()

    def numbered(self, game: Ruleset, parts: Parts) -> tuple[int, ...]:
        """The numbers of the parts that still have a move."""
        for part in parts:
            if (game, part) not in self.numbers:
                alive = next(expand(game.options(part)), None) is not None
                self.numbers[game, part] = len(self.components) if alive else None
                self.components += [(game, part)] * alive
        return tuple(n for part in parts if (n := self.numbers[game, part]) is not None)

    def position_of(self, components: list[Component]) -> State:
        if len(components) == 1 and components[0][0] == self.game:
            return components[0][1]
        self.games.update(game for game, _ in components)
        numbers = (n for game, position in components for n in self.numbered(game, (position,)))
        return Tokens(tuple(sorted(numbers)))

    def components_of(self, position: State) -> list[Component]:
        if type(position) is not Tokens:
            return [(self.game, position)]
        return [self.components[number] for number in position.numbers]

    def options(self, position: State) -> Iterator[Option]:
        return (self.sum_options if type(position) is Tokens else self.lone_options)(position)

    def lone_options(self, position: State) -> Iterator[Option]:
        game = self.game
        for labelled in game.options(game.for_misere((position,))[0]):
            option = unlabel(labelled)[1]
            if option is WIN:
                raise _no_instant_wins(game, position)
            if type(option) is not range:
                yield self.position_of([(game, part) for part in parts_of(option)])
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
                raise _no_instant_wins(game, position)
            found.append(self.numbered(game, step.parts))
            yield found[-1]
        self.known_options[number] = found

    def show(self, position: State) -> str:
        parts = self.components_of(position)
        return " + ".join(game.presentation.show(part) for game, part in parts)


def _no_instant_wins(game: Ruleset, position: State) -> BadInput:
    shown = game.presentation.show(position)
    return BadInput(f"{game.name} offers WIN at {shown}, so it has no misère form")


class InSum(Valuation):
    """Judges the moves of one component by the outcome of the whole sum after them."""

    def __init__(
        self, sums: Sums, whole: Valuation, components: list[Component], place: int
    ) -> None:
        super().__init__(components[place][0], whole.budget, whole.evidence)
        self.sums, self.whole, self.components, self.place = sums, whole, components, place
        self.patience = whole.patience

    @cached_property
    def alone(self) -> bool:
        return len(self.components) == 1

    def allow(self, allowance: Allowance) -> None:
        self.whole.allow(allowance)

    def sum_with(self, parts: Iterable[State]) -> State:
        self.budget.check()
        others = self.components[: self.place] + self.components[self.place + 1 :]
        return self.sums.position_of([*others, *((self.game, part) for part in parts)])

    def sum_value(self, parts: Parts) -> Value:
        return self.whole.value(self.sum_with(parts))

    def leaves(self, parts: Parts, target: int) -> bool:
        return self.whole.leaves((self.sum_with(parts),), target)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        if self.alone:
            return self.whole.heaps_with(value, span)
        # Of two Nim heaps the larger has a move to the smaller, so only one of them can be P.
        return islice(super().heaps_with(value, span), 1 if isinstance(self.game, Nim) else None)

    def count_with(self, value: int, span: range) -> int:
        return self.whole.count_with(value, span) if self.alone else super().count_with(value, span)

    # A game's own ways to find moves rest on values that add.

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        return moves.moves_to(self.game.options(position), target, self)

    def count_moves_to(self, position: State, target: int) -> int:
        return moves.count_moves_to(self.game.options(position), target, self)

    def meets_cycles(self, position: State) -> bool:
        return not self.place and self.whole.meets_cycles(self.sum_with([position]))

    def delay(self, position: State, step: Step) -> tuple[int, ...]:
        return self.whole.delay(self.sum_with([position]), Step((self.sum_with(step.parts),)))

    def argument(self) -> list[str]:
        return self.whole.argument()

    def reason(self, position: State) -> str:
        return self.whole.reason(self.sum_with([position]))
