"""A few automorphisms of a graph. Any set of them gives a sound canonical form."""

from grundy.core.bits import ones

_MOST_SYMMETRIES = 15
_MOST_STEPS = 20_000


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


def symmetries(neighbours: list[int]) -> list[list[int]]:
    """Maps of a connected graph onto itself, other than the identity."""
    colours, order = _colours(neighbours), [0]
    for vertex in order:
        order += [near for near in ones(neighbours[vertex]) if near not in order]
    found: list[list[int]] = []
    pending: list[dict[int, int]] = [{}]
    for _ in range(_MOST_STEPS):
        if not pending or len(found) == _MOST_SYMMETRIES:
            break
        images = pending.pop()
        if len(images) == len(order):
            mapping = [images[vertex] for vertex in range(len(order))]
            if mapping != sorted(mapping):
                found.append(mapping)
            continue
        vertex, used = order[len(images)], sum(1 << image for image in images.values())
        around = [images[near] for near in ones(neighbours[vertex]) if near in images]
        wanted = sum(1 << image for image in around)
        pending += [
            images | {vertex: image}
            for image in (ones(neighbours[around[0]] & ~used) if around else range(len(order)))
            if colours[image] == colours[vertex] and neighbours[image] & used == wanted
        ]
    return found
