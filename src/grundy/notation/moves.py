"""A move as a player types it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import cast

from grundy.core.errors import BadInput, excerpt
from grundy.core.game import Game
from grundy.core.options import WIN, Parts, State, Step, parts_of, unlabel, unordered
from grundy.core.position import Move, Position
from grundy.core.ruleset import Ruleset
from grundy.notation.numbers import read_integer
from grundy.notation.positions import PositionReader
from grundy.notation.text import tidy

_MOST_COMPARED = 200_000
_PLUS = re.compile(r" \+ |(?<=\d) ?\+ ?(?=\d)")  # in a move, 2+2 is two heaps and never 4
_VERB = re.compile(r"^(move to|[a-z]+) (?!\d+$)")


def read_move(text: str, position: Position) -> Move:
    """A label such as `take 2`, or `-> 1` for what to leave. In a sum, `[0]` first says where."""
    match = re.fullmatch(r"(?:\[\s*(\d{1,9})\s*\]|(\d{1,9})\s*:)?\s*(.*)", tidy(text), re.DOTALL)
    assert match is not None
    number, wanted = match[1] or match[2], " ".join(match[3].split())
    if number is not None and int(number) >= len(position):
        raise BadInput(f"there is no component {number}; they run from 0 to {len(position) - 1}")
    components = range(len(position)) if number is None else [int(number)]
    found = [move for n in components if (move := next(_matches(wanted, position, n), None))]
    if not found:
        game, source = position[components[0]]
        where = (
            "any component"
            if len(components) > 1
            else f"{game.name} {game.presentation.show(source)}"
        )
        raise BadInput(f"no legal move in {where} is written {excerpt(wanted)}")
    if len({(move.game, move.source) for move in found}) > 1:
        raise BadInput(
            f"that could be played in several components; say which, as in "
            f"[{found[0].component}] {wanted}"
        )
    return found[0]


def _parts(text: str, game: Ruleset, source: State) -> Parts | None:
    before, _, after = text.partition("->")
    if before.strip() not in ("", game.presentation.show(source)):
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


def _matches(text: str, position: Position, component: int) -> Iterator[Move]:
    game, source = position[component]
    # A move as it is printed has both forms, and the label tells apart moves with one result.
    both = re.fullmatch(r"(.*-> .+?) \((.+)\)", text)
    if both:
        label = both[2].casefold()
        found = _matches(both[1], position, component)
        yield from (move for move in found if str(move.label).casefold() == label)
    parts = _parts(text, game, source) if "->" in text else None
    # A range is too long to go through, so try the heaps that the text could mean.
    heaps = [part for part in parts or () if type(part) is int]
    with suppress(BadInput):
        number = read_integer(text.rpartition(" ")[2])
        heaps += [number, source - number] if type(source) is int else [number]
        text = re.sub(r"(?<= )[^ ]*[e^*_][^ ]*$", str(number), text)
    for labelled in islice(game.options(source), _MOST_COMPARED):
        label, option = unlabel(labelled)
        if type(option) is range:
            steps = [Step((heap,), label) for heap in heaps if heap in option]
        else:
            steps = [Step(parts_of(option), label, option is WIN)]
        for move in (Move(position, component, step) for step in steps):
            name = str(move.label).casefold()
            named = text.casefold() in (name, _VERB.sub("", name))
            if named or (
                parts is not None and not move.wins and unordered(parts) == unordered(move.to)
            ):
                yield move
