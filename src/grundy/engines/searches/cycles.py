"""Values where play can return to a position: one strong component at a time, by Smith's rule."""

from array import array
from collections.abc import Iterator
from typing import Protocol

from grundy.core.budget import Budget
from grundy.core.cells import WINS_AT_ONCE
from grundy.core.convention import Convention
from grundy.core.errors import BadInput
from grundy.core.options import Parts, State, expand
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import thinned
from grundy.core.values import INSTANT_WIN, Infinite, Value, sum_of
from grundy.engines.graphs import smith
from grundy.engines.graphs.digraph import Digraph, Labels

# Work is counted in options, and a new position costs as much as this many.
POSITION_OPTIONS = 24


class Search(Protocol):
    """The search that has met a cycle."""

    game: Ruleset
    budget: Budget
    convention: Convention
    options_seen: int
    memo: dict[State, int]
    infinite: dict[State, Infinite]
    cycles: dict[State, tuple[Labels, int]]

    def look(self, options_seen: int) -> int: ...
    def key(self, position: State) -> State: ...
    def recall(self, key: State) -> int | None: ...
    def stored(self, key: State) -> Value: ...


def explore_cycles(search: Search, root: State) -> None:
    """Tarjan's algorithm, solving each component as soon as it is closed."""
    if search.convention.form is not None:
        raise BadInput(
            f"play can go round in circles from {search.game.name} "
            f"{search.game.presentation.show(root):.60}, and only an ordinary sum allows that"
        )
    options: dict[State, list[Parts]] = {}
    order: dict[State, int] = {}
    unfinished: list[State] = []
    path: list[tuple[State, Iterator[State]]] = []
    lowest: list[int] = []
    next_look = 0

    def enter(position: State) -> None:
        nonlocal next_look
        listed = []
        search.options_seen += 4 * POSITION_OPTIONS
        for step in expand(search.game.options(position)):
            search.options_seen += 10
            if search.options_seen > next_look:
                next_look = search.look(search.options_seen)
            if step.wins:
                search.memo[position] = WINS_AT_ONCE
                return
            listed.append(tuple(map(search.key, thinned(step.parts))))
        options[position], order[position] = listed, len(unfinished)
        lowest.append(len(unfinished))
        unfinished.append(position)
        path.append((position, (part for parts in listed for part in parts)))

    enter(root)
    while path:
        position, parts = path[-1]
        for part in parts:
            if part in order:
                lowest[-1] = min(lowest[-1], order[part])
            elif search.recall(part) is None and part not in search.infinite:
                enter(part)
                break
        else:
            path.pop()
            low = lowest.pop()
            if low < order[position]:
                lowest[-1] = min(lowest[-1], low)
                continue
            _solve_component(search, {member: options.pop(member) for member in unfinished[low:]})
            while len(unfinished) > low:
                del order[unfinished.pop()]


def _solve_component(search: Search, options: dict[State, list[Parts]]) -> None:
    members = {position: vertex for vertex, position in enumerate(options)}
    values = array("i", [smith.OPEN]) * len(members)
    sources, targets = array("i"), array("i")
    outside: dict[Value, int] = {}

    def stand_in(value: Value) -> int:
        """A vertex that behaves as any finished option of this value does."""
        if value not in outside:
            vertex = outside[value] = len(values)
            values.append(value if isinstance(value, int) else smith.INFINITE)
            for exit_value in value.exits if isinstance(value, Infinite) else ():
                targets.append(stand_in(exit_value))
                sources.append(vertex)
        return outside[value]

    cyclic = False
    for position, vertex in members.items():
        for parts in options[position]:
            inside = [part for part in parts if part in members]
            if inside and len(parts) > 1:
                raise _split_cycle(search, options, position, parts, inside[0])
            cyclic |= bool(inside)
            total = 0 if inside else sum_of(map(search.stored, parts))
            if total is not INSTANT_WIN:
                targets.append(members[inside[0]] if inside else stand_in(total))
                sources.append(vertex)
    if not cyclic and smith.INFINITE not in values:
        search.memo[position] = search.convention.from_options(set(values) - {smith.OPEN})
        return
    labels = Digraph(len(values), sources, targets).label_cycles(values, search.budget)
    for position, vertex in members.items():
        search.cycles[position] = labels, vertex
        value = labels.value(vertex)
        if isinstance(value, Infinite):
            search.infinite[position] = value
        elif isinstance(value, int):
            search.memo[position] = value


def _split_cycle(
    search: Search, options: dict[State, list[Parts]], position: State, parts: Parts, start: State
) -> BadInput:
    came_from, queue = {start: start}, [start]
    for here in queue:
        for part in (part for option in options[here] for part in option):
            if part in options and part not in came_from:
                came_from[part] = here
                queue.append(part)
    way_back = [position]
    while way_back[-1] != start:
        way_back.append(came_from[way_back[-1]])
    show = search.game.presentation.show
    stops = [show(stop) for stop in reversed(way_back)]
    if len(stops) > 12:
        stops[6:-6] = ["..."]
    return BadInput(
        f"{search.game.name} has a cycle through a split, so its sums can grow for ever: "
        f"{show(position)} -> split({', '.join(map(show, parts))}), and its part "
        f"{' -> '.join(stops)}"
    )
