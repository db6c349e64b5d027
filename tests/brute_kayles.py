"""Node Kayles and Arc Kayles on a NetworkX graph, straight from the rules."""

from brute import valuer


def by_components(graph, name):
    """The value of a graph, from the rules and the sum theorem alone."""

    def options(piece):
        if name == "node-kayles":
            taken = [{vertex, *graph[vertex]} for vertex in piece]
        else:
            taken = [{a, b} for a in piece for b in graph[a] if b in piece]
        return [components(piece - gone) for gone in taken]

    def components(vertices):
        rest, found = set(vertices), []
        while rest:
            piece = [rest.pop()]
            for vertex in piece:
                piece += (near := rest.intersection(graph[vertex]))
                rest -= near
            found.append(frozenset(piece))
        return found

    value, total = valuer(options), 0
    for piece in components(graph):
        total ^= value(piece)
    return total
