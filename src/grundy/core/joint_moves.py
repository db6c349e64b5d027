"""The moves of a compound, which may be made in several components at once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from grundy.core.compounds import Compound
from grundy.core.errors import BadInput
from grundy.core.options import WIN, Labelled, Option, Split, State, Step, distinct, expand, unlabel
from grundy.core.position import Move, Position
from grundy.core.ruleset import Ruleset

Context = TypeVar("Context")
# For each component, its step, or None where it is left alone.
Choice = Sequence[Step | None]


def literal_form(position: Position) -> Position:
    """Components whose options rest on no reduction that holds only for ordinary sums."""
    groups = []
    for game, parts in position.groups:
        try:
            literal = game.for_misere(parts)
        except BadInput as error:
            raise BadInput(f"compounds take the games that misère play does, and {error}") from None
        groups.append((game, literal[:1] if game.space.joins and literal is not parts else literal))
    return Position(tuple(groups))


def has_move(game: Ruleset, position: State) -> bool:
    return next(expand(game.options(position)), None) is not None


def compound_options(game: Ruleset, options: Iterable[Option], short: bool) -> Iterator[Option]:
    """Options with their parts listed.

    Under the `short` rule, an empty side of a split is no part, unless nothing else is left.
    """
    for labelled in options:
        label, option = unlabel(labelled)
        if option is WIN:
            raise BadInput(f"{game.name} offers WIN, which has a meaning only in an ordinary sum")
        if type(option) is Split and (type(option.parts) is not tuple or not all(option.parts)):
            kept = [part for part in option.parts if not (short and _is_empty(game, part))]
            option = Split(*kept or islice(option.parts, 1))
            labelled = option if label is None else Labelled(label, option)
        yield labelled


def _is_empty(game: Ruleset, part: State) -> bool:
    return type(part) in (int, str, tuple) and not part and not has_move(game, part)


class JointMove(Move):
    """`component`, `source` and `to` are those of the first of its `steps`."""

    __slots__ = ("_short", "_steps")

    def __init__(self, before: Position, steps: Iterable[tuple[int, Step]], short: bool) -> None:
        self._steps, self._short = tuple(steps), short
        super().__init__(before, *self._steps[0])

    @property
    def steps(self) -> tuple[Move, ...]:
        return tuple(Move(self._before, *step) for step in self._steps)

    @property
    def label(self) -> Hashable:
        if len(self._steps) == 1:
            return super().label
        return " & ".join(f"[{move.component}] {move.label}" for move in self.steps)

    @property
    def after(self) -> Position:
        """Under the short rule, a step that leaves nothing ends the game, and nothing is left."""
        left = {component: step.parts for component, step in self._steps}
        if self._short and not all(left.values()):
            return Position()
        groups, first = [], 0
        for game, parts in self._before.groups:
            after = (left.get(place, (part,)) for place, part in enumerate(parts, first))
            groups.append((game, tuple(part for some in after for part in some)))
            first += len(parts)
        return Position(tuple(groups))

    def __eq__(self, other: object) -> bool:
        return type(other) is JointMove and super().__eq__(other) and self._steps == other._steps

    def __hash__(self) -> int:
        return hash(self._steps)

    def __repr__(self) -> str:
        return super().__repr__() if len(self._steps) == 1 else f"<Move: {self.label:.200}>"


def joint_move(position: Position, choice: Choice, short: bool) -> JointMove:
    return JointMove(position, ((n, s) for n, s in enumerate(choice) if s is not None), short)


def every_choice(
    count: int,
    choices: Callable[[int, Context], Iterator[tuple[Step | None, Context]]],
    start: Context,
) -> Iterator[Choice]:
    """Each way to choose for `count` components. A choice hands its context on to the next."""
    chosen: list[Step | None] = []
    stack = [choices(0, start)] if count else []
    while stack:
        del chosen[len(stack) - 1 :]
        if (found := next(stack[-1], None)) is None:
            stack.pop()
            continue
        chosen.append(found[0])
        if len(chosen) == count:
            yield chosen
        else:
            stack.append(choices(len(chosen), found[1]))


def steps_in(game: Ruleset, position: State, short: bool) -> Iterator[Step]:
    return distinct(expand(compound_options(game, game.options(position), short)))


def legal_moves(position: Position, compound: Compound) -> Iterator[Move]:
    """Every move, lazily. There is none once the compound has ended."""
    components, short = list(position), compound.normal.is_short
    live = [has_move(*component) for component in components]
    if short and not all(live):
        return
    if compound.moves_in == "one":
        for place, component in enumerate(components):
            steps = steps_in(*component, short)
            yield from (JointMove(position, [(place, step)], short) for step in steps)
        return

    def choices(place: int, _: None) -> Iterator[tuple[Step | None, None]]:
        if compound.moves_in == "some" or not live[place]:
            yield None, None
        yield from ((step, None) for step in steps_in(*components[place], short))

    for choice in every_choice(len(components), choices, None):
        if any(choice):
            yield joint_move(position, choice, short)


def joined(position: Position, moves: Sequence[Move], compound: Compound) -> Move:
    """Moves in single components as one move of a compound, or BadInput with what is illegal."""
    short, steps = compound.normal.is_short, {}
    for move in sorted(moves, key=lambda move: move.component):
        if move.component in steps:
            raise BadInput(f"component {move.component} is played twice")
        (option,) = compound_options(move.game, [Split(*move.step.parts)], short)
        steps[move.component] = move.step._replace(parts=option.parts)
    if compound.moves_in == "one" and len(steps) > 1:
        raise BadInput("a move is made in one component only")
    for place, component in enumerate(position) if compound.moves_in == "all" else ():
        if place not in steps and has_move(*component):
            raise BadInput(f"component {place} must be played too; join the steps with &")
    return JointMove(position, steps.items(), short)
