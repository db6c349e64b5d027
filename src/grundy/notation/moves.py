"""A move as a player types it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import cast

from grundy.core.errors import BadInput, Infeasible, excerpt
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.options import WIN, Option, Parts, State, Step, parts_of, unlabel, unordered
from grundy.core.position import Move, Position
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.notation.numbers import read_integer
from grundy.notation.positions import PositionReader
from grundy.notation.text import tidy

# The options that are listed before a move is worked out from its numbers, and where it can't be.
_FIRST_COMPARED, _MOST_COMPARED = 300, 200_000
# From here on, a rule's loops are watched, since they may not end in a lifetime.
_HUGE = 1 << 22
_NUMBER = re.compile(r"\d[\d_.eE^*+\-]*(?<=\d)|\d")
_PLUS = re.compile(r" \+ |(?<=\d) ?\+ ?(?=\d)")  # in a move, 2+2 is two heaps and never 4
_VERB = re.compile(r"^(move to|[a-z]+) (?!\d+$)")


def read_move(text: str, position: Position, *, hurried: bool = False) -> Move:
    """A label such as `take 2`, or `-> 1` for what to leave. In a sum, `[0]` first says where.

    Raises BadInput if no such move is legal, and Infeasible if there are too many to tell.
    """
    match = re.fullmatch(r"(?:\[\s*(\d{1,9})\s*\]|(\d{1,9})\s*:)?\s*(.*)", tidy(text), re.DOTALL)
    assert match is not None
    number, wanted = match[1] or match[2], " ".join(match[3].split())
    if number is not None and int(number) >= len(position):
        raise BadInput(f"there is no component {number}; they run from 0 to {len(position) - 1}")
    components = range(len(position)) if number is None else [int(number)]
    found, unsearched = list[Move](), None
    for component in components:
        try:
            found += islice(_matches(wanted, position, component, hurried), 1)
        except Infeasible:
            unsearched = component
    if not found and unsearched is not None:
        raise Infeasible(
            f"{_name(position, unsearched)} has too many moves to tell whether {excerpt(wanted)} "
            "is one of them" + "; try typing -> and what it leaves" * ("->" not in wanted)
        )
    if not found:
        where = _name(position, components[0]) if len(components) == 1 else "any component"
        raise BadInput(f"no legal move in {where} is written {excerpt(wanted)}")
    if len({(move.game, move.source) for move in found}) > 1:
        raise BadInput(
            f"that could be played in several components; say which, as in "
            f"[{found[0].component}] {wanted}"
        )
    return found[0]


def _name(position: Position, component: int) -> str:
    game, source = position[component]
    return f"{game.name} {game.presentation.show(source)}"


def read_parts(text: str, game: Ruleset, source: State) -> Parts | None:
    """What `-> 1 + 3` leaves, legal or not. None if the text is no such thing."""
    before, arrow, after = text.partition("->")
    if not arrow or before.strip() not in ("", game.presentation.show(source)):
        return None
    with suppress(BadInput):
        texts = [] if after.strip() == "nothing" else _PLUS.split(after)
        reader = PositionReader(files=False)
        return tuple(
            part
            for piece in texts
            for _, part in reader.components(cast(Game, game), [piece.strip()])
        )
    return None


def watched_options(game: Ruleset, source: State, most: int) -> Iterable[Option]:
    """A position's options. At a huge one, Infeasible once they take longer than `most` should."""
    return patient_options(game, source, most if max([0, *_integers(source)]) > _HUGE else None)


def _integers(state: State) -> Iterator[int]:
    if type(state) is tuple:
        yield from chain.from_iterable(map(_integers, state))
    elif type(state) is int:
        yield state


def _as_digits(number: re.Match[str]) -> str:
    try:
        return digits(read_integer(number[0]))
    except BadInput:
        return number[0]


def _matches(text: str, position: Position, component: int, hurried: bool) -> Iterator[Move]:
    game, source = position[component]
    # A move as it is printed has both forms, and the label tells apart moves with one result.
    if both := re.fullmatch(r"(.*-> .+?) \((.+)\)", text):
        label = both[2].casefold()
        found = _matches(both[1], position, component, hurried)
        yield from (move for move in found if str(move.label).casefold() == label)
    parts, plain = read_parts(text, game, source), _NUMBER.sub(_as_digits, text)
    taken = re.fullmatch("take ([0-9]+)", plain.casefold())
    if taken and type(source) is int and game.presentation.form == "any":
        with suppress(Infeasible):  # a rule need not name its moves for this to be understood
            found = _matches(f"-> {digits(source - int(taken[1]))}", position, component, hurried)
            yield from (move for move in found if move.step.label is None)
    numbers = [*map(int, re.findall("[0-9]+", plain))] if parts is None else [*_integers(parts)]
    # A range is too long to go through, so try the heaps that the text could mean.
    heaps = [*numbers, *(source - n for n in numbers if type(source) is int)]
    for labelled in _candidates(game, source, numbers, parts, hurried):
        label, option = unlabel(labelled)
        if type(option) is range:
            steps = [Step((heap,), label) for heap in heaps if heap in option]
        else:
            steps = [Step(parts_of(option), label, option is WIN)]
        for move in (Move(position, component, step) for step in steps):
            if parts is not None and not move.wins and unordered(parts) == unordered(move.to):
                yield move
                continue
            name = str(move.label).casefold()
            if not {text.casefold(), plain.casefold()}.isdisjoint((name, _VERB.sub("", name))):
                yield move


def _candidates(
    game: Ruleset, source: State, numbers: list[int], parts: Parts | None, hurried: bool
) -> Iterator[Option]:
    """Options, with all that the numbers could name. Raises Infeasible last if some may be out."""
    with suppress(Infeasible):
        return (yield from _all_options(game, source, _FIRST_COMPARED))
    from grundy.games.far_moves import options_named
    from grundy.planning.moves.named import solved_options

    if (named := options_named(game, source, numbers)) is not None:
        return (yield from named)
    with suppress(Infeasible):
        return (yield from solved_options(game, source, numbers, parts))
    yield from _all_options(game, source, _FIRST_COMPARED if hurried else _MOST_COMPARED)


def _all_options(game: Ruleset, source: State, most: int) -> Iterator[Option]:
    options = iter(watched_options(game, source, most // 10))
    yield from islice(options, most)
    for _ in options:
        raise Infeasible(f"there are more than {most:,} options")
