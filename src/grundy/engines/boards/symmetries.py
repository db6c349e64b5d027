"""Maps that keep a connected graph's edges. Any set of them gives a sound canonical form."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from grundy.core.bits import ones

# The image of each vertex, or NOWHERE.
Mapping = tuple[int, ...]
NOWHERE = -1

_MOST_SYMMETRIES = 256
_MOST_STEPS = 20_000


class Lattice(NamedTuple):
    """A graph that is a whole grid, no taller than wide."""

    rows: int
    columns: int
    places: list[tuple[int, int]]  # the row and column of each vertex


def distances(neighbours: list[int], origin: int) -> list[int]:
    away, order = {origin: 0}, [origin]
    for vertex in order:
        order += (fresh := [near for near in ones(neighbours[vertex]) if near not in away])
        away |= dict.fromkeys(fresh, away[vertex] + 1)
    return [away[vertex] for vertex in range(len(neighbours))]


def lattice(neighbours: list[int]) -> Lattice | None:
    """The distances from two corners of one side tell where a vertex of a grid is."""
    corners = [vertex for vertex, row in enumerate(neighbours) if row.bit_count() == 2]
    if len(corners) != 4:
        return None
    first = distances(neighbours, corners[0])
    below = min(corners[1:], key=first.__getitem__)
    rows, second = first[below] + 1, distances(neighbours, below)
    columns = len(neighbours) // rows
    places = [
        ((one - other + rows - 1) // 2, (one + other - rows + 1) // 2)
        for one, other in zip(first, second, strict=True)
    ]
    is_grid = sorted(places) == [*product(range(rows), range(columns))] and all(
        row == sum(1 << n for n, (y, x) in enumerate(places) if abs(y - r) + abs(x - c) == 1)
        for row, (r, c) in zip(neighbours, places, strict=True)
    )
    return Lattice(rows, columns, places) if is_grid else None


def _slides(grid: Lattice) -> Iterator[Mapping]:
    """Each symmetry of a grid, followed by each shift towards its first column."""
    rows, columns, places = grid
    vertices = {place: vertex for vertex, place in enumerate(places)}
    turns = [places, [(c, r) for r, c in places]][: 1 + (rows == columns)]
    for shift, turned, flip, mirror in product(range(columns - 1), turns, (0, 1), (0, 1)):
        yield tuple(
            vertices.get(
                (rows - 1 - r if flip else r, (columns - 1 - c if mirror else c) - shift), NOWHERE
            )
            for r, c in turned
        )


def _colours(neighbours: list[int]) -> list[int]:
    """Vertices of different colours can't be swapped."""
    colours = [row >> vertex & 1 for vertex, row in enumerate(neighbours)]
    while True:
        seen = [
            (own, *sorted(colours[n] for n in ones(row)))
            for own, row in zip(colours, neighbours, strict=True)
        ]
        numbers = {kind: number for number, kind in enumerate(set(seen))}
        if len(numbers) == len(set(colours)):
            return colours
        colours = [numbers[kind] for kind in seen]


def _generated(generators: list[Mapping]) -> list[Mapping]:
    """Their products, the identity first."""
    group = [tuple(range(len(generators[0])))]
    seen = set(group)
    for member in group:
        for generator in generators:
            if (images := tuple(generator[image] for image in member)) not in seen:
                if len(group) == _MOST_SYMMETRIES:
                    return group
                seen.add(images)
                group.append(images)
    return group


def _automorphisms(neighbours: list[int]) -> list[Mapping]:
    size, colours = len(neighbours), _colours(neighbours)
    order = sorted(range(size), key=distances(neighbours, 0).__getitem__)
    generators: list[Mapping] = []
    group = [tuple(range(size))]
    # The maps that fix vertex 0 come first. After them, one map to each other vertex is enough.
    pending = [{0: image} for image in reversed(range(size)) if colours[image] == colours[0]]
    reached: set[int] = set()
    for _ in range(_MOST_STEPS):
        if not pending or len(group) == _MOST_SYMMETRIES:
            break
        images = pending.pop()
        if images[0] in reached:
            continue
        if len(images) == size:
            if (mapping := tuple(images[vertex] for vertex in range(size))) not in group:
                generators.append(mapping)
                group = _generated(generators)
                reached = {member[0] for member in group} - {0}
            continue
        vertex, used = order[len(images)], sum(1 << image for image in images.values())
        around = [images[near] for near in ones(neighbours[vertex]) if near in images]
        wanted = sum(1 << image for image in around)
        pending += [
            images | {vertex: image}
            for image in ones(neighbours[around[0]] & ~used)
            if colours[image] == colours[vertex] and neighbours[image] & used == wanted
        ]
    return group


def symmetries(neighbours: list[int]) -> tuple[list[Mapping], int]:
    """Some maps, the identity first, and a vertex towards which those that slide go."""
    if grid := lattice(neighbours):
        return [*_slides(grid)], grid.places.index((0, 0))
    return _automorphisms(neighbours), 0
